"""Managed players, their tokens, suspension and erasure."""

from dataclasses import replace

import pytest

from gofish.services.games import own_games
from gofish.store import keys
from tests.support.admin import (
    ADMIN_KEY,
    acting,
    every_value,
    finish_cleanups,
    managed,
    organize,
    suspend,
    with_new_token,
)
from tests.support.expiry import age_partitions
from tests.support.games import play_out, seated, types
from tests.tools.verify.records import flaw_in

PLAYERS, ME = "/v1/admin/players", "/v1/players/me"


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def tokens_of(admin, player):
    return admin.call("GET", f"{PLAYERS}/{player.id}/tokens").ok["tokens"]


def test_an_external_id_has_one_player_until_they_are_deleted(admin):
    first = admin.call("POST", PLAYERS, {"name": "Ada", "external_id": 17})
    again = admin.call("POST", PLAYERS, b"name=Other&external_id=17")
    assert (first.status, again.status, again.json, first.json["external_id"]) == (201, 200, first.json, "17")
    assert "token" not in first.json
    assert [admin.call("GET", PLAYERS, external_id=each).status for each in ("17", " 17", "017")] == [200, 404, 404]
    assert [admin.call("DELETE", f"{PLAYERS}/{first.json['id']}").status for _ in range(2)] == [204, 404]
    assert admin.call("POST", PLAYERS, {"name": "Ada", "external_id": "17"}).ok["id"] != first.json["id"]


@pytest.mark.parametrize("external_id", ["", "x" * 201, 1.5, True, None, ["a"]])
def test_a_bad_external_id_is_refused(admin, store, external_id):
    assert (
        admin.call("POST", PLAYERS, {"name": "A", "external_id": external_id}).json["errors"][0]["pointer"]
        == "/external_id"
    )
    assert not store.keys("*")


def test_a_managed_player_never_expires_and_cannot_rename_or_delete_themselves(admin, store):
    ada = managed(admin, "Ada")
    assert "id:Ada" not in str(ada.create())
    assert ada.call("GET", ME).ok["external_id"] == "id:Ada"
    assert [store.pttl(key) for key in keys.of_player(ada.id)[:3]] == [-1] * 3
    for who in (ada, acting(admin, ada)):
        assert [who.call("PATCH", ME, {"name": "X"}).code, who.call("DELETE", ME).code] == ["admin_only"] * 2
    assert admin.call("PATCH", f"{PLAYERS}/{ada.id}", {"name": "Lady"}).ok["name"] == "Lady"


def test_each_device_has_its_own_token_and_tickets(api, admin, ada):
    phone = with_new_token(admin, ada, label="phone", expires_in=3600)
    game = ada.post(ada.create(bots=["easy"]), "leave").ok
    ticket = phone.post(game, "ticket").ok["ticket"]
    signed_up, extra = listed = tokens_of(admin, ada)
    assert [(each["label"], bool(each["expires_at"])) for each in listed] == [(None, False), ("phone", True)]
    assert api.get(game, "stream", ticket=ticket).status == 200

    renewed = replace(phone, token=phone.call("POST", f"{ME}/token").ok["token"])
    assert [who.call("GET", ME).status for who in (renewed, phone, ada)] == [200, 401, 200]
    assert (tokens_of(admin, ada), api.get(game, "stream", ticket=ticket).status) == (listed, 401)

    path = f"{PLAYERS}/{ada.id}/tokens"
    assert [admin.call("DELETE", f"{path}/{signed_up['id']}").code for _ in range(2)] == [None, "token_not_found"]
    assert [who.call("GET", ME).status for who in (ada, renewed)] == [401, 200]
    pending = replace(ada, token=renewed.call("POST", f"{ME}/token").ok["token"])
    admin.call("DELETE", f"{path}/{extra['id']}")
    assert ([who.call("GET", ME).status for who in (renewed, pending)], tokens_of(admin, ada)) == ([401, 401], [])


def test_the_oldest_of_twenty_tokens_makes_way(admin, ada):
    devices = [ada] + [with_new_token(admin, ada, label=str(number)) for number in range(21)]
    assert [each["label"] for each in tokens_of(admin, ada)] == [str(number) for number in range(1, 21)]
    assert [each.call("GET", ME).status for each in devices] == [401] * 2 + [200] * 20


