"""The guide to one machine, by its own commands, with its units and its Caddyfile."""

import json
import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.installed.machine import Machine, commands
from tests.support.games import dealt, seated
from tests.support.processes import ROOT
from tests.support.waiting import eventually

ONE_WORKER = "echo GOFISH_WORKERS=1 >> /etc/gofish.env"  # which starts in half the time
on_the_shared_machine = pytest.mark.xdist_group("one machine")


@contextmanager
def bare_machine():
    # pytest's folders are too long a path for Redis's socket.
    with tempfile.TemporaryDirectory(prefix="gofish-test-") as root, Machine(Path(root)) as machine:
        yield machine


@contextmanager
def installed_machine():
    with bare_machine() as machine:
        machine.link_this_checkout()
        machine.run(commands("Install")[0], *commands("Make the keys"), ONE_WORKER)
        assert json.loads(machine.run(*commands("Start it"))) == {"status": "ok"}
        yield machine


@pytest.fixture(scope="module")
def machine():
    with installed_machine() as machine:
        yield machine


def caller(machine, address="127.0.0.1", token=None):
    """Somebody at this address, who comes through Caddy."""
    trust = ssl.create_default_context(cafile=machine.authority)
    return httpx.Client(
        base_url=f"https://{machine.domain}",
        headers={"Authorization": f"Bearer {token}"} if token else {},
        transport=httpx.HTTPTransport(verify=trust, local_address=address),
        timeout=30,
    )


def games_in(stream):
    return (json.loads(line.removeprefix("data:")) for line in stream.iter_lines() if line.startswith("data:"))


def test_systemd_accepts_the_units(tmp_path):
    with Machine(tmp_path) as machine:
        machine.link_this_checkout()
        units = [tmp_path / "etc/systemd/system" / unit.name for unit in ROOT.glob("service/systemd/gofish*")]
        for unit in units:
            unit.write_text(machine.moved((ROOT / "service/systemd" / unit.name).read_text()))
        done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    # A misspelt option is only a warning. Those about the system's own units are not ours.
    assert (len(units), done.returncode, [line for line in done.stderr.splitlines() if "gofish" in line]) == (3, 0, [])


@on_the_shared_machine
def test_it_starts_at_boot_and_only_its_owner_can_read_the_keys(machine):
    assert machine.enabled == {"gofish", "gofish-backup.timer"}
    assert (machine.root / "etc/gofish.env").stat().st_mode & 0o077 == 0


@on_the_shared_machine
def test_each_address_is_one_caller_whatever_it_claims(machine):
    def left(address, headers=None):
        with caller(machine, address) as guest:
            limit = guest.get("/v1/games?scope=open", headers=headers).headers["RateLimit"]
        return int(limit.split(";")[1].removeprefix("r="))

    forged = {"X-Forwarded-For": "127.0.0.9", "X-Real-IP": "127.0.0.9"}
    assert [left("127.0.0.2"), left("127.0.0.3"), left("127.0.0.4", forged), left("127.0.0.9")] == [5999] * 4
    # A count starts again with each minute, so one pair of requests may straddle that.
    assert any(left("127.0.0.2") - 1 == left("127.0.0.2", forged) for _ in range(2))


@on_the_shared_machine
def test_metrics_stay_inside_and_a_caller_cannot_speak_for_the_proxy(machine):
    assert machine.api.call("GET", "/metrics").status == 200
    with caller(machine) as stranger:
        for headers in ({}, {"X-Forwarded-For": ""}, {"Connection": "X-Forwarded-For"}):
            assert [stranger.get(path, headers=headers).status_code for path in ("/metrics", "/metrics/")] == [401, 401]
        claims = {"X-Forwarded-Host": "elsewhere", "X-Forwarded-Prefix": "/elsewhere", "X-Request-Id": "my-own-id"}
        answer = stranger.get("/openapi.json", headers=claims)
    assert answer.json()["servers"][0]["url"] == f"https://{machine.domain}"
    assert answer.headers["X-Request-Id"] != "my-own-id"


