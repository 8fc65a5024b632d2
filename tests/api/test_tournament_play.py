"""A tournament's games, and what each way of ending one is worth."""

from dataclasses import replace

import pytest
from msgspec import convert

from gofish.domain.presenters.record_format import Record
from gofish.domain.replay.checks import check_record
from gofish.services.games import own_games
from gofish.store import keys
from tests.support.admin import ADMIN_KEY, delete, every_value, finish_cleanups, suspend
from tests.support.clocks import time_out
from tests.support.tournaments import (
    SHORT,
    act,
    audit,
    game_of,
    hold,
    play_round,
    read,
    reconcile,
    standing_of,
    started,
)


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def admin(api):
    return replace(api, token=ADMIN_KEY)


def summary(player, tournament):
    standing = standing_of(player, read(player, tournament))
    return standing["status"], standing["points"], standing["games"]


def concede(loser, winner, tournament):
    game = game_of(winner, tournament)
    assert loser.post(game, "leave").ok
    assert winner.post(game, "claim").ok


def test_a_swiss_at_uneven_tables_runs_to_standings_that_its_games_bear_out(api, backend):
    players = [api.sign_up(f"P{number}") for number in range(4)]
    options = {"rounds": 2, "table_size": 3, "games": 2, "pause_seconds": 0, "bots": ["easy"], "rules": SHORT}
    tournament = started(players[0], *players, **options)
    assert [len(table["entrants"]) for table in tournament["tables"]] == [3, 2]
    assert play_round(backend, tournament, *players)["round"] == 2
    assert play_round(backend, tournament, *players)["status"] == "finished"
    games = audit(players[0], tournament)
    first, second = ([seat["name"] for seat in game["seats"]] for game in games[:2])
    assert (len(games), second) == (8, first[1:] + first[:1])


def test_bots_play_each_other_and_their_records_verify(ada, backend, store):
    options = {"format": "round_robin", "games": 2, "pause_seconds": 0, "bots": ["easy", "medium"], "rules": SHORT}
    tournament = started(ada, ada, **options)
    assert tournament["rounds"] == 3
    while tournament["status"] == "playing":
        tournament = play_round(backend, tournament, ada)
    assert [each["games"] for each in tournament["standings"]] == [4, 4, 4]
    assert sum(each["points"] for each in tournament["standings"]) == 6
    for game in audit(ada, tournament):
        record = ada.get(game, "record").ok
        check_record(convert(record, Record))
        assert record["format"] == (4 if game["seats"][0]["bot"] else 1)
    assert sum(store.xlen(partition.finishes) for partition in keys.PARTITIONS) == 4


def test_its_games_are_ordinary_ones_without_hints_or_a_rematch(ada, bo, cy):
    tournament = hold(ada, ada)
    assert act(bo, tournament, "join", give_policy="one").ok["you"]["give_policy"] == "one"
    act(ada, tournament, "start")
    game = game_of(bo, tournament)
    expected = {"visibility": "unlisted", "hints": False, "organizer": "tournament", "turn_seconds": 30, "ladder": None}
    assert {name: game[name] for name in expected} == expected
    assert (game["tournament_id"], game["you"]["give_policy"]) == (tournament["id"], "one")
    assert [each["id"] for each in bo.games()["games"]] == [cy.read(game)["id"]]
    assert cy.create()["tournament_id"] is None
    concede(ada, bo, tournament)
    assert bo.post(game, "rematch").code == "game_over"
    assert read(bo, tournament)["you"]["game_id"] is None  # although the game has not been counted yet


def test_games_are_dealt_to_a_player_at_both_limits(service, monkeypatch):
    monkeypatch.setattr(own_games, "MAX_UNFINISHED", 1)
    ada = service(game_limit=1).sign_up()
    ada.create()
    assert ada.call("POST", "/v1/games").code == "too_many_games"
    assert game_of(ada, started(ada, ada, bots=["easy"]))["status"] == "playing"
    assert len(ada.games()["games"]) == 2


def test_a_no_show_costs_one_clock_and_is_withdrawn_until_they_come_back(ada, bo, backend):
    tournament = started(ada, ada, bo, games=3)
    game = game_of(ada, tournament)
    absent, present = (ada, bo) if game["you"]["seat"] == game["turn"]["seat"] else (bo, ada)
    time_out(backend, game)
    assert present.post(game, "claim").ok
    reconcile(backend)
    assert [summary(each, tournament) for each in (absent, present)] == [("withdrawn", 0, 0), ("active", 3, 1)]
    assert standing_of(present, read(ada, tournament))["opponents_points"] == 9
    assert read(ada, tournament)["next_round_at"]
    assert act(ada, tournament, "start").code == "too_few_players"
    act(absent, tournament, "join")
    assert act(ada, tournament, "start").ok["round"] == 2


