"""Real bots that misbehave in play. The fixture also checks that none of their processes is left."""

import json
import shlex
import sys

import pytest

from gofish.domain.engine.rules import Rules
from gofish.tools.arena import process
from gofish.tools.arena.limits import TimeLimit
from gofish.tools.arena.specs import read_spec
from gofish.tools.arena.tournament import Tournament
from tests.tools.verify.records import flaw_in

pytestmark = pytest.mark.usefixtures("clock")

HEALTHY = "from misbehaving import first_move, hang\ndef choose(game):\n    print('hm'); return first_move(game)\n"


def play_leg(*bots, deals=2, limits=None, save_in=None):
    leg = tuple(map(read_spec, bots))
    limits = limits or {spec.name: TimeLimit(1) for spec in leg}
    outcomes = []
    Tournament(Rules(), range(1, 1 + deals), limits, out={}, save_in=save_in).play_leg(leg, outcomes.append)
    return outcomes


def faults_in(outcomes):
    return [outcome.faults.get(0) for outcome in outcomes]


CAUSES = {
    "exit": "exited with status 3 without answering.",
    "killed": "was ended by signal 9",
    "orphan": "exited with status 0 without answering. It must go on reading",
    "hang": "did not answer within 1 s.",
    "close": "closed its input or output",
    "flood": "more than 64 KiB",
    "chatter": "answered 'thinking', which is not a JSON object",
    "bytes": "Answer with one line",
    "nested": "Answer with one line",
    "unfinished": "wrote '{}', but no line end within 1 s.",
    "illegal": "made an illegal move",
    "bad-body": "made an illegal move",
    "repeat": "sent more than one move for one Game",
}


@pytest.mark.parametrize("fault", CAUSES)
def test_a_fault_in_mid_game_costs_that_game_and_is_named(room, monkeypatch, fault):
    if fault in ("close", "flood"):  # These never exit by themselves.
        monkeypatch.setattr(process, "STOP_SECONDS", 0.01)
    first, second = play_leg(room.program(fault, "once"), "easy")
    assert (first.shares, first.books, second.faults) == ((0, 1), None, {})
    assert CAUSES[fault] in first.faults[0]


def test_after_three_forfeits_the_rest_are_not_played(room):
    outcomes = play_leg(room.program("exit", "move"), "easy", deals=5)
    assert [(each.deal, each.shares, list(each.faults)) for each in outcomes] == [(n, (0, 1), [0]) for n in range(5)]
    assert len(room.pids()) == 3


@pytest.mark.parametrize(
    ("fault", "when"), [("exit", "end"), ("killed", "end"), ("orphan", "end"), ("blank", "move"), ("blank", "end")]
)
def test_dying_at_an_end_or_a_blank_line_forfeits_nothing(room, fault, when):
    assert play_leg(f"bot={room.program(fault, when)}", "easy") == play_leg(f"bot={room.program()}", "easy")


def test_blank_lines_without_end_are_no_answer(room):
    assert faults_in(play_leg(room.program("blanks", "once"), "easy")) == ["did not answer within 1 s.", None]


@pytest.mark.parametrize("answer", ["chatter", "illegal", "repeat"])
def test_an_answer_to_a_finished_game_is_named_as_that(room, answer):
    first, second = faults_in(play_leg(room.program(answer, "end"), "easy"))
    assert first is None and second.startswith("answered a finished Game.")


@pytest.mark.parametrize("ending", ["1 / 0", "sys.exit()", "__import__('os')._exit(1)", "hang()"])
def test_a_fault_in_game_over_changes_no_result_and_printing_is_harmless(room, ending):
    room.function("faulty", f"{HEALTHY}def game_over(game): {ending}")
    room.function("sound", HEALTHY)
    faulty, sound = (play_leg(f"bot={name}/bot.py", "easy") for name in ("faulty", "sound"))
    assert faulty == sound and faults_in(faulty) == [None, None]


