"""The lists of games that wait for the caller: `scope=turn` and `scope=invited`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from gofish.store import keys
from tests.api.test_lists import ids, pages
from tests.support.admin import ADMIN_KEY, finish_cleanups, organize, suspend
from tests.support.clocks import time_out
from tests.support.games import dealt, play_out, seated
from tests.support.waiting import eventually

A_MISS = dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS")


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def listed(player, scope):
    return ids(player.games(scope=scope, limit=100)["games"])


@contextmanager
def held(player, scope, backend):
    """A list that is being held. Its result must come long before its time is up."""
    with ThreadPoolExecutor(1) as pool:
        before = backend.services.waiters._count
        reply = pool.submit(player.call, "GET", "/v1/games", scope=scope, wait=60)
        eventually(lambda: backend.services.waiters._count > before)
        yield lambda: reply.result(30)


def test_turn_lists_the_games_in_which_the_caller_must_move(ada, bo):
    hers, his, _waiting, left = seated(ada, bo, **A_MISS), seated(ada, bo, **A_MISS), ada.create(), seated(ada, bo)
    ada.post(his, "ask", rank="2")
    ada.post(left, "leave")
    bo.post(left, "leave")
    for _ in range(25):
        ada.post(ada.create(bots=["easy"]), "leave")
    assert [listed(ada, "turn"), listed(bo, "turn")] == [ids([hers]), ids([his])]
    assert ada.games(scope="turn")["games"] == [ada.read(hers)]


def test_a_give_that_is_awaited_is_the_givers_turn(ada, bo):
    game = seated(ada, bo, **dealt("2C 3C 8C / 8D 8H KS"))
    bo.set_policy(game, "decide")
    ada.post(game, "ask", rank="8")
    assert [listed(ada, "turn"), listed(bo, "turn")] == [[], ids([game])]


def test_both_lists_have_pages(ada, bo):
    turns = [ada.create(bots=["easy"], **A_MISS) for _ in range(5)][::-1]
    invitations = [bo.create(invited=[ada.id]) for _ in range(5)][::-1]
    for scope, games in (("turn", turns), ("invited", invitations)):
        assert [ids(page) for page in pages(ada, scope=scope, limit=3)] == [ids(games[:3]), ids(games[3:])]


def test_an_invitation_lasts_until_it_is_answered_or_the_table_closes(ada, bo, cy, store):
    endings = [(bo, "join"), (bo, "decline"), (ada, "leave"), (ada, "start")]
    games = [ada.create(invited=[bo.id, cy.id], max_seats=4, bots=["easy"]) for _ in endings]
    assert (listed(bo, "invited"), listed(ada, "invited")) == (ids(games[::-1]), [])
    for game, (who, action) in zip(games, endings, strict=True):
        assert who.post(game, action).ok
    bo.post(games[0], "leave")
    assert (listed(bo, "invited"), listed(cy, "invited")) == ([], ids(games[1::-1]))
    assert not store.exists(keys.of_invitations(bo.id))


def test_a_rematch_and_the_admins_table_invite_too(admin, ada, bo, cy):
    rematch = ada.post(play_out(seated(ada, bo), ada, bo), "rematch").ok
    organized = organize(admin, cy, invited=[bo.id]).ok
    assert listed(bo, "invited") == ids([organized, rematch])


def test_one_player_cannot_crowd_out_anothers_invitation(ada, bo, cy, store):
    friends = cy.create(invited=[bo.id])
    many = [ada.create(invited=[bo.id]) for _ in range(12)]
    assert store.zcard(keys.of_invitations(bo.id)) <= 7
    assert listed(bo, "invited") == ids([*many[:-6:-1], friends])


def test_answered_invitations_make_way_before_one_that_stands(ada, bo):
    standing = ada.create(invited=[bo.id])
    for _ in range(8):
        bo.post(ada.create(invited=[bo.id]), "join")
    assert listed(bo, "invited") == ids([standing])


def test_the_newest_hundred_invitations_are_kept(api, admin, bo, store):
    hosts = [api.sign_up() for _ in range(2)]
    games = [organize(admin, hosts[number % 2], invited=[bo.id]).ok for number in range(104)]
    assert store.zcard(keys.of_invitations(bo.id)) <= 101
    assert bo.games(scope="invited", limit=100) == {
        "games": [bo.read(game) for game in games[:3:-1]],
        "next_cursor": None,
    }


def test_invitations_go_with_their_player(ada, bo, backend, store):
    ada.create(invited=[bo.id])
    bo.call("DELETE", "/v1/players/me")
    finish_cleanups(backend)
    assert not store.keys(f"*{bo.id}*")


@pytest.mark.parametrize("cause", ["a move", "a clock", "a stand-in", "a deal"])
def test_a_held_turn_list_is_answered_when_the_turn_comes(ada, bo, cy, backend, cause):
    game = bo.create(**A_MISS) if cause == "a deal" else seated(ada, bo, turn_seconds=60, **A_MISS)
    with held(bo, "turn", backend) as first, held(bo, "turn", backend) as second:
        seated(cy, bo, **A_MISS)  # A change that is not his turn.
        {
            "a move": lambda: ada.post(game, "ask", rank="2"),
            "a clock": lambda: time_out(backend, game),
            "a stand-in": lambda: ada.post(game, "leave"),
            "a deal": lambda: ada.post(game, "join"),
        }[cause]()
        assert ids(first().ok["games"]) == ids(second().ok["games"]) == ids([game])
    assert not backend.services.held_reads._wakeups._waiters


def test_a_held_list_of_invitations_is_answered_by_one(ada, bo, backend):
    with held(bo, "invited", backend) as reply:
        game = ada.create(invited=[bo.id])
        assert ids(reply().ok["games"]) == ids([game])


def test_a_list_that_stays_empty_is_an_ordinary_answer(ada, backend):
    empty = {"games": [], "next_cursor": None}
    assert ada.games(scope="turn", wait=0.05) == empty
    with held(ada, "invited", backend) as reply:
        backend.services.waiters.close()
        assert reply().ok == empty


@pytest.mark.parametrize(("how", "code"), [("revoked", "unauthenticated"), ("suspended", "suspended")])
def test_a_token_that_dies_while_it_waits_is_shown_nothing(admin, ada, bo, backend, how, code):
    with held(bo, "invited", backend) as reply:
        suspend(admin, bo) if how == "suspended" else admin.call("DELETE", f"/v1/admin/players/{bo.id}/tokens")
        ada.create(invited=[bo.id])
        assert reply().code == code


def test_what_does_not_go_together_is_refused(admin, ada):
    for query in ({"wait": 1}, {"scope": "open", "wait": 1}, {"scope": "turn", "status": "playing"}):
        assert ada.call("GET", "/v1/games", **query).code == "invalid_request"
    assert admin.call("GET", "/v1/games", scope="turn").code == "player_required"


def test_the_host_who_waits_for_their_turn_is_woken_when_the_last_guest_declines(ada, bo, cy, backend):
    game = ada.create(invited=[bo.id, cy.id], max_seats=3)
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(ada.read, game, wait=60, until="turn")
        eventually(lambda: backend.services.waiters._count)
        bo.post(game, "decline")
        cy.post(game, "decline")
        assert reply.result(30)["invited"] == [ada.id]


def test_a_seated_guest_who_waits_for_their_turn_is_not_woken_by_a_refusal(ada, bo, cy, backend):
    game = ada.create(invited=[bo.id, cy.id], max_seats=3)
    bo.post(game, "join")
    cy.post(game, "decline")
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(bo.read, game, wait=60, until="turn", after=0)
        eventually(lambda: backend.services.waiters._count)
        ada.post(game, "leave")
        bo.post(game, "leave")
        assert reply.result(30)["version"] > game["version"] + 2
