"""Which games are rated, and who is shown on a ladder."""

from dataclasses import replace

import pytest

from gofish.domain.ratings import Rating
from gofish.domain.table.finish import FinalSeat, Finish
from gofish.services.results import ladders
from gofish.store import keys
from tests.support.admin import ADMIN_KEY, acting, delete, finish_cleanups, organize, suspend
from tests.support.games import play_out, seated
from tests.support.results import ladder_of, rated_win, record_all, results_of, standings_on, stats_of, won_by


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def ranked(standings):
    return [(each["rank"], each["name"], each["rating"]) for each in standings]


def test_a_quick_match_is_rated_and_its_rematch_is_not(ada, bo, cy, backend):
    ada.call("POST", "/v1/match")
    game = won_by(bo, bo.call("POST", "/v1/match").ok, ada)
    assert ada.post(game, "rematch").ok["ladder"] is None
    won_by(ada, bo.post(game, "rematch").ok, bo)
    record_all(backend)
    first = {"ladder": "match", "rank": 1, "player_id": bo.id, "name": "Bo", "rating": 1520, "games": 1}
    first |= {"won": 1, "tied": 0, "lost": 0, "provisional": True}
    page = ladder_of(bo, "Match")
    assert (page["ladder"], page["size"], page["standings"][0], page["you"]) == ("match", 2, first, first)
    assert ladder_of(cy, "match") == page | {"you": None}
    assert stats_of(bo)["ladders"] == [first]
    rated = results_of(ada)[1]
    assert [(seat["rating_before"], seat["rating_after"]) for seat in rated["seats"]] == [(1500, 1480), (1500, 1520)]


@pytest.mark.parametrize(
    ("body", "ladder"),
    [
        ({"turn_seconds": 120, "rules": {"hand_size": 7, "giving": "choice"}}, "match"),
        ({"max_seats": 5, "rules": {"hand_size": 5}}, "match"),
        ({"turn_seconds": 119}, None),
        ({"turn_seconds": 0}, None),
        ({"rules": {"lucky_draw": True}}, None),
    ],
)
def test_only_the_default_rules_and_clock_are_on_match(ada, body, ladder):
    assert ada.call("POST", "/v1/match", body).ok["ladder"] == ladder


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        *(({"ladder": name}, "/ladder") for name in ("MATCH", "", "-a", "a b", "ş", "a" * 41, True)),
        ({"ladder": "club", "hints": True}, "/hints"),
        ({"ladder": "club", "practice": {"seed": "x"}}, "/practice"),
    ],
)
def test_a_game_that_cannot_be_rated_is_refused(admin, ada, options, pointer):
    assert [error["pointer"] for error in organize(admin, ada, **options).json["errors"]] == [pointer]


def test_a_game_with_no_winner_is_not_rated(admin, ada, bo, backend):
    game = organize(admin, ada, bo, ladder="Club").ok
    assert (game["ladder"], game["hints"]) == ("club", False)
    ada.post(game, "leave")
    assert bo.post(game, "leave").ok["result"]["winners"] == []
    record_all(backend)
    assert [(each["ladder"], each["outcome"]) for each in results_of(ada)] == [(None, "lost")]
    assert ladder_of(admin)["size"] == 0


def test_a_bot_is_rated_against_but_never_listed(admin, ada, backend):
    game = play_out(organize(admin, ada, bots=["hard"], ladder="club").ok, ada)
    record_all(backend)
    after = {(0,): 1533, (0, 1): 1513, (1,): 1493}[tuple(game["result"]["winners"])]
    assert ranked(standings_on(ada)) == [(1, "Ada", after)]
    assert results_of(ada)[0]["seats"][1]["rating_after"] == 1760


def test_the_admins_ladder_is_empty_to_outsiders(admin, ada, bo, cy, backend):
    rated_win(admin, ada, bo)
    record_all(backend)
    assert ladder_of(admin) == ladder_of(bo) | {"you": None}
    assert ladder_of(acting(admin, bo))["you"]["rank"] == 2
    empty = {"ladder": "club", "size": 0, "standings": [], "you": None, "next_cursor": None}
    assert ladder_of(cy) == ladder_of(acting(admin, cy)) == empty
    assert ladder_of(admin, "none") == empty | {"ladder": "none"}
    assert admin.call("GET", "/v1/ladders/no%20good").json["errors"][0]["pointer"] == "/name"


