"""Our outage is not the player's time."""

from datetime import datetime

import pytest

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.deadlines import Uptime
from tests.support.clocks import make_overdue
from tests.support.games import seated, types


def deadline_of(game):
    return round(datetime.fromisoformat(game["turn"]["deadline"]).timestamp() * 1000)


@pytest.mark.parametrize(("turn_seconds", "grace"), [(20, 20_000), (120, 30_000)])
@pytest.mark.parametrize("overdue", [5000, -5000], ids=["passed", "near"])
def test_after_an_outage_a_player_has_a_turn_or_30_seconds(ada, bo, backend, store, turn_seconds, grace, overdue):
    game = seated(ada, bo, turn_seconds=turn_seconds)
    make_overdue(backend, game, overdue)
    store.hset(keys.UPTIME, mapping={"since": 1, "until": 2})
    backend.clock_job.step()
    now = ada.read(game)
    assert (now["version"], deadline_of(now)) == (game["version"], int(store.hget(keys.UPTIME, "since")) + grace)


def test_a_clock_with_time_enough_is_left_alone(ada, bo, backend):
    game = seated(ada, bo, turn_seconds=120)
    backend.clock_job.step()
    assert ada.read(game) == game


def test_without_an_outage_nobody_gets_more_time(ada, bo, backend, store):
    game = seated(ada, bo, turn_seconds=20)
    make_overdue(backend, game)
    store.hset(keys.UPTIME, mapping={"since": 1, "until": 2**50})
    backend.clock_job.step()
    assert types(ada.read(game, after=game["version"])).startswith("timed_out")


@pytest.mark.parametrize(("setting", "value"), [("maxmemory", 1), ("min-replicas-to-write", 2)])
def test_no_clock_fires_during_a_refusal_however_short_nor_right_after_it(ada, bo, backend, store, setting, value):
    game = seated(ada, bo, turn_seconds=20)
    backend.clock_job.step()
    make_overdue(backend, game)
    store.hset(keys.UPTIME, mapping={"since": 1, "until": 2**50})  # No heartbeat will seem to have been missed.
    store.config_set(setting, value)
    try:
        with pytest.raises(ServiceError):
            backend.clock_job.step()
    finally:
        store.config_set(setting, 0)
    backend.clock_job.step()
    now, since = ada.read(game), int(store.hget(keys.UPTIME, "since"))
    assert (now["version"], deadline_of(now)) == (game["version"], since + 20_000)


def test_a_worker_that_was_frozen_after_its_heartbeat_times_nobody_out(ada, bo, backend):
    game = seated(ada, bo, turn_seconds=20)
    make_overdue(backend, game)
    key = keys.sort_key_of(backend.store.games.load(game["id"]).table)
    backend.clock_job.run_clock(key, Uptime(since=0, now=1, until=2))
    assert ada.read(game)["version"] == game["version"]


def test_a_damaged_partition_stops_no_other_clock(ada, bo, backend, store):
    game = seated(ada, bo, turn_seconds=20)
    own = keys.partition_of(game["id"]).number
    store.set(keys.PARTITIONS[own - 1].deadlines, "damaged")
    assert list(backend.store.deadlines.earliest()) == [own]
