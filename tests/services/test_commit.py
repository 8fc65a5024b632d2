"""Losing a race, at the worst moment."""

import pytest

from gofish.jobs.clocks import LEASE_MILLIS
from gofish.services.games import play as games
from gofish.services.games.own_games import OwnGames
from gofish.store import keys
from tests.support.clocks import make_overdue, sweep
from tests.support.games import dealt, seated, types


@pytest.fixture
def game(ada, bo):
    return seated(ada, bo, turn_seconds=60, **dealt("2C 3C 8C / 2D 8D 8H", stock="KS"))


@pytest.fixture
def meanwhile(monkeypatch):
    """Arranges a call between the next action's load and its commit."""

    def arrange(call):
        perform, pending = games.perform, [call]

        def interrupted(*arguments):
            if pending:
                assert pending.pop()().status == 200
            return perform(*arguments)

        monkeypatch.setattr(games, "perform", interrupted)

    return arrange


def test_the_loser_gets_the_true_answer(ada, game, meanwhile):
    meanwhile(lambda: ada.post(game, "ask", rank="3"))
    assert ada.post(game, "ask", rank="8").code == "not_your_turn"


def test_a_change_without_an_event_also_wins_its_race(ada, bo, game, meanwhile):
    meanwhile(lambda: bo.set_policy(game, "one"))
    assert ada.post(game, "ask", rank="8").ok["events"][1]["count"] == 1


def test_a_race_with_its_own_repeat_takes_effect_once(ada, game, meanwhile):
    meanwhile(lambda: ada.post(game, "ask", key="k", rank="8"))
    assert types(ada.post(game, "ask", key="k", rank="8").ok) == "asked received"


def test_a_leased_deadline_is_left_alone_and_then_comes_due_again(ada, game, backend, store):
    make_overdue(backend, game)
    partition = keys.partition_of(game["id"])
    (sort_key,), _ = backend.store.deadlines.lease([partition.number], 1, 100 * LEASE_MILLIS)
    assert sweep(backend) == 0
    store.zincrby(partition.deadlines, -100 * LEASE_MILLIS, sort_key)
    assert sweep(backend) == 1
    assert types(ada.read(game, after=game["version"])).startswith("timed_out asked")


def test_the_sweep_takes_an_expired_game_off_every_index(ada, backend, store):
    game = ada.create(visibility="public")
    make_overdue(backend, game)
    store.delete(*keys.of_game(game["id"]))
    sweep(backend)
    assert not store.keys("gofish:{games*")


def test_a_join_that_races_its_players_deletion_leaves_no_seat_behind(ada, bo, monkeypatch):
    game, add = ada.create(max_seats=3), OwnGames.add

    def then_deleted(*arguments, **options):
        add(*arguments, **options)
        assert bo.call("DELETE", "/v1/players/me").status == 204

    monkeypatch.setattr(OwnGames, "add", then_deleted)
    bo.post(game, "join")
    assert types(ada.read(game, after=1)) == "joined left"
