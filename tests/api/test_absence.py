"""Stand-ins and clocks."""

from datetime import datetime, timedelta
from random import Random

import pytest

from tests.support.clocks import make_overdue, sweep, time_out
from tests.support.games import dealt, move_once, play_out, seated, types

NO_HITS = dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS KD QD KH QH JS 10S JD 10D")


def between(earlier, later):
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)


def test_a_stand_in_plays_at_once_and_gives_the_seat_back(ada, bo):
    game = seated(ada, bo, **NO_HITS)
    left = ada.post(game, "leave").ok
    assert (types(left), left["host"], left["seats"][0]["stand_in"]) == ("left asked missed drew", 1, True)
    assert len(left["you"]["hand"]) == 4
    assert "take it back" in ada.post(game, "ask", rank="2").json["detail"]
    assert ada.post(game, "leave").ok["events"] == []
    back = ada.post(game, "join").ok
    assert (types(back), back["host"], back["seats"][0]["stand_in"]) == ("joined", 0, False)


def test_a_stand_in_answers_an_awaited_give(ada, bo):
    game = seated(ada, bo, **dealt("2C 3C 8C / 8D 8H KS"))
    bo.set_policy(game, "decide")
    ada.post(game, "ask", rank="8")
    assert [event.get("count") for event in bo.post(game, "leave").ok["events"]] == [None, 2]


def test_a_forfeited_seat_cannot_win_with_any_number_of_books(ada, bo):
    book_in_the_deal = "8C 8D 8H 8S AC AD AH AS 9C 9D / 2C 3C 4C 5C 6C 7C 10C JC QC KC"
    game = seated(ada, bo, **dealt(book_in_the_deal, end="stock_or_hand"))
    ada.post(game, "leave")
    end = play_out(game, bo)
    assert len(end["seats"][0]["books"]) > len(end["seats"][1]["books"])
    assert (end["result"]["winners"], end["result"]["forfeited"]) == ([1], [0])


def test_a_game_that_everybody_leaves_is_abandoned(ada, bo):
    game = seated(ada, bo, **NO_HITS)
    bo.post(game, "leave")
    assert ada.post(game, "leave").ok["result"] == {"winners": [], "reason": "abandoned", "forfeited": [0, 1]}
    assert ada.post(ada.create(bots=["easy"]), "leave").ok["result"]["winners"] == [1]


def test_the_clock_restarts_at_a_move_and_at_nothing_else(ada, bo, cy):
    game = seated(ada, bo, cy, turn_seconds=60, **dealt("2C 3C 4C / 5C 6C 7C / 8C 9C 10C"))
    cy.post(game, "leave")
    cy.post(game, "join")
    assert ada.set_policy(game, "one").ok["turn"] == game["turn"]
    moved = ada.post(game, "ask", rank="2", target=1).ok
    assert between(moved["events"][-1]["at"], moved["turn"]["deadline"]) == timedelta(seconds=60)


def test_a_deadline_makes_one_move_and_the_third_in_a_row_costs_the_seat(ada, bo, backend):
    game = seated(ada, bo, turn_seconds=60, **NO_HITS)
    assert sweep(backend) == 0
    happened = []
    for _ in range(3):
        time_out(backend, game)
        happened.append(bo.read(game, after=game["version"]))
        game = bo.post(game, "ask", rank="5").ok
    assert [types(each) for each in happened] == ["timed_out asked missed drew"] * 2 + [
        "timed_out left asked missed drew"
    ]
    assert happened[2]["events"][1]["reason"] == "timed_out"


def test_a_move_of_ones_own_clears_the_count(ada, bo, backend):
    game = seated(ada, bo, turn_seconds=60, **NO_HITS)
    for is_away in (True, True, False, True, True):
        if is_away:
            time_out(backend, game)
        else:
            ada.post(game, "ask", rank="2")
        game = bo.post(game, "ask", rank="5").ok
    assert not game["seats"][0]["stand_in"]


def test_the_last_person_timing_out_abandons_the_game(ada, backend):
    game = ada.create(bots=["easy"], turn_seconds=60, **NO_HITS)
    for _ in range(3):
        time_out(backend, game)
    assert types(ada.read(game, after=0)).endswith("timed_out left finished")


def test_a_move_that_beats_the_sweep_stands(ada, bo, backend):
    game = seated(ada, bo, turn_seconds=60, **NO_HITS)
    make_overdue(backend, game)
    moved = move_once(game, [ada, bo], Random(0))
    assert sweep(backend) == 0
    assert ada.read(game)["version"] == moved["version"]


