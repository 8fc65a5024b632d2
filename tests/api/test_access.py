"""Every route against every kind of caller."""

import time
from dataclasses import replace

import pytest

from gofish.api.openapi.paths import routes_of
from tests.api.test_flask import OPEN_TO_ALL
from tests.support.admin import ADMIN_KEY, acting, suspend, with_new_token
from tests.support.games import dealt, play_out, seated
from tests.support.tournaments import hold
from tests.support.waiting import eventually
from tests.tools.verify.records import sample

NO, OK, ADMIN, SEAT, PLAYER, TOKEN = (
    *("unauthenticated", None, "admin_only", "not_seated", "player_required", "token_required"),
)
STARTED = "game_already_started"  # which only somebody who has been let in is told
GAME, SOMEBODY = "/v1/games/{id}", "/v1/admin/players/{player_id}"
TOURNAMENT, ORGANIZER = "/v1/tournaments/{id}", "not_organizer"
FOR_THE_ADMIN = (ADMIN, ADMIN, OK, "invalid_request")

# The game is private and running. Its host, who is to move, is the seated player, and the key acts as her. She also
# holds the tournament, which has not started.
# (method, path, body): what a stranger, the seated player, the key alone and the key acting get.
ROUTES = [
    ("GET", "/v1/players/me", None, (OK, OK, PLAYER, OK)),
    ("PATCH", "/v1/players/me", {"name": "X"}, (OK, OK, PLAYER, OK)),
    ("DELETE", "/v1/players/me", None, (OK, OK, PLAYER, OK)),
    ("POST", "/v1/players/me/token", None, (OK, OK, PLAYER, TOKEN)),
    ("GET", "/v1/players/me/results", None, (OK, OK, PLAYER, OK)),
    ("GET", "/v1/players/me/stats", None, (OK, OK, PLAYER, OK)),
    ("GET", "/v1/ladders/{name}", None, (OK, OK, OK, OK)),
    ("POST", "/v1/games", None, (OK, OK, PLAYER, OK)),
    ("GET", "/v1/games", None, (OK, OK, PLAYER, OK)),
    ("GET", "/v1/games?scope=live", None, (OK, OK, OK, OK)),
    ("GET", "/v1/games?scope=turn", None, (OK, OK, PLAYER, OK)),
    ("POST", "/v1/match", None, (OK, OK, PLAYER, OK)),
    ("GET", GAME, None, (SEAT, OK, OK, OK)),
    ("GET", f"{GAME}/stream", None, (SEAT, OK, OK, OK)),
    ("GET", f"{GAME}/record", None, (SEAT, *["game_not_finished"] * 3)),
    ("GET", f"{GAME}/replay", None, (SEAT, *["game_not_finished"] * 3)),
    ("POST", "/v1/replay", sample(), (OK, OK, OK, OK)),
    ("GET", f"{GAME}/presence", None, (SEAT, OK, OK, OK)),
    ("GET", f"{GAME}/hint", None, (SEAT, OK, PLAYER, OK)),
    ("POST", f"{GAME}/ticket", None, (SEAT, OK, PLAYER, TOKEN)),
    ("POST", f"{GAME}/rematch", None, (SEAT, "game_not_finished", PLAYER, "game_not_finished")),
    ("POST", f"{GAME}/join", None, (SEAT, OK, PLAYER, OK)),
    ("POST", f"{GAME}/decline", None, (SEAT, STARTED, PLAYER, STARTED)),
    ("POST", f"{GAME}/leave", None, (SEAT, OK, PLAYER, OK)),
    ("PATCH", f"{GAME}/seats/me", {"give_policy": "one"}, (SEAT, OK, PLAYER, OK)),
    ("POST", f"{GAME}/bots", None, (SEAT, STARTED, STARTED, STARTED)),
    ("POST", f"{GAME}/start", None, (SEAT, STARTED, STARTED, STARTED)),
    ("POST", f"{GAME}/remove", {"target": 1}, (SEAT, STARTED, OK, STARTED)),
    ("POST", f"{GAME}/ask", {"rank": "2"}, (SEAT, OK, PLAYER, OK)),
    ("POST", f"{GAME}/give", {"give": "one"}, (SEAT, "wrong_action", PLAYER, "wrong_action")),
    ("POST", f"{GAME}/lay", {"rank": "2"}, (SEAT, "wrong_action", PLAYER, "wrong_action")),
    ("POST", f"{GAME}/claim", None, (SEAT, "cannot_claim", PLAYER, "cannot_claim")),
    ("POST", "/v1/tournaments", {"name": "X"}, (OK, OK, OK, OK)),
    ("GET", "/v1/tournaments", None, (OK, OK, OK, OK)),
    ("GET", TOURNAMENT, None, (OK, OK, OK, OK)),
    ("GET", f"{TOURNAMENT}/rounds/{{n}}", None, ("round_not_found",) * 4),
    ("GET", f"{TOURNAMENT}/standings.csv", None, (OK, OK, OK, OK)),
    ("POST", f"{TOURNAMENT}/join", None, (OK, OK, PLAYER, OK)),
    ("POST", f"{TOURNAMENT}/leave", None, (OK, OK, PLAYER, OK)),
    ("POST", f"{TOURNAMENT}/entry", {"is_entry_open": False}, (ORGANIZER, OK, OK, OK)),
    ("POST", f"{TOURNAMENT}/start", None, (ORGANIZER, *["too_few_players"] * 3)),
    ("POST", f"{TOURNAMENT}/remove", {"entrant": 0}, (ORGANIZER, *["invalid_target"] * 3)),
    ("POST", f"{TOURNAMENT}/end", None, (ORGANIZER, OK, OK, OK)),
    ("POST", "/v1/admin/players", {"name": "X", "external_id": "x"}, FOR_THE_ADMIN),
    ("GET", "/v1/admin/players?external_id=x", None, (ADMIN, ADMIN, "player_not_found", "invalid_request")),
    ("GET", "/v1/admin/players/search?name=x", None, FOR_THE_ADMIN),
    ("GET", SOMEBODY, None, FOR_THE_ADMIN),
    ("PATCH", SOMEBODY, {"name": "X"}, FOR_THE_ADMIN),
    ("DELETE", SOMEBODY, None, FOR_THE_ADMIN),
    ("POST", f"{SOMEBODY}/tokens", None, FOR_THE_ADMIN),
    ("GET", f"{SOMEBODY}/tokens", None, FOR_THE_ADMIN),
    ("DELETE", f"{SOMEBODY}/tokens", None, FOR_THE_ADMIN),
    ("DELETE", f"{SOMEBODY}/tokens/{{token_id}}", None, (ADMIN, ADMIN, "token_not_found", "invalid_request")),
    ("POST", "/v1/admin/games", {"players": ["0" * 12]}, (ADMIN, ADMIN, "player_not_found", "invalid_request")),
    ("GET", "/v1/admin/games", None, FOR_THE_ADMIN),
    ("GET", "/v1/admin/feed", None, FOR_THE_ADMIN),
    ("POST", "/v1/admin/games/{id}/end", None, FOR_THE_ADMIN),
]


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0)


