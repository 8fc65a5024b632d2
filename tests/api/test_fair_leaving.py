"""In a rated game, whoever leaves first loses, and nobody can stall for ever."""

from dataclasses import replace
from random import Random

import pytest

from tests.support.admin import ADMIN_KEY, delete, organize, suspend
from tests.support.clocks import time_out
from tests.support.games import move_once, types
from tests.support.results import record_all, results_of
from tests.tools.verify.records import flaw_in


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def deserted(admin, ada, bo, **options):
    """Ada has moved, and then Bo has left."""
    game = organize(admin, ada, bo, turn_seconds=60, **options).ok
    move_once(game, [ada, bo], Random(0))
    bo.post(game, "leave")
    return ada.read(game)


@pytest.mark.parametrize("how", ["leaving", "timing out", "suspension", "deletion"])
def test_the_last_to_go_claims_the_win(admin, ada, bo, backend, how):
    game = deserted(admin, ada, bo, ladder="club")
    assert game["you"]["wins_by_leaving"]
    if how == "timing out":
        for _ in range(2):
            time_out(backend, game)
        game = ada.read(game)
        assert game["seats"][0]["timeouts_left"] == 1
        time_out(backend, game)
    else:
        {"leaving": lambda *_: ada.post(game, "leave"), "suspension": suspend, "deletion": delete}[how](admin, ada)
    end = bo.read(game, after=game["version"])
    assert (types(end), end["result"]) == ("finished", {"winners": [0], "reason": "claimed", "forfeited": [1]})
    assert flaw_in(bo.get(game, "record").ok) is None
    record_all(backend)
    assert results_of(bo)[0]["seats"][1]["rating_after"] == 1480


def test_nobody_wins_by_being_removed_or_without_a_move_or_in_an_unrated_game(admin, ada, bo):
    removed = admin.post(deserted(admin, ada, bo, ladder="club"), "remove", target=0).ok
    unmoved = organize(admin, ada, bo, ladder="club").ok
    bo.post(unmoved, "leave")
    left = [ada.post(game, "leave").ok for game in (unmoved, deserted(admin, ada, bo))]
    assert [(game["result"]["reason"], game["result"]["winners"]) for game in (removed, *left)] == [
        ("abandoned", [])
    ] * 3


@pytest.mark.parametrize(("options", "third"), [({"ladder": "club"}, "not_invited"), ({}, None)])
def test_a_rated_seat_can_be_taken_back_twice(admin, ada, bo, options, third):
    game, tries = organize(admin, ada, bo, **options).ok, []
    for _ in range(3):
        assert bo.post(game, "join").ok  # While he plays his seat, this is no return.
        tries.append((bo.post(game, "leave").ok["you"]["can_return"], bo.post(game, "join").code))
    assert tries == [(True, None), (True, None), (not third, third)]
