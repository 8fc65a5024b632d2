"""While a shard is empty, reading destroys nothing on the others. So all is there again once it is restored."""

from contextlib import contextmanager

import pytest

from gofish.services.games import own_games
from gofish.store import keys
from tests.support.admin import ADMIN_KEY, every_value, finish_cleanups
from tests.support.expiry import age_partitions
from tests.support.games import seated
from tests.support.results import ladder_of, rated_win, record_all, standings_on, won_by


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,))


@contextmanager
def emptied(store, pattern):
    backup = {key: store.dump(key) for key in store.keys(pattern)}
    for key in backup:
        store.delete(key)
    yield
    for key, value in backup.items():
        store.restore(key, 0, value, replace=True)


def names_on_club(admin):
    return [each["name"] for each in standings_on(admin)]


@pytest.mark.parametrize("comes_back_by", ["reading", "playing"])
def test_a_missing_player_is_hidden_and_keeps_their_rating(admin, ada, bo, backend, store, comes_back_by):
    rated_win(admin, ada, bo)
    record_all(backend)
    with emptied(store, f"*{ada.id}*"):
        assert names_on_club(admin) == ["Bo"]
    if comes_back_by == "playing":
        rated_win(admin, ada, bo)
        record_all(backend)
    else:
        assert ladder_of(ada)["you"]["rating"] == 1520
    assert [each["games"] for each in standings_on(admin)] == [2 if comes_back_by == "playing" else 1] * 2


def test_a_player_who_is_missing_when_a_game_is_rated_keeps_their_rating(admin, ada, bo, backend, store):
    rated_win(admin, ada, bo)
    with emptied(store, f"*{ada.id}*"):
        record_all(backend)
    finish_cleanups(backend)
    assert ladder_of(ada)["you"]["rating"] == 1520


def test_missing_games_stay_on_every_list_and_are_erased_later(api, bo, backend, store, monkeypatch):
    monkeypatch.setattr("gofish.store.lists._SECONDS_FOR_A_JOIN", 0)
    monkeypatch.setattr("gofish.services.games.invitations._MILLIS_TO_BE_STORED", -1000)
    ada = api.sign_up("Lovelace")
    won_by(ada, seated(ada, bo), bo), seated(ada, bo), bo.create(invited=[ada.id])
    age_partitions(store)

    def listed():
        queries = ({}, {"status": "playing"}, {"scope": "turn"}, {"scope": "invited"})
        return [len(ada.games(**query)["games"]) for query in queries]

    with emptied(store, "gofish:{games*"):
        assert listed() == [0, 0, 0, 0]
    assert listed() == [2, 1, 1, 1]
    ada.call("DELETE", "/v1/players/me")
    finish_cleanups(backend)
    assert b"Lovelace" not in every_value(store)


def test_games_that_have_expired_are_dropped(ada, store, monkeypatch):
    monkeypatch.setattr("gofish.store.lists._SECONDS_FOR_A_JOIN", 0)
    store.delete(*keys.of_game(ada.create()["id"]))
    age_partitions(store)
    ada.games()
    assert store.exists(*keys.of_player(ada.id)[1:]) == 0


def test_missing_games_do_not_count_against_a_player_and_do_not_pile_up(ada, store, monkeypatch):
    monkeypatch.setattr("gofish.store.lists._SECONDS_FOR_A_JOIN", 0)
    monkeypatch.setattr(own_games, "MAX_UNFINISHED", 2)
    for _ in range(6):
        store.delete(*keys.of_game(ada.create()["id"]))
    assert [store.zcard(key) for key in keys.of_player(ada.id)[1:3]] == [6, 3]