def test_coming_back_at_once_is_not_undone_by_the_count_of_the_forfeit(ada, bo, backend):
    tournament = started(ada, ada, bo, games=2)
    concede(ada, bo, tournament)
    act(ada, tournament, "join")
    reconcile(backend)
    assert summary(ada, tournament) == ("active", 0, 0)
    assert game_of(ada, tournament)["status"] == "playing"


def test_whoever_leaves_first_loses_and_a_seat_is_taken_back_twice(ada, bo, backend):
    tournament = started(ada, ada, bo, rounds=1)
    game = game_of(ada, tournament)
    stays, goes = (ada, bo) if game["you"]["seat"] == game["turn"]["seat"] else (bo, ada)
    stays.post(game, "ask", rank=stays.read(game)["you"]["can"]["ask"]["ranks"][0])
    assert [(goes.post(game, "leave").code, goes.post(game, "join").code) for _ in range(3)] == [
        *((None, None), (None, None), (None, "not_invited"))
    ]
    assert stays.post(game, "leave").ok["result"]["reason"] == "claimed"
    reconcile(backend)
    assert [summary(each, tournament) for each in (stays, goes)] == [("active", 1, 1), ("withdrawn", 0, 0)]


def test_a_leavers_game_counts_and_then_too_few_are_left(ada, bo, backend):
    tournament = started(ada, ada, bo, pause_seconds=0, rules=SHORT)
    assert act(bo, tournament, "leave").ok["you"]["game_id"] == tournament["you"]["game_id"]
    tournament = play_round(backend, tournament, ada, bo)
    assert (tournament["status"], tournament["round"], standing_of(bo, tournament)["games"]) == ("finished", 1, 1)


def test_removal_empties_the_seat_and_ranks_last(ada, bo, backend):
    tournament = started(ada, ada, bo)
    concede(ada, bo, tournament)
    act(ada, tournament, "join")
    game = {"id": act(ada, tournament, "start").ok["you"]["game_id"]}
    standings = act(ada, tournament, "remove", entrant=1).ok["standings"]
    assert [(each["rank"], each["name"], each["points"]) for each in standings] == [(1, "Ada", 0), (2, "Bo", 1)]
    assert ada.read(game)["you"]["can_claim"]
    assert [bo.post(game, "join").code, act(bo, tournament, "join").code] == ["not_invited"] * 2
    assert read(bo, tournament, wait=60, until="game")["you"]["game_id"] is None


def test_ending_counts_the_games_that_have_finished_and_no_others(ada, bo, backend):
    counted, running = started(ada, ada, bo), started(ada, ada, bo)
    concede(bo, ada, counted)
    counted, ended = act(ada, counted, "end").ok, act(ada, running, "end").ok
    assert standing_of(ada, counted)["points"] == 1
    assert [each["tables"][0]["is_done"] for each in (counted, ended)] == [True, False]
    concede(bo, ada, running)
    reconcile(backend)
    assert act(ada, running, "end").ok == ended | {"you": ended["you"] | {"game_id": None}}


def test_a_game_that_the_admin_ends_or_that_has_gone_gives_nothing(ada, bo, admin, backend, store):
    tournament = started(ada, ada, bo, games=3)
    assert admin.call("POST", f"/v1/admin/games/{tournament['you']['game_id']}/end").ok
    reconcile(backend)
    store.delete(*keys.of_game(game_of(ada, tournament)["id"]))
    assert read(ada, tournament)["you"]["game_id"] is None
    backend.services.reconciler.reconcile(tournament["id"])
    assert [summary(each, tournament) for each in (ada, bo)] == [("active", 0, 0)] * 2
    assert read(ada, tournament)["tables"][0]["game_ids"][2] == game_of(ada, tournament)["id"]


def test_the_admins_ladder_rates_its_games(ada, bo, admin, backend):
    tournament = started(admin, ada, bo, ladder="Club")
    assert game_of(ada, tournament)["ladder"] == tournament["ladder"] == "club"


def test_a_deleted_or_suspended_player_is_withdrawn_and_a_deleted_one_leaves_no_trace(
    api, bo, cy, admin, backend, store
):
    gone = api.sign_up("Zebulon")
    waiting, tournament = hold(gone, gone, bo), started(gone, gone, bo, cy, table_size=3)
    suspend(admin, cy)
    delete(admin, gone)
    assert [(each["name"], each["is_deleted"], each["status"]) for each in read(bo, tournament)["standings"]] == [
        *(("Deleted player", True, "withdrawn"), ("Bo", False, "active"), ("Cy", False, "withdrawn"))
    ]
    assert [each["name"] for each in read(bo, waiting)["standings"]] == ["Bo"]
    finish_cleanups(backend)
    assert bo.post(game_of(bo, tournament), "claim").ok
    reconcile(backend)
    assert summary(bo, tournament) == ("active", 1, 1)
    assert b"Zebulon" not in every_value(store)
    assert list(store.scan_iter(f"*{gone.id}*")) == []
