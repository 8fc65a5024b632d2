import re
from dataclasses import astuple, fields
from pathlib import Path

import pytest
import yaml

from gofish.errors import StartupError
from gofish.settings import Settings, environment_warnings, misspelt_variables, read_settings
from tests.support.processes import ROOT


def test_a_flag_beats_its_variable_and_an_empty_variable_is_unset():
    environ = {"GOFISH_PORT": "1", "GOFISH_WORKERS": " 3 ", "GOFISH_SIGNUP_KEY": "", "GOFISH_DATA_DIR": "here"}
    settings = read_settings(environ, {"port": "2", "workers": None})
    assert (settings.port, settings.workers, settings.signup_key) == (2, 3, None)
    assert settings.data_dir == Path.cwd() / "here"


def test_origins_are_read_as_browsers_send_them():
    origins = read_settings({"GOFISH_CORS_ORIGINS": "https://A.example/, http://localhost:5173"}).cors_origins
    assert origins == ("https://a.example", "http://localhost:5173")


@pytest.mark.parametrize(
    "setting",
    [
        *("PORT=http", "PORT=70000", "WORKERS=0", "RATE_LIMIT=-1", "GAME_TTL_DAYS=0", "PLAYER_TTL_DAYS=inf"),
        *("REDIS_URL=localhost", "CORS_ORIGINS=example.com", "SIGNUP_KEY=two words", "WAIT_REPLICAS=1"),
        *("ADMIN_KEY=short", f"ADMIN_KEY={'x' * 32},short", "ADMIN_KEY=,", "FEED_LENGTH=0"),
        *("REDIS_URL=", "REDIS_URL= ", "METRICS_KEY=two words"),
        *("KEEP_ALIVE_SECONDS=0", "REDIS_CONNECTIONS=0", "REDIS_MEMORY_MB=1gb", "DATA_DIR=~no-such-user/games"),
    ],
)
def test_a_bad_setting_is_named(setting):
    name, value = f"GOFISH_{setting}".split("=")
    with pytest.raises(StartupError, match=f"^{name} [^\n]*$"):
        read_settings({name: value})


HOOK = {"GOFISH_WEBHOOK_URL": "https://example.com/hook", "GOFISH_WEBHOOK_SECRET": "whsec_" + "hush" * 8}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("URL", each) for each in ("", "example.com/hush", "ftp://hush@a", "http://", "http://a:hush@/x")),
        *(("URL", each) for each in ("http://me:hush", "http://me:hush#1@a/", "http://a/hush x", "http://[hush/")),
        *(("URL", each) for each in ("http://hush?en@a/", "http://hush:123/ss@a/")),
        *(("SECRET", each) for each in ("", ",", "hush", "whsec_", "whsec_hush!", "whsec_hush1", "whsec_hush,hush")),
        *(("URL", f"https://{each}.example/hush") for each in ("faß", "FAẞ", "οδός", "a\u200db", "a\U000e0100", "Ꮳ")),
        *(("PROXY", each) for each in ("socks5://hush@a", "https://me:hush@a", "http://a/hush", "me:hush", "http://")),
        *(("TYPES", each) for each in (",", "game.turn,turn", "*")),
    ],
)
def test_a_bad_webhook_setting_is_named_and_never_quoted(name, value):
    with pytest.raises(StartupError, match=f"^[^\n]*GOFISH_WEBHOOK_{name}[^\n]*$") as refusal:
        read_settings(HOOK | {f"GOFISH_WEBHOOK_{name}": value})
    assert "hush" not in str(refusal.value)


def test_the_webhooks_settings_are_read_as_people_write_them_and_hide_their_secrets():
    changes = {
        "GOFISH_WEBHOOK_URL": "HTTPS://me:hush%40@Bücher.example:8443?key=hush",
        "GOFISH_WEBHOOK_SECRET": "whsec_aHVzaA==, whsec_aHVzaA",
        "GOFISH_WEBHOOK_TYPES": "game.ended, Game.Turn,",
        "GOFISH_WEBHOOK_PROXY": "me:hush@proxy:3128",
    }
    settings = read_settings(changes)
    assert astuple(settings.webhook_url) == ("https://xn--bcher-kva.example:8443", "/?key=hush", b"me:hush@")
    assert (settings.webhook_secret, settings.webhook_types) == ((b"hush", b"hush"), ("game.turn", "game.ended"))
    assert astuple(settings.webhook_proxy) == ("http://proxy:3128", "/", b"me:hush")
    assert "hush" not in f"{settings!r} {settings.webhook_url}"
    assert [len(environment_warnings({}, each)) for each in (settings, read_settings(HOOK))] == [1, 0]