def code_of(caller, method, path, body, game):
    url = path.format(id=game["id"], player_id=game["seats"][1]["player_id"], token_id="0" * 12, name="match", n=1)
    if not url.partition("?")[0].endswith("/stream"):
        return caller.call(method, url, body).code
    headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
    headers |= {"Gofish-Player": caller.acting_as} if caller.acting_as else {}
    with caller.send.app.test_client().get(url, headers=headers) as response:  # An open stream never ends.
        return None if response.status_code == 200 else response.json["code"]


def test_the_table_lists_every_route(api):
    app = api.send.app
    documented = {(route.method, route.path) for route in routes_of(app) if route.rule not in OPEN_TO_ALL}
    assert {(method, path.partition("?")[0]) for method, path, *_ in ROUTES} == documented
    assert {rule.rule for rule in app.url_map.iter_rules()} == OPEN_TO_ALL | {route.rule for route in routes_of(app)}


@pytest.mark.parametrize(("method", "path", "body", "expected"), ROUTES, ids=[f"{row[0]} {row[1]}" for row in ROUTES])
def test_those_who_are_known_get_what_is_theirs(api, method, path, body, expected):
    admin, codes = replace(api, token=ADMIN_KEY), []
    for kind in range(4):
        ada, bo, stranger = (api.sign_up() for _ in range(3))
        game = seated(ada, bo, **dealt("2C 3C 4C / 5C 6C 7C"))
        if path.startswith(TOURNAMENT):
            game["id"] = hold(ada)["id"]
        codes.append(code_of((stranger, ada, admin, acting(admin, ada))[kind], method, path, body, game))
    assert tuple(codes) == expected