def test_an_endless_loop_is_given_the_whole_time_to_start_only_once(room, clock):
    bot, limits = f"stuck={room.program('hang', 'start')}", {"stuck": TimeLimit(1, reduced_start_seconds=2)}
    faults = [fault for _ in range(2) for fault in faults_in(play_leg(bot, "easy", limits=limits))]
    assert faults == 4 * ["did not answer within 1 s, plus up to 30 s to start."]
    assert clock.seconds == pytest.approx(31 + 3 * 3, abs=2)


def test_being_late_in_mid_game_does_not_shorten_the_time_to_start(room):
    limit = TimeLimit(1, reduced_start_seconds=2)
    assert all(faults_in(play_leg(f"bot={room.program('hang', 'move')}", "easy", limits={"bot": limit})))
    assert limit.first_move_seconds == 31


@pytest.mark.parametrize("rival", ["program", "hard"])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_forfeited_game_is_left_and_claimed_so_it_is_saved_and_its_rival_is_told(room, seat, rival):
    bots = [room.program() if rival == "program" else rival]
    bots.insert(seat, f"bad={room.program('illegal', 'move')}")
    play_leg(*bots, deals=1, save_in=room.path)
    (record,) = (json.loads(file.read_text()) for file in room.path.glob("*-vs-*.json"))
    assert flaw_in(record) is None
    assert record["result"] == {"winners": [1 - seat], "reason": "claimed", "forfeited": [seat]}
    assert [(event["seat"], event["reason"]) for event in record["events"] if event["type"] == "left"] == [
        (seat, "left")
    ]
    told = [game for file in room.path.glob("seen-*") for game in map(json.loads, file.open()) if game["result"]]
    expected = [(1 - seat, record["result"])] if rival == "program" else []
    assert [(game["you"]["seat"], game["result"]) for game in told] == expected


def test_a_forfeit_at_the_very_last_move_is_still_a_loss(room):
    source = f"{HEALTHY}def late(game): return choose(game) if game['stock_count'] > 1 else None"
    bot = room.function("bad", source).replace(":choose", ":late")
    forfeited = [each for each in play_leg(bot, "easy", deals=3, save_in=room.path) if each.faults]
    records = [json.loads(file.read_text()) for file in room.path.glob("*-vs-*.json")]
    results = [record["result"] for record in records if record["result"]["forfeited"]]
    assert [each.shares for each in forfeited] == [(0, 1)] * len(results)
    assert {tuple(result["winners"]) for result in results} == {(1,)} and "stock_empty" in str(results)
    assert not any(map(flaw_in, records))


def test_the_arena_stops_at_a_programs_fault(room):
    done = room.run("arena", room.program("exit", "move"), "easy")
    assert (done.returncode, done.stdout) == (1, "")
    assert "exited with status 3 without answering. Repeat it with --seed 0" in done.stderr


def test_the_arena_says_why_it_may_be_waiting(room):
    with room.start("arena", f"quiet={room.program('unflushed', 'start')}", "easy") as arena:
        told = arena.stderr.readline()
        (room.path / "go-on").touch()
        arena.communicate(timeout=60)
    assert told.startswith("Still waiting for the first move of quiet.") and "flush" in told


@pytest.mark.parametrize("command", ["arena", "tournament"])
def test_no_bot_gets_a_gofish_variable(room, monkeypatch, command):
    monkeypatch.setenv("GOFISH_ADMIN_KEY", "a key that no bot may see")
    monkeypatch.setenv("COURSE", "cs101")
    tell = "import os; open(f'env-{os.getpid()}', 'w').write(' '.join(os.environ))"
    program = shlex.join([sys.executable, "-c", tell])
    room.run(command, f"exec:{program}", room.function("spy", f"{tell}\n{HEALTHY}"), "--games", 2)
    seen = [file.read_text().split() for file in room.path.glob("env-*")]
    assert len(seen) >= 2 and all("COURSE" in names and "GOFISH_ADMIN_KEY" not in names for names in seen)
