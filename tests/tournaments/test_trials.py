"""The tries at one legal move that come before a tournament's games."""

import json

import pytest

from gofish.domain.engine.rules import Rules
from gofish.tools.arena.specs import read_spec
from gofish.tools.arena.trial import Failed, Passed, Trial, run_trial

pytestmark = pytest.mark.usefixtures("clock")


def verdict_on(bot, **rules):
    verdicts = []
    run_trial(Trial(read_spec(bot), Rules(**rules), move_seconds=1), verdicts.append)
    (verdict,) = verdicts
    return verdict


def test_there_are_three_tries_each_with_a_process_and_a_deal_of_its_own(room):
    assert isinstance(verdict_on(room.program("illegal", "first")), Failed)
    hands = [tuple(json.loads(file.read_text())["you"]["hand"]) for file in room.path.glob("seen-*")]
    assert len(hands) == len(set(hands)) == 3


def test_the_third_try_is_enough(room):
    source = (
        "from misbehaving import first_move as choose\n"
        "with open('tries', 'a') as tries:\n    tries.write('.')\n    assert tries.tell() == 3"
    )
    assert isinstance(verdict_on(room.function("shaky", source)), Passed)


def test_a_try_that_runs_out_of_time_is_the_last(room, clock):
    fault = verdict_on(room.program("unflushed", "start")).fault
    assert fault.startswith("did not answer within 1 s, plus up to 30 s to start.") and "flush its output" in fault
    assert (len(room.pids()), clock.seconds) == (1, pytest.approx(31, abs=1))


def test_a_healthy_bot_passes_under_rules_that_can_end_a_game_at_its_deal(room):
    assert isinstance(verdict_on(room.program(), book_size=2, hand_size=4, end="stock_or_hand"), Passed)


PYTHON_FAULTS = {
    "import numpi": "Cannot import bad/bot.py: ModuleNotFoundError: No module named 'numpi' (bot.py, line 2)",
    "def choose(:": "SyntaxError: invalid syntax (bot.py, line 2)",
    "def play(game): pass": "could not start. bad/bot.py has no function choose.",
    "import os; os._exit(7)": "exited with status 7",
    "from misbehaving import hang; hang()": "could not start. Its code outside any function did not finish",
    "from misbehaving import hang\ndef choose(game): hang()": "did not answer within 1 s, plus up to 30 s to start.",
    "import json\ndef choose(game): json.loads('')": "(char 0) (bot.py, line 3)",
    "def choose(game): sys.exit()": "raised SystemExit",
    "def choose(game): return input()": "raised EOFError",
    "def choose(game): return choose(game)": "raised RecursionError",
    "def choose(game): return 'ask', {'rank': {8}}": "returned ('ask', {'rank': {8}}).",
}


@pytest.mark.parametrize(("source", "cause"), PYTHON_FAULTS.items(), ids=range(len(PYTHON_FAULTS)))
def test_a_python_bots_fault_is_named(room, source, cause):
    fault = verdict_on(room.function("bad", source)).fault
    assert cause in fault and "flush" not in fault


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_told_so(room, encoding):
    (room.path / "zoe.py").write_text("NAME = 'Zoë'", encoding=encoding)
    assert verdict_on("zoe.py").fault.endswith("Save the file as plain text in UTF-8.")


@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ("./bot", b"#!/bin/sh\r\ncat\r\n", "./bot has Windows line ends"),
        ("./bot", b"#!/usr/bin/env sh\r\ncat\r\n", "./bot has Windows line ends"),
        ("sh bot", b"while read game; do\r\necho\r\ndone\r\n", "bot has Windows line ends"),
        ("./bot", b"#!/no/such/python\n", "#!/no/such/python, names a program that is missing"),
        ("./bot", b"\xef\xbb\xbf#!/bin/sh\n", "no byte order mark"),
        ("./bot", b"#!/bin/sh\nexit 127\n", "exited with status 127"),
        ("./bot", b"""#!/bin/sh\nprintf '{"action": "ask"}'""", "which has no body"),
        ("./bot", b"""#!/bin/sh\necho '{"action": "ASK", "body": {}}'""", "whose action is not ask, give or lay"),
    ],
)
def test_a_scripts_fault_is_named(room, command, script, cause):
    (room.path / "bot").write_bytes(script)
    (room.path / "bot").chmod(0o755)
    assert cause in verdict_on(f"exec:{command}").fault