def test_a_suspended_player_leaves_and_is_kept_out_until_it_is_lifted(admin, ada, bo, backend):
    running, waiting = seated(bo, ada), seated(bo, ada, max_seats=3)
    assert suspend(admin, ada).ok["suspended"] is True
    assert [bo.read(running)["seats"][1]["stand_in"], len(bo.read(waiting)["seats"])] == [True, 1]
    assert [ada.call("GET", ME).code, organize(admin, bo, ada).code] == ["suspended"] * 2
    assert with_new_token(admin, ada).call("GET", ME).code == "suspended"
    suspend(admin, ada, False)
    assert types(ada.post(running, "join").ok) == "joined"
    finish_cleanups(backend)
    assert not ada.read(running)["seats"][1]["stand_in"]


@pytest.mark.parametrize("by_admin", [True, False])
def test_deleting_a_player_erases_every_name_that_they_have_had(api, admin, bo, backend, store, by_admin):
    ada = managed(admin, "Lovelace") if by_admin else api.sign_up("Lovelace")
    namesake = api.sign_up("Byron")
    finished = play_out(seated(ada, bo, practice={"seed": "erased"}), ada, bo)
    left = seated(bo, ada, namesake, max_seats=5, visibility="public")
    ada.post(left, "leave")
    admin.call("PATCH", f"{PLAYERS}/{ada.id}", {"name": "Byron"})
    for action in ("join", "leave"):
        ada.post(left, action)
    store.zadd(keys.of_player(ada.id)[2], dict.fromkeys(store.zrange(keys.of_player(ada.id)[2], 0, -1), 0))
    assert len(ada.games(status="waiting")["games"]) + len(ada.games()["games"]) == 1  # This tidies her lists.
    running, left = seated(bo, ada), bo.read(left)

    assert (admin.call("DELETE", f"{PLAYERS}/{ada.id}") if by_admin else ada.call("DELETE", ME)).status == 204
    finish_cleanups(backend)

    names = [event["name"] for event in bo.read(left, after=0)["events"]]
    assert names == ["Bo", "Deleted player", "Byron", *["Deleted player"] * 3]
    assert bo.read(left) == left
    after = bo.read(finished)
    assert (after["seats"][0]["name"], after["seats"][0]["player_id"]) == ("Deleted player", ada.id)
    assert [after[key] for key in ("version", "updated_at")] == [finished[key] for key in ("version", "updated_at")]
    assert flaw_in(bo.get(finished, "record").ok) is None
    assert "Byron" not in bo.get(running, after=0).text
    assert b"Lovelace" not in every_value(store)
    assert not store.keys(f"*{ada.id}*") + store.keys("gofish:external:*")


def test_a_name_is_erased_from_a_table_that_its_player_left_long_ago(api, bo, backend, store):
    ada = api.sign_up("Lovelace")
    game = seated(bo, ada, max_seats=3)
    store.delete(*keys.of_player(ada.id)[2:])  # The join is long past.
    ada.post(game, "leave")
    assert ada.games()["games"] == []
    assert store.pttl(keys.of_player(ada.id)[3]) > 0
    ada.call("DELETE", ME)
    finish_cleanups(backend)
    assert b"Lovelace" not in every_value(store)


def test_expired_games_leave_a_managed_players_lists(admin, store, monkeypatch):
    monkeypatch.setattr(own_games, "ADDS_BETWEEN_PRUNINGS", 1)
    ada = managed(admin, "Ada")
    lists = keys.of_player(ada.id)[1::2]
    for name in lists:
        store.zadd(name, {keys.sort_key(1, "0" * 12): 0})
    age_partitions(store)
    ada.create()
    assert [store.zcard(name) for name in lists] == [1, 1]


