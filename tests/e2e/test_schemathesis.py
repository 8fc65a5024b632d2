"""Requests generated from the OpenAPI document get no 500, and only answers that it describes."""

import subprocess
import sys

from tests.support.contract import SPEC_FILE
from tests.support.processes import ROOT


def test_schemathesis_finds_no_fault(instances, tmp_path):
    instance = instances[0]
    ada = instance.api.sign_up()
    game = ada.create(bots=["easy", "hard"], rules={"early_books": True}, practice={"seed": "fuzz"})
    (tmp_path / "schemathesis.toml").write_text(
        f'hooks = "{ROOT}/tests/e2e/schemathesis_hooks.py"\n'
        f'[dictionaries.games]\nvalues = ["{game["id"]}", "{ada.create(max_seats=6)["id"]}"]\n'
        '[parameters]\n"path.id" = { dictionary = "games", probability = 0.8 }\n"query.wait" = 0\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", SPEC_FILE, "--url", instance.url, "--checks", checks]
    command += ["--header", f"Authorization: Bearer {ada.token}", "--max-examples", "15", "--seed", "1"]
    # A stream never ends, and deleting the player would leave nothing else to try.
    command += ["--phases", "examples,coverage,fuzzing", "--exclude-operation-id-regex", "stream_game|delete_me"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert ada.read(game)["version"] > game["version"], "it never reached a game"
