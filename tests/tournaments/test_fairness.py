"""What a tournament promises of its deals, its results and its output."""

import json
import re

import pytest

from tests.support.processes import ROOT
from tests.tournaments.room import RANDOM_BOT


def test_a_seed_gives_the_same_results_with_any_number_of_jobs(room):
    entrants = [
        room.function("ada", RANDOM_BOT),
        f"js=exec:node {ROOT}/examples/bot.js",
        room.program("exit", "move"),
        "hard",
    ]
    one, three = (room.standings(*entrants, "--games", 3, "--seed", 5, "--jobs", jobs) for jobs in (1, 3))
    assert list(one.items()) == list(three.items())
    shares = [each["win_share"] for each in one.values()]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(2)
    assert [(each["games"], each["forfeits"]) for each in one.values()] == [(12, 0), (12, 0), (12, 0), (12, 12)]
    assert one["ada"]["against"]["js"] + one["js"]["against"]["ada"] == pytest.approx(1)


def test_no_process_meets_a_deal_twice_or_is_sent_the_seed(room):
    seed = 8_765_432_109_876
    room.standings(f"a={room.program()}", f"b={room.program()}", "easy", "--games", 6, "--seed", seed)
    logs = [file.read_text() for file in room.path.glob("seen-*")]
    trials, logs = [log for log in logs if log.count("\n") == 1], [log for log in logs if log.count("\n") > 1]
    assert (len(trials), len(logs)) == (2, 8)
    ids = {json.loads(trial)["id"] for trial in trials}
    for log in logs:
        games = [json.loads(line) for line in log.splitlines()]
        hands = [tuple(event["cards"]) for game in games for event in game["events"] if event["type"] == "started"]
        assert len({game["you"]["seat"] for game in games}) == 1
        assert len(set(hands)) == len(hands) == sum(bool(game["result"]) for game in games) == 3
        assert str(seed)[:-1] not in log and {game["commitment"] for game in games} == {None}
        ids |= {game["id"] for game in games}

    for file in room.path.glob("seen-*"):
        file.unlink()
    room.standings(f"a={room.program()}", f"b={room.program()}", "easy", "--games", 6, "--seed", 1)
    assert {json.loads(line)["id"] for file in room.path.glob("seen-*") for line in file.open()} == ids


def test_the_seed_is_random_and_printed_so_that_it_can_be_repeated(room):
    first, second = (room.run("tournament", "easy", "medium", "--games", 6).stdout for _ in range(2))
    seeds = [int(re.search(r"--seed (\d+)", each)[1]) for each in (first, second)]
    assert seeds[0] != seeds[1] and max(seeds) < 2**53
    assert room.run("tournament", "easy", "medium", "--games", 6, "--seed", seeds[0]).stdout == first
    assert re.search(r"1 +\w+ +[\d.]+% +[\d.]+% to [\d.]+%", first) and "against each column" in first


def test_every_saved_game_verifies_and_replays(room):
    room.standings(room.function("ada", RANDOM_BOT), "hard", "--games", 2, "--save", "games")
    files = sorted((room.path / "games").iterdir())
    assert [file.name.partition(".")[0] for file in files] == ["ada-vs-hard", "hard-vs-ada"]
    for file in files:
        assert room.run("verify", file).returncode == 0
        assert "ada asks hard for" in room.run("replay", file).stdout


def test_the_javascript_example_beats_easy(room):
    report = json.loads(room.run("arena", f"exec:node {ROOT}/examples/bot.js", "easy", "--games", 100, "--json").stdout)
    assert report["standings"][0]["interval"][0] > 0.5
