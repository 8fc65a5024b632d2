"""The feed on a cluster that has lost a shard."""

import signal
from dataclasses import replace

from redis.crc import key_slot

from gofish.store import keys
from tests.support.admin import ADMIN_KEY
from tests.support.backends import api_of, backend_on
from tests.support.cluster import SLOTS, Cluster
from tests.support.feed import versions_told, whole_feed
from tests.support.waiting import eventually


def test_a_frozen_shard_fails_no_other_shards_relay():
    with Cluster(cluster_require_full_coverage="no") as cluster:
        backend = backend_on(cluster, admin_key=(ADMIN_KEY,))
        api = api_of(backend)
        ada = api.sign_up()

        def shard_of(key):
            return next(place for place, (_, last) in enumerate(SLOTS) if key_slot(key.encode()) <= last)

        shards = {game["id"]: shard_of(keys.of_game(game["id"])[0]) for game in (ada.create() for _ in range(40))}
        frozen, partitions = (shard_of(keys.FEED) + 1) % 3, list(backend.store.outboxes.ages())
        eventually(lambda: len(backend.store.redis._owners) == 16_384)
        for node in cluster.nodes[frozen::3]:  # With its replica, so that none takes over.
            node.process.send_signal(signal.SIGSTOP)
        backend.services.relay.consume(backend.services.relay.fresh.take_due())
        told = versions_told(whole_feed(replace(api, token=ADMIN_KEY)))
        assert told.keys() == {game_id for game_id, shard in shards.items() if shard != frozen}
        # What failed is left to the other job, so it does not hold up the next round.
        stuck = {number for number in partitions if shard_of(keys.PARTITIONS[number].outbox) == frozen}
        assert (backend.services.relay.fresh.take_due(), set(eventually(backend.services.relay.retries.take_due))) == (
            [],
            stuck,
        )
        assert backend.services.monitor.backlog() is None