def test_nobody_else_gets_in_anywhere(api, ada, bo, cy):
    admin, game = replace(api, token=ADMIN_KEY), seated(ada, bo)
    expired, revoked = with_new_token(admin, ada, expires_in=1), with_new_token(admin, bo)
    expires = time.monotonic() + 1
    ticket = ada.post(game, "ticket").ok["ticket"]
    admin.call("DELETE", f"/v1/admin/players/{bo.id}/tokens")
    suspend(admin, cy)
    eventually(lambda: time.monotonic() > expires)
    for method, path, body, _ in ROUTES:
        is_admins = path.startswith("/v1/admin")
        as_suspended = OK if path in ("/v1/players/me/results", "/v1/players/me/stats") else "suspended"
        callers = {
            "a guest": (api, OK if path in ("/v1/ladders/{name}", "/v1/games?scope=live") else NO),
            "a guest acting": (replace(api, acting_as=ada.id), NO),
            "revoked": (revoked, NO),
            "expired": (expired, NO),
            "a ticket as the token": (replace(api, token=ticket), NO),
            "nearly the key": (replace(api, token=ADMIN_KEY[:-1], acting_as=ada.id), NO),
            "suspended": (cy, "suspended"),
            "a token acting": (replace(ada, acting_as=bo.id), ADMIN),
            "the key as the suspended": (acting(admin, cy), "invalid_request" if is_admins else as_suspended),
            "the key as nobody": (
                replace(admin, acting_as="0" * 12),
                "invalid_request" if is_admins else "player_not_found",
            ),
        }
        for name, (caller, code) in callers.items():
            assert code_of(caller, method, path, body, game) == code, (name, method, path)
        with_ticket = f"{path}{'&' if '?' in path else '?'}ticket={ticket}"
        assert code_of(api, method, with_ticket, body, game) == (OK if path.endswith("/stream") else NO), path
    assert ada.read(game) == game


@pytest.mark.parametrize("visibility", ["public", "unlisted"])
def test_a_guest_may_only_watch_and_gets_just_what_a_watcher_does(service, api, ada, bo, cy, visibility):
    watched = {GAME, f"{GAME}/stream", f"{GAME}/record", f"{GAME}/replay", "/v1/games?scope=live", "/v1/ladders/{name}"}
    game = seated(ada, bo, visibility=visibility)
    for _ in ("playing", "finished"):
        for method, path, body, _ in ROUTES:
            if method != "GET" or path not in watched:
                assert code_of(api, method, path, body, game) == NO, (method, path)
            elif path.endswith("/stream") and game["status"] == "playing":
                assert code_of(api, method, path, body, game) == OK
            else:
                url = path.format(id=game["id"], name="match") + ("&" if "?" in path else "?") + "lang=tr"
                url += "&after=0" if path in (GAME, f"{GAME}/stream") else ""
                assert api.call("GET", url).text == cy.call("GET", url).text, path
        game = play_out(game, ada, bo)
    closed = service(guests=False)
    assert {code_of(closed, method, path, body, game) for method, path, body, _ in ROUTES} == {NO}


def test_without_the_setting_there_is_no_admin(service, ada):
    plain = service()
    codes = [replace(plain, token=token).call("GET", "/v1/admin/games").code for token in (ADMIN_KEY, ada.token)]
    assert codes == [NO, ADMIN]


def test_a_wrong_key_counts_against_its_address_and_the_right_one_is_never_limited(service):
    api = service(admin_key=(ADMIN_KEY, "x" * 32), signup_rate_limit=2, rate_limit=1)
    tokens = ["y" * 32] * 3 + [ADMIN_KEY, "x" * 32] * 2
    statuses = [replace(api, token=token).call("GET", "/v1/admin/games").status for token in tokens]
    assert statuses == [401, 401, 429, 200, 200, 200, 200]


def test_the_key_acting_shares_its_players_rate_limit_and_idempotency_keys(service):
    api = service(admin_key=(ADMIN_KEY,), rate_limit=2)
    ada = api.sign_up()
    as_ada = acting(replace(api, token=ADMIN_KEY), ada)
    first, repeat, third = (who.call("POST", "/v1/games", key="k") for who in (ada, as_ada, as_ada))
    assert (repeat.ok["id"], third.code) == (first.ok["id"], "rate_limited")
    assert replace(as_ada, acting_as="").call("GET", "/v1/games", scope="live").code == "player_not_found"


def test_an_acting_header_that_repeats_the_bearer_counts_as_absent(api, ada):
    assert replace(ada, acting_as=ada.token).call("GET", "/v1/players/me").ok["id"] == ada.id
    admin = replace(api, token=ADMIN_KEY, acting_as=ADMIN_KEY)
    assert [admin.call("GET", path).code for path in ("/v1/admin/games", "/v1/players/me")] == [OK, PLAYER]


@pytest.mark.parametrize(("path", "code"), [("/v1/players/me", "suspended"), ("/v1/admin/games", ADMIN)])
def test_a_refused_token_is_rate_limited_too(service, path, code):
    api = service(admin_key=(ADMIN_KEY,), rate_limit=2)
    ada = api.sign_up()
    if code == "suspended":
        suspend(replace(api, token=ADMIN_KEY), ada)
    assert [ada.call("GET", path).code for _ in range(3)] == [code, code, "rate_limited"]
