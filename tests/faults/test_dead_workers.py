"""What a worker left undone when it died, another one does. A backend whose jobs never run stands for the dead one."""

from dataclasses import replace

import pytest
from msgspec import structs

from gofish.domain.ids import random_id
from gofish.store import keys
from gofish.store.games import Change, StoredGame
from tests.support.admin import ADMIN_KEY, managed, organize
from tests.support.backends import api_of, backend_on
from tests.support.clocks import make_overdue
from tests.support.feed import read_feed, versions_told
from tests.support.games import dealt, play_out, types
from tests.support.launching import QUICK_SCANS
from tests.support.processes import Instance
from tests.support.results import results_of
from tests.support.waiting import eventually

NO_HITS = dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS")


def test_its_notices_are_relayed(redis):
    with Instance(redis_url=redis.url, admin_key=ADMIN_KEY, timers=QUICK_SCANS) as survivor:
        game = api_of(backend_on(redis, admin_key=(ADMIN_KEY,))).sign_up().create()
        notices = read_feed(replace(survivor.api, token=ADMIN_KEY), wait=30).ok["notices"]
    assert versions_told(notices) == {game["id"]: 1}


def test_its_finish_is_recorded_without_any_admin_key(redis):
    with Instance(redis_url=redis.url, timers=QUICK_SCANS) as survivor:
        ada = api_of(backend_on(redis)).sign_up()
        game = ada.post(ada.create(bots=["easy"]), "leave").ok
        assert [each["game_id"] for each in eventually(lambda: results_of(ada.at(survivor)))] == [game["id"]]


@pytest.mark.parametrize("is_announced", [True, False], ids=["by its signal", "by a scan"])
def test_its_deadline_is_found(redis, is_announced):
    if not is_announced:
        redis.client.execute_command("ACL", "SETUSER", "default", "-publish")
    timers = {"jobs.common.SECONDS_BETWEEN_SCANS": 3600} if is_announced else QUICK_SCANS
    with Instance(redis_url=redis.url, timers=timers) as survivor:
        eventually(lambda: redis.client.exists(keys.UPTIME))  # Its first scan is over.
        eventually(lambda: not is_announced or redis.client.pubsub_channels(keys.DEADLINES_CHANNEL))
        ada = api_of(backend_on(redis)).sign_up()
        game = ada.create(bots=["easy"], turn_seconds=1, **NO_HITS)
        assert types(ada.at(survivor).read(game, wait=30, after=game["version"])).startswith("timed_out")


def test_a_deadline_that_it_had_claimed_fires(redis, relay):
    timers = QUICK_SCANS | {"domain.table.clock.GRACE": 500}  # The time between the two instances is an outage.
    backend = backend_on(redis)
    ada = api_of(backend).sign_up()
    game = ada.create(bots=["easy"], turn_seconds=600, **NO_HITS)
    relay.freeze_at(keys.of_game(game["id"])[0].encode())  # The load that follows a claim.
    with Instance(redis_url=relay.url, timers=timers):
        make_overdue(backend, game)
        eventually(lambda: any(pipe.frozen for pipe in relay.pipes))
    with Instance(redis_url=redis.url, timers=timers) as survivor:
        fired = ada.at(survivor).read(game, after=game["version"], wait=30)
    assert types(fired) == "timed_out asked missed drew asked missed drew"


def copy_game(backend, redis, player, game, count):
    """Returns the copies' keys, in the order of the player's history."""
    stored = backend.store.games.load(game["id"])
    log = backend.store.games.whole_log(stored)
    copies = [structs.replace(stored.table, id=random_id()) for _ in range(count)]
    for copy in copies:
        assert backend.store.games.save(StoredGame(0), Change(copy, log))
    redis.client.zadd(keys.of_player(player.id)[1], dict.fromkeys(map(keys.sort_key_of, copies), 0))
    return sorted(map(keys.sort_key_of, copies))


def test_an_erasure_that_it_was_in_the_middle_of_holds_up_no_game_and_is_finished(redis, relay):
    timers = QUICK_SCANS | {f"services.players.cleanup.{name}": 1000 for name in ("JOIN_MILLIS", "LEASE_MILLIS")}
    with Instance(redis_url=relay.url, admin_key=ADMIN_KEY, rate_limit=0, timers=timers) as instance:
        admin, backend = replace(instance.api, token=ADMIN_KEY), backend_on(redis)
        ada, bo = managed(admin, "Lovelace"), managed(admin, "Bo")
        copies = copy_game(backend, redis, ada, play_out(organize(admin, ada, bots=["easy"]).ok, ada), 130)

        def names():
            return {table.seats[0].name for table in backend.store.games.tables(copies).values()}

        # An erasure takes 100 games a step, so it gets stuck in its second.
        relay.freeze_at(keys.of_game(keys.game_id_in(copies[115]))[0].encode())
        assert admin.call("DELETE", f"/v1/admin/players/{ada.id}").status == 204
        eventually(lambda: any(pipe.frozen for pipe in relay.pipes))
        assert play_out(bo.create(bots=["easy"]), bo)["status"] == "finished"
        instance.kill()
        assert names() == {"Lovelace", "Deleted player"}

        relay.freeze_at(None)
        instance.start()
        eventually(lambda: not redis.client.exists(keys.of_deleted(ada.id)))
        assert names() == {"Deleted player"}