@on_the_shared_machine
def test_a_stream_flows_and_outlasts_a_stop_and_no_log_has_a_secret(machine):
    # With all the logging that an operator may turn on. Caddy logs an error that it has answered only at DEBUG.
    edits = r"s/^\treverse_proxy/\tlog\n&/; s/^\tlog {/&\nlevel DEBUG/"
    machine.run(f"sed -i '{edits}' /etc/caddy/Caddyfile", "systemctl restart caddy")
    ada, bo = machine.api.sign_up("Ada"), machine.api.sign_up("Bo")
    game = seated(ada, bo, **dealt("2C 3C 4C / 2D 6C 7C"))
    ticket = ada.post(game, "ticket").ok["ticket"]
    path = f"/v1/games/{game['id']}/stream?after=0&ticket={ticket}"
    with caller(machine) as browser, caller(machine, token=ada.token) as player:
        with browser.stream("GET", path) as stream:
            games = games_in(stream)
            assert next(games)["version"] == game["version"]
            moved = player.post(f"/v1/games/{game['id']}/ask", json={"rank": "2"}).json()
            assert next(games)["version"] == moved["version"]
            machine.run("systemctl stop gofish")
            assert list(games) == []

        away = browser.get(path)
        assert (away.status_code, away.headers["Content-Type"]) == (200, "text/event-stream")
        assert away.text.startswith("retry: 1000\n") and "\n\n" not in away.text
        away = player.get("/v1/players/me", headers={"Gofish-Player": ada.token})
        assert (away.status_code, away.json()["code"], away.headers["Retry-After"]) == (503, "unavailable", "1")
        assert ticket in browser.get(f"http://localhost:{machine.http_port}{path}").headers["Location"]

        machine.run("systemctl start gofish")
        with browser.stream("GET", path) as stream:
            assert next(games_in(stream))["version"] == moved["version"]
            machine.run("systemctl restart caddy")  # An open stream does not hold this up.

    logs = machine.units["caddy"].log + machine.units["gofish"].log
    for logger in ("http.log.error", "http.log.access"):
        assert [line for line in logs.splitlines() if logger in line and f'{game["id"]}/stream"' in line]
    assert ticket not in logs and ada.token not in logs


@on_the_shared_machine
def test_a_player_who_has_lost_their_token_gets_a_link(machine):
    lena = machine.api.sign_up("Léna")
    search, new_link = commands("Help a player")
    assert [each["id"] for each in json.loads(machine.run(search))["players"]] == [lena.id]
    link = machine.run(search, f"ID={lena.id}", new_link).splitlines()[-1]
    with caller(machine, token=link.removeprefix(f"https://{machine.domain}/#/sign-in?token=")) as returned:
        assert returned.get("/v1/players/me").json()["id"] == lena.id
    assert lena.call("GET", "/v1/players/me").status == 401


def test_games_outlast_a_restore_and_a_move_and_a_move_that_failed_stops_the_start():
    with installed_machine() as machine:
        backups = machine.root / "var/lib/gofish-backups"
        ada = machine.api.sign_up()
        game = ada.read(ada.create(bots=["easy"]), after=0)
        machine.run(*commands("Back up"))
        (backup,) = backups.iterdir()
        assert backup.stat().st_mode & 0o077 == 0
        undone = ada.post(game, "leave").ok
        machine.run(*commands("Restore"))
        assert ada.read(game, after=undone["version"], wait=60) == game
        assert "The private Redis says" not in machine.units["gofish"].log

        # A backup that fails leaves no file, and deletes no old one.
        newer = ada.read(ada.create())
        old = backup.rename(backups / "2001-01-01T040000Z.rdb")
        os.utime(old, (0, 0))
        machine.run("systemctl stop gofish")
        assert (machine.systemctl("start", "gofish-backup"), list(backups.iterdir())) == (1, [old])

        # Without `appendonly yes`, Redis ignores the files.
        (move,) = commands("Move to")
        machine.run(move.replace("'appendonly yes'", "").replace("&& systemctl start gofish", ""))
        assert machine.systemctl("start", "gofish") == 1
        refusal = machine.units["gofish"].log.splitlines()[-1]
        assert f"has no players, and {machine.root}/var/lib/gofish holds" in refusal

        machine.run(move)
        assert [ada.read(game, after=0), ada.read(newer)] == [game, newer]
        assert "Games are kept in Redis at" in machine.units["gofish"].log
        assert "redis-server" in machine.enabled
        machine.run(*commands("Back up"))
        (backup,) = backups.iterdir()
        assert backup != old and newer["id"].encode() in backup.read_bytes()


@pytest.mark.release
def test_a_clone_is_installed_and_upgraded():
    with bare_machine() as machine:
        origin, clone = machine.root / "origin", machine.root / "opt/gofish"
        shutil.rmtree(clone)
        machine.run(f"git clone -q {ROOT} origin && git -C origin checkout -qB released && git clone -q origin {clone}")
        machine.run(*commands("Install"), *commands("Make the keys"), *commands("Start it"))
        ada = machine.api.sign_up()
        game = ada.read(ada.create(bots=["easy"]))

        (origin / "service/gofish/web/news.txt").write_text("upgraded")
        machine.run("cd origin && git add . && git -c user.name=test -c user.email=test@localhost commit -qm News")
        machine.run(*commands("Upgrade"))
        with caller(machine) as visitor:
            eventually(lambda: visitor.get("/web/news.txt").text == "upgraded")
        assert ada.read(game) == game
        assert len(list(machine.root.glob("var/lib/gofish-backups/*.rdb"))) == 1
