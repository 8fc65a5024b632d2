"""Watching without an account. test_access.py has what a guest gets on each route."""

import pytest

from gofish.settings import read_settings
from tests.support.games import seated

NO = "unauthenticated"


def test_a_private_game_and_one_that_does_not_exist_get_the_same_answer(api, ada, bo):
    games = [ada.create(), seated(ada, bo), {"id": "0" * 12}, {"id": "no-id"}]
    for part, query in (("", {}), ("", {"wait": 5}), ("stream", {}), ("record", {}), ("replay", {})):
        replies = [api.get(game, part, **query) for game in games]
        assert {(reply.status, reply.text, reply.headers["WWW-Authenticate"]) for reply in replies} == {
            (401, replies[0].text, 'Bearer realm="gofish"')
        }


@pytest.mark.parametrize(
    "options",
    [
        *({"headers": {"Authorization": value}} for value in ("", "Bearer", "Bearer ", "Bearer null", "Basic YTpi")),
        {"headers": {"Gofish-Player": ""}},
        {"ticket": ""},
        {"ticket": "wrong"},
    ],
    ids=str,
)
def test_a_wrong_or_empty_credential_is_never_taken_for_a_guest(api, ada, options):
    game = ada.post(ada.create(visibility="public", bots=["easy"]), "leave").ok
    assert [api.get(game, part, **options).code for part in ("", "stream")] == [NO, NO]


def test_only_the_lobbies_and_the_ladder_of_quick_matches_are_open(api, ada):
    game = ada.create(visibility="public")
    assert [each["id"] for each in api.games(scope="open")["games"]] == [game["id"]]
    assert {api.call("GET", "/v1/games", scope=scope).code for scope in ("mine", "turn", "invited")} == {NO}
    assert [api.call("GET", f"/v1/ladders/{name}").code for name in ("MATCH", "club")] == [None, NO]


def test_a_guest_does_not_learn_who_is_invited(api, ada, bo):
    assert api.read(ada.create(visibility="unlisted", invited=[bo.id]))["invited"] == []


@pytest.mark.parametrize(
    ("variables", "admits"),
    [
        ({}, True),
        ({"GOFISH_SIGNUP_KEY": "k"}, False),
        ({"GOFISH_SIGNUP_KEY": "k", "GOFISH_GUESTS": "true"}, True),
        ({"GOFISH_GUESTS": "false"}, False),
    ],
)
def test_guests_come_in_only_where_anybody_could_sign_up_unless_that_is_overridden(service, variables, admits):
    settings = read_settings(variables)
    api = service(signup_key=settings.signup_key, guests=settings.guests)
    assert api.call("GET", "/v1/games", scope="live").code == (None if admits else NO)


def test_an_address_has_a_players_rate_limit_and_nothing_else_is_stored(service, store):
    api = service(rate_limit=2, trusted_proxies=1)

    def read_from(address):
        return api.call("GET", "/v1/ladders/match", headers={"X-Forwarded-For": address})

    replies = [read_from(each) for each in ("2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1")]
    assert [reply.code for reply in replies] == [None, None, "rate_limited", None]
    assert replies[0].headers["RateLimit"].startswith('"player";r=1;')
    assert [0 < store.pttl(key) <= 60_000 for key in store.keys("*")] == [True, True]


def test_no_cache_can_hand_a_players_view_to_anybody_else(api, ada, bo):
    game = seated(ada, bo, visibility="public")
    own = ada.get(game)
    assert (own.headers["Cache-Control"], own.headers["Vary"]) == ("private, no-cache", "Authorization, Gofish-Player")
    for other in (api, bo):
        revalidated = other.get(game, headers={"If-None-Match": own.headers["ETag"]})
        assert revalidated.status == 200 and revalidated.json["you"] != own.json["you"]
    ada.post(game, "leave"), bo.post(game, "leave")
    replies = [ada.get(game, part) for part in ("stream", "record", "replay")]
    replies += [ada.call("GET", "/v1/games", scope="live"), ada.call("GET", "/v1/ladders/match")]
    assert {reply.headers["Cache-Control"] for reply in replies} == {"no-store"}


def test_only_the_embedded_page_can_be_framed(api):
    def framers(path):
        return api.call("GET", path).headers["Content-Security-Policy"].rpartition("frame-ancestors ")[2]

    assert [framers(path) for path in ("/embed", "/", "/web/index.html", "/docs")] == ["*", *["'none'"] * 3]
