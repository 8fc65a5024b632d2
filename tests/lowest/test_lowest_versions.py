"""The oldest version of each dependency that pyproject.toml allows really works."""

import subprocess
import sys

import pytest

from tests.support.games import play_out
from tests.support.processes import ROOT, Instance
from tests.support.receiver import Receiver
from tests.support.waiting import eventually

FORM = {"Content-Type": "application/x-www-form-urlencoded"}  # as curl -d sends it
UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("lowest")
    subprocess.run([*UV, "venv", "--python", sys.executable, venv], check=True)
    install = [*UV, "pip", "install", "--python", venv / "bin/python"]
    # On a newer Python, the lowest NumPy is the oldest that was built for it.
    lowest = ["--resolution", "lowest-direct", "--only-binary", "numpy", "--extra", "local", "--extra", "env"]
    subprocess.run([*install, *lowest, "-r", ROOT / "pyproject.toml", ROOT], check=True)
    subprocess.run([*install, "hypothesis", "jsonschema-rs", "psutil", "pytest", "requests"], check=True)
    return venv / "bin/python"


def test_the_learning_environment_passes_its_tests_on_the_lowest_versions(python):
    examples = [f"--ignore=tests/learning/test_{name}_example.py" for name in ("mcp", "train")]
    subprocess.run(
        [python, "-m", "pytest", "-q", "-m", "not release", "tests/learning", *examples], cwd=ROOT, check=True
    )


def test_a_game_is_played_on_the_lowest_versions(python):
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
