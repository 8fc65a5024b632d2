"""Held reads and clocks, with the mover and the waiter on different instances."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support.games import dealt, play_out, seated, seqs, types
from tests.support.processes import ROOT, Instance
from tests.support.waiting import eventually

POSITION = dealt("2C 3C 8C / 2D 8D 8H", stock="KS QS")

pytestmark = pytest.mark.xdist_group("waiting")


@pytest.fixture
def waiter():
    """Starts a held read at an instance of its own, and returns once the instance holds it."""
    with ThreadPoolExecutor() as pool:

        def start(instance, player, game, **query):
            before = instance.metric("gofish_open_waiters")
            future = pool.submit(player.at(instance).get, game, wait=60, **query)
            eventually(lambda: instance.metric("gofish_open_waiters") > before)
            return future

        yield start


@pytest.fixture(scope="module")
def quiet(instances):
    with Instance(redis_url=instances[0].settings["redis_url"], max_waiters=2) as instance:
        yield instance


def test_a_wait_ends_at_the_next_event(ada, bo, quiet, waiter):
    game = seated(ada, bo, **POSITION)
    held = waiter(quiet, bo, game, after=game["version"])
    ada.post(game, "ask", rank="8")
    assert types(held.result(10).ok) == "asked received"


def test_a_wait_for_ones_turn_sleeps_through_other_moves(ada, bo, quiet, waiter):
    game = seated(ada, bo, **POSITION)
    held = waiter(quiet, bo, game, until="turn", after=game["version"])
    ada.post(game, "ask", rank="8")
    ada.post(game, "ask", rank="3")
    assert types(held.result(10).ok) == "asked received asked missed drew"


def test_a_wait_that_has_nothing_to_wait_for_is_answered_even_past_the_cap(ada, bo, quiet, waiter):
    game = seated(ada, bo, **POSITION)
    held = [waiter(quiet, player, game) for player in (ada, bo)]
    there = ada.at(quiet)
    assert there.get(game, wait=60, until="turn").ok["you"]["can"]["ask"]
    assert [seqs(there.read(game, wait=60, after=after)) for after in (2, 99)] == [[3], [1, 2, 3]]

    turned_away = there.get(game, wait=60)
    assert (turned_away.code, turned_away.headers["Retry-After"]) == ("unavailable", "2")
    with there.stream(game) as stream:
        assert (stream.status, list(stream), stream.retry // 1000) == (200, [], 2)
    moved = there.post(game, "ask", rank="8").ok
    assert [each.result(10).ok["version"] for each in held] == [moved["version"]] * 2


def test_when_time_runs_out_the_answer_is_the_ordinary_one(ada, bo):
    game = seated(ada, bo, **POSITION)
    assert bo.read(game, wait=0.2, until="turn") == bo.read(game)


def test_a_waiter_who_has_lost_the_right_to_look_is_refused(ada, bo, cy, quiet, waiter):
    game = ada.create()
    outsider, expired = waiter(quiet, cy, game), waiter(quiet, ada, game)
    replace(ada, token=ada.call("POST", "/v1/players/me/token").ok["token"]).games()
    bo.post(game, "join")
    assert [outsider.result(10).code, expired.result(10).code] == ["not_seated", "unauthenticated"]


def test_a_removed_player_stops_waiting_for_their_turn(ada, bo, quiet, waiter):
    game = seated(ada, bo, max_seats=3)
    held = waiter(quiet, bo, game, until="turn")
    ada.post(game, "remove", target=1)
    assert held.result(10).ok["you"] is None


def test_the_others_learn_of_a_rematch_by_waiting(ada, bo, quiet, waiter):
    old = play_out(seated(ada, bo, **dealt("2C 3C 8C / 2D 3D 8H", book_size=2, end="stock_or_hand")), ada, bo)
    held = waiter(quiet, bo, old)
    assert ada.post(old, "rematch").ok["id"] == held.result(10).ok["rematch_id"]


def test_each_deadline_fires_once_with_several_instances_and_nobody_connected(ada):
    no_hits = dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS KD QD")
    games = [ada.create(bots=["easy"], turn_seconds=1, **no_hits) for _ in range(10)]
    eventually(lambda: all(game["status"] == "finished" for game in ada.games()["games"]))
    for game in games:
        log = ada.read(game, after=game["version"])
        assert types(log) == "timed_out asked missed drew asked missed drew " * 2 + "timed_out left finished"
        assert log["events"][0]["at"][:19] >= game["turn"]["deadline"][:19]


def test_two_example_bots_play_each_other(instances, ada):
    game = ada.create(max_seats=3, visibility="unlisted", rules={"hand_size": 10})
    bots = [
        subprocess.Popen([sys.executable, "-S", ROOT / "examples/bot.py", each.url, game["id"]], stdout=subprocess.PIPE)
        for each in instances
    ]
    eventually(lambda: ada.read(game)["status"] == "playing")
    ada.post(game, "leave")
    outputs = [bot.communicate(timeout=60)[0].decode() for bot in bots]
    assert [bot.returncode for bot in bots] == [0, 0]
    assert [len(output.splitlines()) for output in outputs] == [ada.read(game)["version"]] * 2
    assert all("The stock is empty." in output for output in outputs)