def test_a_public_game_that_waits_an_hour_is_cancelled_and_kept_for_a_day(ada, backend, store):
    ada.create(visibility="unlisted")
    game = ada.create(visibility="public")
    (key,) = store.keys("*:deadlines")
    ((_, due),) = store.zrange(key, 0, -1, withscores=True)
    assert due == round(datetime.fromisoformat(game["created_at"]).timestamp() * 1000) + 3_600_000
    time_out(backend, game)
    game = ada.read(game, after=1)
    assert (game["status"], types(game)) == ("cancelled", "cancelled")
    assert between(game["events"][0]["at"], game["expires_at"]) == timedelta(days=1)
    assert not store.keys("*:deadlines") + store.keys("*:open")


def test_in_a_quick_match_somebody_who_never_moves_loses_the_seat_at_the_first_time_out(ada, bo, backend):
    ada.call("POST", "/v1/match")
    game = bo.call("POST", "/v1/match").ok
    time_out(backend, game)
    now = bo.read(game, after=game["version"])
    assert (types(now)[:14], now["events"][1]["reason"], now["you"]["can_claim"]) == (
        "timed_out left",
        "timed_out",
        True,
    )
    assert bo.get(bo.post(game, "leave").ok, "record").ok["format"] == 3


def test_in_a_quick_match_somebody_who_has_moved_has_three_time_outs(ada, bo, backend):
    game, rng = ada.call("POST", "/v1/match", {"rules": {"hit_again": False}}).ok, Random(0)
    bo.post(game, "join")
    move_once(game, [ada, bo], rng)
    seat_is_lost = []
    for _ in range(3):
        move_once(game, [ada, bo], rng)
        time_out(backend, game)
        seat_is_lost.append(ada.read(game)["seats"][0]["stand_in"])
    assert seat_is_lost == [False, False, True]
    assert bo.get(bo.post(game, "leave").ok, "record").ok["format"] == 1


def test_a_table_whose_guests_have_all_declined_is_cancelled_after_an_hour(ada, bo, cy, backend, store):
    game = ada.create(invited=[bo.id, cy.id])
    bo.post(game, "decline")
    assert not store.keys("*:deadlines")
    declined = cy.post(game, "decline").ok
    ((_, due),) = store.zrange(*store.keys("*:deadlines"), 0, -1, withscores=True)
    assert due == round(datetime.fromisoformat(declined["updated_at"]).timestamp() * 1000) + 3_600_000
    time_out(backend, game)
    assert ada.read(game)["status"] == "cancelled"


def test_a_table_where_a_guest_has_sat_down_waits_on_for_its_host(ada, bo, cy, store):
    game = ada.create(invited=[bo.id, cy.id], max_seats=3)
    bo.post(game, "join")
    cy.post(game, "decline")
    assert not store.keys("*:deadlines")


def test_a_game_with_a_short_life_outlasts_its_clock(service, store):
    ada = service(game_ttl_days=0.001).sign_up()
    game = ada.create(bots=["easy"], turn_seconds=86_400)
    assert between(game["turn"]["deadline"], game["expires_at"]) == timedelta(days=0.001)
    assert min(store.ttl(key) for key in store.keys("gofish:{games*")) > 86_400


@pytest.mark.parametrize("earlier_timeouts", [0, 2], ids=["keeping the seat", "losing it"])
@pytest.mark.parametrize(("policy", "count"), [("one", 1), ("all", 3)])
@pytest.mark.parametrize("seed", "abc")
def test_a_time_out_gives_what_the_player_chose_meanwhile(ada, bo, backend, earlier_timeouts, policy, count, seed):
    options = dealt("2C 3C 8C 9C KC / 2D 3D 8D 8H 8S")
    options["practice"]["seed"] = seed
    game = seated(ada, bo, turn_seconds=60, **options)
    bo.set_policy(game, "decide")
    for rank in "23"[:earlier_timeouts]:
        ada.post(game, "ask", rank=rank)
        time_out(backend, game)
    asked = ada.post(game, "ask", rank="8").ok
    bo.set_policy(game, policy)
    time_out(backend, game)
    events = ada.read(game, after=asked["version"])["events"]
    assert [event["count"] for event in events if event["type"] == "received"] == [count]


def test_a_seat_says_how_many_time_outs_would_cost_it(ada, bo, backend):
    def left(game):
        return [seat["timeouts_left"] for seat in ada.read(game)["seats"]]

    game = seated(ada, bo, turn_seconds=60, **NO_HITS)
    time_out(backend, game)
    assert left(game) == [2, 3]
    bo.post(game, "leave")
    assert left(game) == [2, None]
    assert left(ada.call("POST", "/v1/match").ok) == [1]
    assert left(ada.create(bots=["easy"])) == [None, None]