def test_on_a_full_redis_a_player_can_still_be_shut_out_or_signed_in(admin, ada, bo, cy, backend, store):
    di, game = managed(admin, "Di"), seated(ada, bo, cy)
    store.config_set("maxmemory", 1)
    try:
        assert [admin.call("DELETE", f"{PLAYERS}/{ada.id}/tokens").status, suspend(admin, bo).status] == [204, 200]
        assert cy.call("DELETE", ME).status == 204
        assert [who.call("GET", ME).status for who in (ada, bo, cy)] == [401, 403, 401]
        known, new = (admin.call("POST", PLAYERS, {"name": "X", "external_id": each}) for each in ("id:Di", "new"))
        assert (known.ok["id"], new.code) == (di.id, "unavailable")
    finally:
        store.config_set("maxmemory", 0)
    finish_cleanups(backend)
    assert [seat["stand_in"] for seat in admin.read(game)["seats"]] == [False, True, True]


def test_a_repeated_seating_erases_no_player_who_has_merely_expired(admin, ada, store):
    organize(admin, ada, key="k")
    store.delete(*keys.of_player(ada.id))
    assert (
        organize(admin, ada, key="k").ok["seats"][0]["name"]
        == admin.call("GET", "/v1/admin/games").ok["games"][0]["seats"][0]["name"]
        == "Ada"
    )


def test_an_empty_token_id_revokes_nothing(admin, ada):
    reply = admin.call("DELETE", f"/v1/admin/players/{ada.id}/tokens/")
    assert reply.code == "token_not_found" and "drop the slash" in reply.json["detail"]
    assert ada.call("GET", "/v1/players/me").status == 200


def test_a_wrong_admin_key_is_not_told_to_sign_up(admin, ada):
    wrong = replace(admin, token=ADMIN_KEY[::-1])
    for reply in (wrong.call("GET", "/v1/admin/feed"), acting(wrong, ada).call("GET", "/v1/players/me")):
        assert reply.code == "unauthenticated" and "GOFISH_ADMIN_KEY" in reply.json["detail"]
    assert "sign up" in wrong.call("GET", "/v1/players/me").json["detail"]


@pytest.mark.parametrize("name", [{}, {"name": None}, {"name": "x" * 33}, {"name": ""}, {"name": 7}])
def test_only_a_new_player_needs_a_good_name(admin, store, name):
    refusal = admin.call("POST", PLAYERS, {"external_id": "id:Ada"} | name)
    assert ([error["pointer"] for error in refusal.json["errors"]], store.keys("*")) == (["/name"], [])
    ada = managed(admin, "Ada")
    known = admin.call("POST", PLAYERS, {"external_id": "id:Ada"} | name)
    assert (known.status, known.json["id"], known.json["name"]) == (200, ada.id, "Ada")


def test_a_numeric_external_id_keeps_every_digit_or_is_refused(admin):
    exact = admin.call("POST", PLAYERS, b'{"name": "A", "external_id": 1234567890123456789012}')
    assert exact.ok["external_id"] == "1234567890123456789012"
    rounded = admin.call("POST", PLAYERS, b'{"name": "A", "external_id": 1.2345678901234568e+21}')
    assert "may have lost digits" in rounded.json["detail"]


def test_a_player_who_signed_up_alone_can_become_a_managed_one(admin, ada, bo, store):
    def adopt(player, external_id, **more):
        return admin.call("PATCH", f"{PLAYERS}/{player.id}", {"external_id": external_id} | more)

    assert [adopt(ada, "chat:1", name="Lady").ok["external_id"] for _ in range(2)] == ["chat:1"] * 2
    assert admin.call("GET", PLAYERS, external_id="chat:1").ok["name"] == "Lady"
    assert admin.call("POST", PLAYERS, {"name": "X", "external_id": "chat:1"}).ok["id"] == ada.id
    assert (ada.call("GET", ME).status, ada.call("DELETE", ME).code) == (200, "admin_only")

    before = every_value(store)
    refusals = [adopt(bo, "chat:1", name="X", suspended=True), adopt(ada, "chat:2")]
    assert [(reply.status, reply.code) for reply in refusals] == [(409, "external_id_taken")] * 2
    assert adopt(replace(bo, id="0" * 12), "chat:3").code == "player_not_found"
    assert sorted(every_value(store).split(b"\n")) == sorted(before.split(b"\n"))
