"""Who is there."""

from dataclasses import replace

import pytest

from gofish.services.live.waiters import Waiter
from gofish.store import keys
from tests.support.admin import ADMIN_KEY, acting
from tests.support.games import seated
from tests.support.results import won_by


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def online(caller, game):
    seats = caller.get(game, "presence").ok["seats"]
    assert [each["seat"] for each in seats] == list(range(len(game["seats"])))
    return [each["online"] for each in seats]


def let_pass(store, player, seconds):
    store.hincrby(keys.of_player(player.id)[0], "seen", -seconds * 1000)


def test_a_request_keeps_a_person_online_for_20_to_45_s_and_a_bot_always_is(admin, ada, bo, store):
    game = seated(ada, bo, bots=["easy"])
    let_pass(store, ada, 45)
    let_pass(store, bo, 20)
    assert online(admin, game) == [False, True, True]
    acting(admin, ada).games()
    assert online(admin, game) == [True, True, True]
    assert ada.read(game) == game


def test_a_wait_keeps_a_person_online_and_never_brings_a_deleted_one_back(admin, ada, bo, backend, store):
    game, waiters = seated(ada, bo, max_seats=3), backend.services.waiters
    for player in (ada, bo):
        let_pass(store, player, 45)
    with waiters.holding(Waiter(ada.id)), waiters.holding(Waiter("admin")):
        backend.services.presence.refresh()
        assert online(admin, game) == [True, False]
        ada.call("DELETE", "/v1/players/me")
        backend.services.presence.refresh()
    assert store.keys("*:player") == [keys.of_player(bo.id)[0].encode()]


def test_it_is_for_the_players_of_a_game_that_is_not_over(ada, bo, cy):
    game = seated(ada, bo, visibility="public")
    assert cy.get(game, "presence").code == "not_seated"
    won_by(ada, game, bo)
    assert [each.get(game, "presence").code for each in (ada, cy)] == ["game_over", "not_seated"]
