"""A game that cannot be read gets a clear error, is left untouched, and harms no other."""

from dataclasses import replace

import pytest

from gofish.store import keys
from gofish.store.formats import FORMAT
from tests.support.admin import ADMIN_KEY
from tests.support.clocks import make_overdue, sweep
from tests.support.games import dealt, seated, types

DAMAGE = {
    "newer format": lambda store, state, log: store.setrange(state, 8, bytes([FORMAT + 1])),
    "garbage": lambda store, state, log: store.set(state, b"\xff" * 3),
    "empty": lambda store, state, log: store.set(state, b""),
    "cut short": lambda store, state, log: store.set(state, store.get(state)[:100]),
    "one card changed": lambda store, state, log: store.set(state, store.get(state).replace(b"\xa28H", b"\xa29H")),
    "wrong type": lambda store, state, log: store.delete(state) and store.hset(state, "a", "b"),
    "log lost": lambda store, state, log: store.delete(log),
    "log of the wrong type": lambda store, state, log: store.set(log, "a"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
def test_a_damaged_game(ada, bo, backend, store, damage):
    broken, sound = (seated(ada, bo, visibility="public") for _ in range(2))
    for game in (broken, sound):
        make_overdue(backend, game)
    its_keys = keys.of_game(broken["id"])
    damage(store, *its_keys[:2])
    before = [store.dump(key) for key in its_keys]

    assert [ada.get(broken).code, ada.post(broken, "leave", key="k").code] == ["unreadable"] * 2
    sweep(backend)
    assert types(ada.read(sound, after=sound["version"])).startswith("timed_out")
    assert all(ada.games(scope=scope)["games"][0]["id"] == sound["id"] for scope in ("mine", "live"))
    assert ada.call("DELETE", "/v1/players/me").status == 204
    assert [store.dump(key) for key in its_keys] == before


def test_a_damaged_event_spoils_only_the_reads_that_need_it(ada, bo, store):
    game = seated(ada, bo)
    store.lset(keys.of_game(game["id"])[1], 0, b"\x01\xc1")
    assert [ada.get(game, after=after).code for after in (0, 1)] == ["unreadable", None]


def test_a_player_from_a_newer_release_is_not_guessed_at(ada, store):
    key = keys.of_player(ada.id)[0]
    store.hset(key, "profile", bytes([FORMAT + 1]) + store.hget(key, "profile")[1:])
    assert f"newer format ({FORMAT + 1})" in ada.call("GET", "/v1/players/me").json["detail"]


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
def test_the_admin_ends_a_damaged_game_and_its_data_is_kept(service, store, monkeypatch, damage):
    monkeypatch.setattr("gofish.services.games.own_games.MAX_UNFINISHED", 1)
    api = service(admin_key=(ADMIN_KEY,))
    admin, ada, bo = replace(api, token=ADMIN_KEY), api.sign_up(), api.sign_up()
    game = seated(ada, bo, **dealt("8H 2C 3C / 4C 5C 6C"))
    its_keys, path = keys.of_game(game["id"]), f"/v1/admin/games/{game['id']}/end"
    damage(store, *its_keys[:2])
    before = [store.dump(key) for key in its_keys]

    assert admin.call("POST", path, {"if_version": game["version"]}).code == "unreadable"
    first, repeat = (admin.call("POST", path, key="k") for _ in range(2))
    assert (first.ok["status"], first.ok["seats"], repeat.headers["Idempotent-Replayed"]) == ("cancelled", [], "true")
    assert (ada.read(game)["status"], ada.games(scope="turn")["games"]) == ("cancelled", [])
    assert ada.call("POST", "/v1/games").status == 201
    assert [store.dump(f"{key}:damaged") for key in its_keys] == before
    assert store.pttl(f"{its_keys[0]}:damaged") > 0
