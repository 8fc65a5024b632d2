"""A tournament's games are dealt once and counted once, whichever step is interrupted, and damage stays local."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import pytest

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store import tournaments as tournament_store
from tests.services.test_empty_shard import emptied
from tests.support.admin import ADMIN_KEY, delete, every_value, finish_cleanups
from tests.support.tournaments import act, game_of, get, hold, read, reconcile, standing_of, started


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


@pytest.fixture
def recover(backend, monkeypatch):
    """Carry on as another worker would, which knows only what is queued in Redis."""
    monkeypatch.setattr(tournament_store, "LOOK_MILLIS", 0)

    def recover():
        for tournament_id in backend.store.tournaments.lease(10)[0]:
            backend.services.reconciler.reconcile(tournament_id)

    return recover


def stored_games(store):
    return sorted(key.decode().split(":")[2] for key in store.scan_iter("gofish:{games*:state"))


def test_a_start_that_is_killed_at_any_step_deals_its_game_once(api, store, each_step, recover):
    for run in each_step:
        ada = api.sign_up()
        tournament = hold(ada, ada, bots=["easy"])
        run(partial(act, ada, tournament, "start", key="k"))
        recover()
        seen = read(ada, tournament)
        assert stored_games(store) == ([seen["you"]["game_id"]] if seen["round"] else [])
        assert act(ada, tournament, "start", key="k").ok["tables"][0]["game_ids"] == stored_games(store)


@pytest.mark.parametrize("by", ["a kill", "another worker"])
def test_a_finish_is_counted_once_and_the_next_round_dealt_once(api, service, backend, store, each_step, recover, by):
    other_worker = service().send.backend.services.reconciler
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        tournament = started(ada, ada, bo, pause_seconds=0)
        act(api.sign_up(), tournament, "join")
        first = {"id": tournament["you"]["game_id"]}
        assert bo.post(first, "leave").ok and ada.post(first, "claim").ok
        interruption = partial(other_worker.reconcile, tournament["id"]) if by == "another worker" else None
        run(partial(backend.services.reconciler.reconcile, tournament["id"]), interruption)
        recover()
        seen = read(ada, tournament)
        assert (seen["round"], standing_of(ada, seen)["points"], standing_of(ada, seen)["games"]) == (2, 1, 1)
        assert stored_games(store) == sorted([first["id"], seen["you"]["game_id"]])


def test_a_join_at_another_worker_is_not_lost_at_any_step_of_a_start(api, service, each_step):
    other_worker = service(signup_rate_limit=0)
    for run in each_step:
        ada, late = api.sign_up(), other_worker.sign_up()
        tournament, replies = hold(ada, ada, bots=["easy"]), []
        join = partial(act, late, tournament, "join")
        run(partial(act, ada, tournament, "start"), lambda join=join, replies=replies: replies.append(join().ok))
        seen = read(ada, tournament)
        assert (seen["round"], len(seen["standings"])) == (1, 2 + len(replies))


def test_a_removal_that_is_killed_at_any_step_empties_the_seat_or_does_nothing(api, each_step, recover):
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        tournament = started(ada, ada, bo)
        run(partial(act, ada, tournament, "remove", entrant=1))
        recover()
        is_removed = read(bo, tournament)["you"]["status"] == "removed"
        assert bo.read({"id": tournament["you"]["game_id"]})["is_removed"] == is_removed


def test_a_player_who_is_deleted_at_any_step_of_a_start_leaves_no_name_or_seat(
    api, service, backend, store, each_step, recover
):
    admin = replace(service(admin_key=(ADMIN_KEY,)), token=ADMIN_KEY)  # at another worker
    for run in each_step:
        ada, gone = api.sign_up(), api.sign_up("Zebulon")
        tournament = hold(ada, ada, gone, bots=["easy"], table_size=3)
        run(partial(act, ada, tournament, "start"), partial(delete, admin, gone))
        delete(admin, gone)
        recover()
        finish_cleanups(backend)
        assert all(seat["stand_in"] for seat in game_of(ada, tournament)["seats"] if seat["player_id"] == gone.id)
        assert b"Zebulon" not in every_value(store)


def test_only_a_tournament_that_is_playing_is_queued_and_never_expires(ada, bo, backend, store):
    tournament = hold(ada, ada, bo)
    act(ada, tournament, "join", key="k")
    names = keys.of_tournament(tournament["id"])
    assert all(store.pttl(key) > 0 for key in store.scan_iter("*tournaments*"))
    act(ada, tournament, "start")
    assert ([store.pttl(name) for name in names], store.zcard(keys.TOURNAMENTS_DUE)) == ([-1, -1], 1)
    act(ada, tournament, "end")
    reconcile(backend)
    assert all(store.pttl(key) > 0 for key in store.scan_iter("*tournaments*"))
    assert len({store.pexpiretime(name) for name in names}) == 1


def test_a_tournament_in_a_pause_comes_due_when_the_pause_ends(ada, bo, backend, store):
    tournament = started(ada, ada, bo, pause_seconds=60)
    bo.post({"id": tournament["you"]["game_id"]}, "leave")
    ada.post({"id": tournament["you"]["game_id"]}, "claim")
    reconcile(backend)
    store.zadd(keys.TOURNAMENTS_DUE, {tournament["id"]: 2**50})  # as a lease that outlasts the pause would
    backend.services.reconciler.reconcile(tournament["id"])
    ends = datetime.fromisoformat(read(ada, tournament)["next_round_at"])
    assert store.zscore(keys.TOURNAMENTS_DUE, tournament["id"]) == round(ends.timestamp() * 1000)


def test_a_damaged_tournament_costs_only_itself(ada, bo, admin, backend, store):
    sound, damaged = started(ada, ada, bo), started(ada, ada, bo)
    name = keys.of_tournament(damaged["id"])[0]
    store.setrange(name, 20, b"\xff\xff")
    before = store.get(name)
    assert [get(ada, damaged).code, act(ada, damaged, "end").code] == ["unreadable"] * 2
    with pytest.raises(ServiceError):
        backend.services.reconciler.reconcile(damaged["id"])
    assert [each["id"] for each in bo.call("GET", "/v1/tournaments").ok["tournaments"]] == [sound["id"]]
    assert delete(admin, bo).status == 204
    assert standing_of(bo, read(ada, sound))["status"] == "withdrawn"
    assert (store.get(name), backend.services.reconciler.nudged()) == (before, [sound["id"]])


def test_a_damaged_game_holds_up_its_table_until_the_admin_ends_it(ada, bo, admin, backend, store):
    tournament = started(ada, ada, bo, rounds=1)
    game_id = tournament["you"]["game_id"]
    store.set(keys.of_game(game_id)[0], "damaged")
    backend.services.reconciler.reconcile(tournament["id"])
    assert read(ada, tournament)["status"] == "playing"
    assert admin.call("POST", f"/v1/admin/games/{game_id}/end").ok
    backend.services.reconciler.reconcile(tournament["id"])
    assert read(ada, tournament)["status"] == "finished"


def test_a_list_drops_a_missing_tournament_only_once_it_has_surely_expired(ada, store):
    tournament, name = hold(ada), keys.of_tournament_list(ada.id)
    store.zadd(name, {keys.sort_key(1, "0" * 12): 0})  # one that was opened long ago
    with emptied(store, "*{tournaments}*"):
        assert ada.call("GET", "/v1/tournaments").ok["tournaments"] == []
    assert store.zcard(name) == 2
    store.set(keys.TOURNAMENTS_SINCE, 0)
    assert [each["id"] for each in ada.call("GET", "/v1/tournaments").ok["tournaments"]] == [tournament["id"]]
    assert store.zcard(name) == 1