def test_pages_neither_skip_nor_repeat_among_equal_ratings(api, admin, backend):
    pairs = [(api.sign_up(), api.sign_up()) for _ in range(4)]
    for pair in pairs:
        rated_win(admin, *pair)
    record_all(backend)
    whole = standings_on(admin)
    assert [(each["rank"], each["rating"]) for each in whole] == [(1, 1520)] * 4 + [(5, 1480)] * 4
    assert standings_on(admin, limit=3) == whole
    assert ladder_of(admin, limit=8)["next_cursor"] is None
    assert ladder_of(pairs[0][1], limit=1)["you"] in whole[4:]


def test_a_suspended_player_is_off_until_it_is_lifted_and_a_deleted_one_for_good(admin, ada, bo, cy, backend, store):
    rated_win(admin, ada, bo)
    rated_win(admin, cy, bo, ladder="other")
    record_all(backend)
    suspend(admin, ada)
    assert ranked([stats_of(bo)["ladders"][0]]) == [(1, "Bo", 1480)]
    suspend(admin, ada, False)
    assert ranked([stats_of(bo)["ladders"][0]]) == [(2, "Bo", 1480)]
    bo.call("DELETE", "/v1/players/me")
    assert ranked(standings_on(admin)) == [(1, "Ada", 1520)]
    finish_cleanups(backend)
    assert [store.hkeys(keys.of_ladder(name)[0]) for name in ("club", "other")] == [[ada.id.encode()], [cy.id.encode()]]


def test_a_suspended_players_last_game_counts_and_leaves_them_hidden(admin, ada, bo, backend):
    rated_win(admin, ada, bo)
    record_all(backend)
    game = organize(admin, ada, bo, ladder="club").ok
    suspend(admin, ada)
    won_by(bo, game)
    record_all(backend)
    assert ladder_of(admin, limit=1)["size"] == 1
    suspend(admin, ada, False)
    assert ranked(standings_on(admin)) == [(1, "Bo", 1502), (2, "Ada", 1498)]


def test_a_player_who_is_hidden_by_mistake_is_shown_again_when_they_look(admin, ada, bo, backend):
    rated_win(admin, ada, bo)
    record_all(backend)
    backend.store.ladders.set_visibility(["club"], {ada.id: "hidden"})
    assert ladder_of(ada)["you"]["rank"] == 1


@pytest.mark.parametrize("rounds", [1, 10])
def test_a_page_hides_the_expired_players_that_it_meets(api, admin, ada, backend, store, monkeypatch, rounds):
    monkeypatch.setattr(ladders, "_MAX_ROUNDS", rounds)
    for winner in [api.sign_up() for _ in range(5)]:
        rated_win(admin, winner, ada)
        record_all(backend)
        store.delete(*keys.of_player(winner.id))
    assert [(each["rank"], each["name"]) for each in standings_on(admin, limit=1)] == [(1, "Ada")]
    assert ladder_of(admin)["size"] == 1


def test_a_players_own_game_is_never_rated(ada, bo, backend):
    game = won_by(ada, seated(ada, bo, visibility="public"), bo)
    record_all(backend)
    assert (game["ladder"], stats_of(ada)["ladders"], ladder_of(ada, "match")["size"]) == (None, [], 0)


def test_rank_goes_by_the_rounded_rating(api, admin, backend):
    points = [1502.6, 1502.5, 1502.2, 1501.5, 1501.49, 1500.5]
    for number, each in enumerate(points):
        player = api.sign_up()
        finish = Finish("0" * 12, number, "claimed", "club", (0,), (FinalSeat(player.id, None, None, 0, False),))
        backend.store.ladders.rate_once("club", finish, lambda _, p=player, e=each: ({p.id: Rating(e)}, ()))
    expected = [(1, 1503), (2, 1502), (2, 1502), (2, 1502), (5, 1501), (6, 1500)]
    assert [(each["rank"], each["rating"]) for each in standings_on(admin, limit=1)] == expected


@pytest.mark.parametrize("remove", [suspend, delete])
def test_a_player_who_is_removed_in_mid_game_is_rated_against_as_they_were(admin, ada, bo, cy, backend, store, remove):
    rated_win(admin, ada, cy)
    record_all(backend)
    game = organize(admin, ada, bo, ladder="club").ok
    remove(admin, ada)
    finish_cleanups(backend, within=60_000)
    won_by(bo, game)
    record_all(backend)
    assert [(seat["rating_before"], seat["rating_after"]) for seat in results_of(bo)[0]["seats"]] == [
        (1520, 1499),
        (1500, 1521),
    ]
    assert ranked(standings_on(admin)) == [(1, "Bo", 1521), (2, "Cy", 1480)]
    finish_cleanups(backend)
    assert store.hexists(keys.of_ladder("club")[0], ada.id) == (remove is suspend)
