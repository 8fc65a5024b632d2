"""A result counts exactly once, whatever happens before each of the recorder's round trips."""

from functools import partial

import pytest

from gofish.store import keys
from tests.support.admin import ADMIN_KEY, delete, finish_cleanups, suspend
from tests.support.results import check_against_games, rated_win, record_all, results_of
from tests.support.waiting import at_once


@pytest.fixture
def api(service):
    return service(admin_key=(ADMIN_KEY,), signup_rate_limit=0, rate_limit=0)


def shown_on_club(store):
    """Read from Redis itself, since a page of the ladder would tidy it first."""
    return {key[-12:].decode() for key in store.zrange(keys.of_ladder("club")[1], 0, -1)}


@pytest.mark.parametrize("interruption", ["killed", "another worker", "another game"])
def test_each_finish_counts_once(api, admin, backend, each_step, interruption):
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        games = [rated_win(admin, ada, bo)]

        def another_game(ada=ada, bo=bo, games=games):
            games.append(rated_win(admin, bo, ada))
            record_all(backend)

        rivals = {"another worker": partial(record_all, backend), "another game": another_game}
        run(partial(record_all, backend), rivals.get(interruption))
        record_all(backend)
        assert backend.services.recorder.scan() == []
        check_against_games(admin, [ada, bo], games)


@pytest.mark.parametrize("remove", [suspend, delete])
@pytest.mark.parametrize("order", ["inside the recording", "the recording inside it", "before, and it is killed"])
def test_a_removal_that_races_a_finish_leaves_the_player_off(api, admin, backend, store, each_step, remove, order):
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        games = [rated_win(admin, ada, bo)]
        recording, removal = partial(record_all, backend), partial(remove, admin, bo)
        if order == "before, and it is killed":
            removal()
            run(recording)
        else:
            run(*((recording, removal) if order == "inside the recording" else (removal, recording)))
        if bo.call("GET", "/v1/players/me").status == 200:
            continue
        recording()
        assert shown_on_club(store) == {ada.id}
        finish_cleanups(backend)
        check_against_games(admin, [ada], games)
        if remove is delete:
            assert not store.keys(f"*{bo.id}*") and not store.hexists(keys.of_ladder("club")[0], bo.id)
        else:
            suspend(admin, bo, False)
            check_against_games(admin, [ada, bo], games)


def test_a_suspension_that_is_lifted_during_the_recording_leaves_the_player_on(api, admin, backend, store, each_step):
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        rated_win(admin, ada, bo)
        suspend(admin, bo)
        run(partial(record_all, backend), partial(suspend, admin, bo, False))
        is_lifted = bo.call("GET", "/v1/players/me").status == 200
        assert shown_on_club(store) == ({ada.id, bo.id} if is_lifted else {ada.id})


@pytest.mark.parametrize("change", ["suspend", "lift", "delete"])
def test_a_change_that_is_killed_reaches_the_ladder_by_the_job(api, admin, backend, store, each_step, change):
    for run in each_step:
        ada, bo = api.sign_up(), api.sign_up()
        rated_win(admin, ada, bo)
        record_all(backend)
        if change == "lift":
            suspend(admin, bo)
            finish_cleanups(backend)
        run(partial(delete, admin, bo) if change == "delete" else partial(suspend, admin, bo, change == "suspend"))
        finish_cleanups(backend)
        assert (bo.id in shown_on_club(store)) == (bo.call("GET", "/v1/players/me").status == 200)


def test_workers_that_race_through_many_games_of_the_same_players_agree(service, admin, ada, bo, cy):
    games = [rated_win(admin, *order) for order in [(ada, bo), (bo, cy), (cy, ada, bo)] * 10]
    at_once(partial(record_all, service().send.backend) for _ in range(3))
    check_against_games(admin, [ada, bo, cy], games)
    assert len(results_of(bo)) == 30
