"""With no setting given, no failover loses what was acknowledged, or undoes what was shown.

Each test stages a few faults on one kind of Redis, and audits moves, streams, reads, sign-ups, deletions, the feed, the
webhook and results. CI runs each on one version of Redis, and the tests before a release run it on the other.
"""

import shutil
from contextlib import contextmanager, nullcontext

import pytest

from gofish.store import keys
from tests.faults.audit import audited
from tests.faults.crowd import OUTAGE_SECONDS
from tests.faults.ledger import Ledger
from tests.support.cluster import Cluster
from tests.support.network import SERVICE, Network, announced_port
from tests.support.processes import ROOT, RedisServer
from tests.support.relay import Relay
from tests.support.sentinel import NEVER, SentinelGroup
from tests.support.waiting import eventually

BINARIES = {"7.0": "/usr/bin/redis-server", "8": str(ROOT / ".tools/redis/bin/redis-server")}

# In the same order as the real ones: silence is noticed before patience ends, and that is before /readyz fails.
TIMERS = {
    "store.redis.sentinel_views.SECONDS_OF_SILENCE": 2,
    "store.redis.cluster_views.MILLIS_OF_SILENCE": 2000,
    "store.redis.replicas.SECONDS_OF_PATIENCE": 3,
    "store.redis.primary.SECONDS_UNTIL_UNREADY": 7,
}


def in_ci_on(version):
    others = [pytest.param(each, marks=pytest.mark.release) for each in BINARIES if each != version]
    return pytest.mark.parametrize("network", [version, *others], indirect=True)


@pytest.fixture
def network(request, monkeypatch):
    binary = BINARIES[request.param]
    assert shutil.which(binary), f"{binary} is missing. On Debian, .ci/install installs it."
    monkeypatch.setattr("tests.support.processes.redis_under_test", lambda: binary)
    with Network() as network:
        yield network


@contextmanager
def watched(url, timers=TIMERS, **settings):
    with audited(url, url, timers=timers, **settings) as (crowd, pair), Ledger(crowd, pair) as ledger:
        crowd.plays_on(10)
        yield crowd, pair, ledger


def until(condition):
    return eventually(condition, OUTAGE_SECONDS)


def outlast_patience(pair):
    """/readyz fails only well after a worker would have gone on without the replicas, had it no doubt."""
    for instance in pair:
        until(lambda instance=instance: "waiting for its replicas" in instance.api.call("GET", "/readyz").text)


def has_both_workers(node):
    return node.client.pubsub_numsub(keys.DEADLINES_CHANNEL)[0][1] == 2


@in_ci_on("7.0")
def test_sentinel_with_the_service_and_a_replica_on_the_wrong_side_of_a_split(network):
    with SentinelGroup(down_after=NEVER, replicas=2, network=network) as group, watched(group.url) as (crowd, pair, _):
        old, companion, heir = group.nodes
        network.isolate(SERVICE, old, companion, group.sentinels[0])
        group.set_down_after(2000)
        until(lambda: group.primary() is heir)
        outlast_patience(pair)
        network.heal()
        until(lambda: has_both_workers(heir))
        crowd.plays_on(10)


@in_ci_on("8")
def test_sentinel_with_one_replica_whose_primary_is_cut_off_and_whose_heir_is_killed(network):
    with SentinelGroup(down_after=NEVER, network=network) as group, watched(group.url) as (crowd, pair, _):
        first, second = group.nodes
        # The service reaches everybody, and the sentinels go on naming the primary until their own time is up.
        network.cut([first], [second, *group.sentinels])
        outlast_patience(pair)
        group.set_down_after(2000)
        until(lambda: has_both_workers(second))
        crowd.plays_on(10)  # The new primary has no replica.

        network.heal()
        until(group.is_whole)
        crowd.plays_on(10)
        second.kill()
        until(lambda: has_both_workers(first))
        crowd.plays_on(10)


@in_ci_on("8")
def test_cluster_with_a_primary_cut_off_another_killed_and_a_replica_killed(network):
    with Cluster(network=network) as cluster, watched(cluster.url) as (crowd, pair, _):
        cut_off, killed, *_ = cluster.nodes
        # The service reaches everybody. A primary that is cut off takes writes until its node time-out.
        for node in cluster.nodes:
            node.client.config_set("cluster-node-timeout", NEVER)
        network.cut([cut_off], cluster.nodes[1:])
        outlast_patience(pair)
        for node in cluster.nodes[1:]:
            node.client.config_set("cluster-node-timeout", 2000)
        until(lambda: cluster.nodes[3] in cluster.primaries())
        crowd.plays_on(10)

        cut_off.client.config_set("cluster-node-timeout", 2000)
        network.heal()
        until(cluster.is_whole)
        crowd.plays_on(10)
        killed.kill()
        cluster.nodes[5].kill()
        until(lambda: cluster.nodes[4] in cluster.primaries())
        crowd.plays_on(10)


@in_ci_on("7.0")
@pytest.mark.parametrize("settings", [{}, {"wait_replicas": 0}], ids=["by default", "the audit fails without waiting"])
def test_one_address_whose_replica_is_cut_off_and_promoted(network, settings):
    old, heir = RedisServer(repl_diskless_sync_delay=0), RedisServer()
    for node in (old, heir):
        network.join(node)
    verdict = pytest.raises(AssertionError, match=r"deletion was lost.*sign-up was lost.*shown was undone")
    # Behind one address, a split that outlasts patience does lose changes. So this one must not, however slow the test.
    patient = TIMERS | {"store.redis.replicas.SECONDS_OF_PATIENCE": 600}
    with old, heir, Relay(old.port) as address:
        heir.client.replicaof("127.0.0.1", announced_port(old))
        until(lambda: heir.client.info("replication")["master_link_status"] == "up")
        with verdict if settings else nullcontext(), watched(address.url, patient, **settings) as (crowd, _, ledger):
            ledger.grows()
            network.cut([old], [heir])
            if settings:
                crowd.plays_on(10)
                ledger.grows()
            else:
                for _ in range(20):
                    crowd.meets(503)
            heir.client.replicaof("NO", "ONE")
            address.point_at(heir)
            old.kill()
            # As a host would, give the new primary a replica.
            network.heal()
            old.start().client.replicaof("127.0.0.1", announced_port(heir))
