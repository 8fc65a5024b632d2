"""How long the service takes to come back after a promotion or a replica's death, with the real timers.

python -m benchmarks.failover; TEST_REDIS_SERVER chooses the Redis.
"""

import signal
import time
from contextlib import contextmanager

from tests.support.cluster import Cluster
from tests.support.processes import Instance, RedisServer
from tests.support.relay import Relay
from tests.support.sentinel import SentinelGroup
from tests.support.waiting import eventually

GAMES_IN_A_ROW = 20  # enough to reach both workers, and every shard of a cluster


def seconds_until_back(instance):
    """Until the first of a run of calls that all succeed. Each new player and game may land on any shard."""
    began = back_at = time.monotonic()
    successes = 0
    while successes < GAMES_IN_A_ROW:
        assert time.monotonic() < began + 120, "the service did not come back"
        reply = instance.api.call("POST", "/v1/players", {"name": "Ada"})
        if reply.status == 201:
            reply = instance.api.call("POST", "/v1/games", headers={"Authorization": f"Bearer {reply.json['token']}"})
        successes, back_at = (successes + 1, back_at) if reply.status == 201 else (0, time.monotonic())
        time.sleep(0.1)
    return back_at - began


def is_primary(node):
    return node.client.info("replication")["role"] == "master"


@contextmanager
def sentinel():
    with SentinelGroup() as group:
        yield group.url, *group.nodes, lambda: None


@contextmanager
def cluster():
    with Cluster() as shards:
        yield shards.url, shards.nodes[0], shards.nodes[3], lambda: None


@contextmanager
def one_address():
    with RedisServer(repl_diskless_sync_delay=0) as primary, RedisServer() as replica, Relay(primary.port) as address:
        replica.client.replicaof("127.0.0.1", primary.port)
        eventually(lambda: replica.client.info("replication")["master_link_status"] == "up")
        yield address.url, primary, replica, lambda: (replica.client.replicaof("NO", "ONE"), address.point_at(replica))


def main():
    for kind in (sentinel, cluster, one_address):
        for victim, how in (("primary", signal.SIGKILL), ("replica", signal.SIGKILL), ("replica", signal.SIGSTOP)):
            with kind() as (url, primary, replica, promote), Instance(redis_url=url, workers=2) as instance:
                seconds_until_back(instance)
                (primary if victim == "primary" else replica).process.send_signal(how)
                if victim == "primary":
                    promote()
                    eventually(lambda: is_primary(replica), 60)
                since = "the promotion" if victim == "primary" else "the signal"
                seconds = seconds_until_back(instance)
                print(f"{kind.__name__:12} {victim} gets {how.name}: back {seconds:4.1f} s after {since}", flush=True)


if __name__ == "__main__":
    main()