def test_replicas_are_waited_for_and_eviction_is_refused_unless_a_setting_takes_the_risk():
    url = {"GOFISH_REDIS_URL": "redis://a"}
    safe, risky = (
        read_settings(url | each) for each in ({}, {"GOFISH_WAIT_REPLICAS": "0", "GOFISH_ALLOW_EVICTION": "True"})
    )
    assert [(each.wait_replicas, each.allow_eviction) for each in (safe, risky)] == [(None, False), (0, True)]


def test_a_misspelt_variable_is_pointed_out():
    assert misspelt_variables({"GOFISH_REDIS_URI": "x", "GOFISH_PORT": "1", "HOME": "/"}) == [
        "GOFISH_REDIS_URI is not a setting. Did you mean GOFISH_REDIS_URL?"
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("REDIS_URI", "REDIS_URL"), ("REDIS_HOST", "REDIS_URL"), ("SIGN_UP_KEY", "SIGNUP_KEY"), ("DATADIR", "DATA_DIR")],
)
def test_a_misspelling_that_would_lose_games_or_let_anybody_in_stops_the_start(typed, meant):
    environ = {f"GOFISH_{typed}": "redis://a"}
    with pytest.raises(StartupError, match=f"^GOFISH_{typed} is not a setting. Rename it to GOFISH_{meant},"):
        read_settings(environ)
    assert read_settings(environ | {f"GOFISH_{meant}": "redis://a"}) != Settings()


def test_other_unknown_variables_do_not_stop_it():
    names = ("WORKER", "VERSION", "LOG_DIR", "API_KEY", "IMAGE", "URL", "TOKEN")
    assert read_settings({f"GOFISH_{name}": "x" for name in names}) == Settings()


def test_what_kubernetes_sets_for_a_service_is_ignored_in_silence():
    links = {"PORT": "tcp://10.0.0.11:8000", "PORT_8000_TCP": "tcp://10.0.0.11:8000", "PORT_8000_TCP_PROTO": "tcp"}
    links |= {"PORT_8000_TCP_PORT": "8000", "PORT_8000_TCP_ADDR": "10.0.0.11", "SERVICE_HOST": "10.0.0.11"}
    links |= {"SERVICE_PORT": "8000", "SERVICE_PORT_HTTP": "8000"}
    environ = {f"{service}_{name}": value for service in ("GOFISH", "GOFISH_REDIS") for name, value in links.items()}
    assert (read_settings(environ), environment_warnings(environ, Settings())) == (Settings(), [])


def test_a_platforms_redis_is_not_passed_over_for_a_new_private_one(tmp_path, monkeypatch):
    monkeypatch.setattr("gofish.settings.user_data_path", lambda name: tmp_path / name)
    environ = {"REDIS_URL": "redis://:hunter2@a", "PORT": "5000"}
    with pytest.raises(StartupError, match=r"GOFISH_REDIS_URL=.*--data-dir"):
        read_settings(environ)
    assert read_settings(environ, {"data_dir": "here"}).redis_url is None
    assert read_settings({"REDIS_URL": "redis://another-project"}) == Settings()


def test_a_hosts_own_variables_are_not_read_but_get_a_line_unless_they_are_passed_on(tmp_path, monkeypatch):
    monkeypatch.setattr("gofish.settings.user_data_path", lambda _: tmp_path)  # It has run here before.
    environ = {"REDIS_URL": "redis://:hunter2@a", "PORT": "5000"}
    assert read_settings(environ) == Settings()
    redis_url, port = environment_warnings(environ, Settings())
    assert "GOFISH_REDIS_URL=" in redis_url and "hunter2" not in redis_url
    assert "GOFISH_PORT=" in port
    environ["GOFISH_REDIS_URL"] = environ["REDIS_URL"]
    assert environment_warnings(environ, read_settings(environ, {"port": "5000"})) == []


def test_compose_passes_every_setting_on():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    # The address and the port are nginx's, and the volume takes the data directory's place.
    names = {f"GOFISH_{field.name.upper()}" for field in fields(Settings)} - {"GOFISH_HOST", "GOFISH_DATA_DIR"}
    for instance in ("api1", "api2"):
        passed = services[instance]["environment"] | services["redis"]["environment"]
        del passed["SSL_CERT_FILE"]
        assert passed.keys() == names - {"GOFISH_PORT"}
        assert all(value.startswith(f"${{{name}:-") for name, value in passed.items())


def test_the_manual_lists_every_setting():
    listed = set(re.findall(r"`GOFISH_(\w+)`", (ROOT / "docs/settings.md").read_text()))
    assert sorted(listed) == sorted(field.name.upper() for field in fields(Settings))
