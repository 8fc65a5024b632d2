"""Signals, with a bot that is stuck and a time limit that is never reached."""

import json
import os
import signal

import pytest

from tests.support.waiting import eventually


def start_stuck(room, *words):
    process = room.start_on_the_real_clock(*words)
    eventually(lambda: list(room.path.glob("stuck-under-*")), seconds=60)
    return process


def tournament(room, when, *options):
    """The one job plays easy against hard, and then gets stuck with the third entrant, unless it did in its trial."""
    bots = ["easy", "hard", f"stuck={room.program('hang', when)}"]
    return start_stuck(room, "tournament", *bots, "--move-seconds", 600, "--jobs", 1, "--games", 6, *options)


def interrupt(process, how=signal.SIGINT):
    with process:
        os.killpg(process.pid, how)  # The whole group, as a terminal sends it.
        output, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors
    return output


def test_ctrl_c_prints_the_standings_so_far_and_the_seed_and_writes_no_csv(room):
    room.write("grades.csv", "last week's")
    process = tournament(room, "move", "--seed", 7, "--csv", "grades.csv", "--json")
    report = json.loads(interrupt(process))
    assert (process.returncode, report["seed"], (room.path / "grades.csv").read_text()) == (130, 7, "last week's")
    *met, stuck = report["standings"]
    assert (stuck["bot"], stuck["games"], stuck["win_share"], stuck["against"]) == ("stuck", 0, None, {})
    assert report["games"] == 3 and sum(each["win_share"] for each in met) == pytest.approx(1)
    assert all(list(each["against"].values()) == [each["win_share"]] for each in met)


def test_ctrl_c_before_any_game_still_gives_the_seed(room):
    process = tournament(room, "start", "--seed", 7)
    assert interrupt(process).endswith("Interrupted after 0 of 18 games. Repeat them with --seed 7\n")
    assert process.returncode == 130


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP], ids=lambda how: how.name)
def test_no_process_outlives_a_tournament_that_is_told_to_end(room, how):
    process = tournament(room, "move")
    interrupt(process, how)
    assert process.returncode == -how


def test_no_process_outlives_a_tournament_that_is_killed(room):
    with tournament(room, "move") as process:
        process.kill()
        process.communicate(timeout=60)
    eventually(lambda: not room.survivors(), seconds=10)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda how: how.name)
def test_no_process_outlives_an_interrupted_arena(room, how):
    process = start_stuck(room, "arena", room.program("hang", "move"), room.program())
    interrupt(process, how)
    assert process.returncode != 0
