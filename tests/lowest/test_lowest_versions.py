"""The oldest version of each dependency that pyproject.toml allows really works."""

import subprocess
import sys

from tests.support.games import play_out
from tests.support.processes import ROOT, Instance
from tests.support.receiver import Receiver
from tests.support.waiting import eventually

FORM = {"Content-Type": "application/x-www-form-urlencoded"}  # as curl -d sends it


def test_a_game_is_played_on_the_lowest_versions(tmp_path):
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "venv/bin/python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    lowest = ["--python", python, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml", "--extra", "local"]
    subprocess.run([*uv, "pip", "install", *lowest, ROOT], check=True)

    with Receiver() as receiver, Instance(program=[python.with_name("gofish")], **receiver.settings) as instance:
        ada = instance.api.sign_up()
        assert play_out(ada.create(bots=["hard"]), ada)["status"] == "finished"
        eventually(lambda: any(notice["type"] == "game.ended" for notice in receiver.accepted))
        with ada.stream(ada.create()) as stream:
            assert next(stream)["status"] == "waiting"
        for path in ("/", "/docs", "/openapi.json", "/openapi.yaml", "/readyz"):
            assert instance.api.call("GET", path).status == 200
        assert instance.metric('gofish_games_total{status="finished"}') == 1

        assert instance.api.call("POST", "/v1/players", b"name=Bo", headers=FORM).ok["name"] == "Bo"
        assert ada.call("POST", "/v1/games", b'{"bots": ["easy"]}', headers=FORM).ok["status"] == "playing"
        assert ada.call("POST", "/v1/games", b'{"bots": [').code == "malformed_body"
        assert "Traceback" not in instance.log
