from dataclasses import replace

import pytest

from tests.support.games import seated, types

ME = "/v1/players/me"


def test_a_token_is_shown_once_and_stored_only_as_a_hash(ada, store):
    assert ada.call("GET", ME).ok.keys() == {"id", "name", "created_at", "external_id", "suspended"}
    (key,) = store.keys("*:player")
    assert ada.token.rpartition("_")[2].encode() not in b"".join(store.hvals(key))


def test_a_new_name_is_for_games_joined_from_now_on(ada):
    old = ada.create()
    assert ada.call("PATCH", ME, {"name": "Lady"}).ok["name"] == "Lady"
    assert [ada.read(game)["seats"][0]["name"] for game in (old, ada.create())] == ["Ada", "Lady"]


def test_the_old_token_stops_only_when_the_new_one_is_first_used(ada):
    lost = replace(ada, token=ada.call("POST", f"{ME}/token").ok["token"])
    renewed = replace(ada, token=ada.call("POST", f"{ME}/token").ok["token"])
    statuses = [each.call("GET", ME).status for each in (lost, ada, renewed, ada, renewed)]
    assert statuses == [401, 200, 200, 401, 200]


def test_deleting_a_player_leaves_their_games(ada, bo):
    alone, waiting, running = ada.create(), seated(bo, ada, max_seats=3), seated(bo, ada)
    assert ada.call("DELETE", ME).status == 204
    assert ada.call("GET", ME).code == "unauthenticated"
    assert bo.read(alone)["status"] == "cancelled"
    assert types(bo.read(waiting, after=waiting["version"])) == "left"
    assert bo.read(running)["seats"][1]["stand_in"]


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Bearer x", "Basic {token}", "{token}", "Bearer {token}0", "Bearer é"]
)
def test_a_missing_or_wrong_token_is_refused(api, ada, header):
    reply = api.call("GET", ME, headers={"Authorization": header.format(token=ada.token)})
    challenge = reply.headers["WWW-Authenticate"].removesuffix(', error="invalid_token"')
    assert (reply.code, challenge) == ("unauthenticated", 'Bearer realm="gofish"')


def test_one_players_secret_does_not_open_another(ada, bo):
    assert replace(ada, token=ada.token.replace(ada.id, bo.id)).call("GET", ME).status == 401


def test_the_scheme_is_read_in_any_case_and_a_token_never_from_the_url(api, ada):
    assert api.call("GET", ME, headers={"Authorization": f"bearer  {ada.token}"}).status == 200
    game = ada.create()
    assert (api.call("GET", ME, token=ada.token).status, api.get(game, token=ada.token).status) == (401, 422)
    assert api.get(game, "stream", ticket=ada.token).status == 401


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ada\n", "Ada"),
        ("Zoe\u0308", "Zo\u00eb"),
        ("李" * 32, "李" * 32),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("<b>", "<b>"),
    ],
)
def test_a_name_is_trimmed_and_normalized(api, typed, kept):
    assert api.call("POST", "/v1/players", {"name": typed}).ok["name"] == kept


@pytest.mark.parametrize(
    "name", ["", "  ", "x" * 33, "a\nb", "a\x00", "\x1b[0m", "a\u202eb", "a\u2066", "\u200b", "\u3164", 7, None]
)
def test_a_bad_name_is_refused(api, store, name):
    reply = api.call("POST", "/v1/players", {"name": name})
    assert [fault["pointer"] for fault in reply.json["errors"]] == ["/name"]
    assert not store.keys("*:player")
