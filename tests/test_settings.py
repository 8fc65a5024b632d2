import re
from dataclasses import fields
from pathlib import Path

import pytest

from gofish.errors import StartupError
from gofish.settings import Settings, misspelt_variables, read_settings
from tests.support.processes import ROOT


def test_a_flag_beats_its_variable_and_an_empty_variable_is_unset():
    environ = {"GOFISH_PORT": "1", "GOFISH_WORKERS": " 3 ", "GOFISH_REDIS_URL": "", "GOFISH_DATA_DIR": "here"}
    settings = read_settings(environ, {"port": "2", "workers": None})
    assert (settings.port, settings.workers, settings.redis_url, settings.data_dir) == (2, 3, None, Path.cwd() / "here")


def test_origins_are_read_as_browsers_send_them():
    origins = read_settings({"GOFISH_CORS_ORIGINS": "https://A.example/, http://localhost:5173"}).cors_origins
    assert origins == ("https://a.example", "http://localhost:5173")


@pytest.mark.parametrize(
    "setting",
    [
        *("PORT=http", "PORT=70000", "WORKERS=0", "RATE_LIMIT=-1", "GAME_TTL_DAYS=0", "PLAYER_TTL_DAYS=inf"),
        *("REDIS_URL=localhost", "CORS_ORIGINS=example.com", "SIGNUP_KEY=two words", "WAIT_REPLICAS=1"),
    ],
)
def test_a_bad_setting_is_named(setting):
    name, value = f"GOFISH_{setting}".split("=")
    with pytest.raises(StartupError, match=f"^{name} [^\n]*$"):
        read_settings({name: value})


def test_a_misspelt_variable_is_pointed_out():
    assert misspelt_variables({"GOFISH_REDIS_URI": "x", "GOFISH_PORT": "1", "HOME": "/"}) == [
        "GOFISH_REDIS_URI is not a setting. Did you mean GOFISH_REDIS_URL?"
    ]


def test_the_manual_lists_every_setting():
    listed = re.findall(r"^\| `GOFISH_(\w+)`", (ROOT / "docs/running.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(field.name.upper() for field in fields(Settings))
