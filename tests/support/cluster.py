"""A real Redis Cluster on loopback: three primaries, each with a replica."""

from contextlib import ExitStack, suppress
from functools import cached_property

import redis
from redis.cluster import RedisCluster

from tests.support.network import announced_port
from tests.support.processes import RedisServer, free_port
from tests.support.waiting import eventually

SLOTS = [(0, 5460), (5461, 10922), (10923, 16383)]


class Cluster:
    def __init__(self, new_node=RedisServer, network=None, **config):
        """With a `network`, every link can be cut."""
        config |= {"cluster_enabled": "yes", "cluster_node_timeout": 2000, "repl_diskless_sync_delay": 0}
        # Fail over at once, and even to a replica that has had nothing to copy yet.
        config |= {"cluster_replica_validity_factor": 0, "repl_ping_replica_period": 1}
        self.nodes = [new_node(cluster_port=free_port(), **config) for _ in range(6)]
        for node in self.nodes if network else ():
            network.join(node)
        self.hosts = ",".join(f"127.0.0.1:{announced_port(node)}" for node in self.nodes[:3])
        self.url = f"redis+cluster://{self.hosts}"

    def __enter__(self):
        with ExitStack() as stack:
            for node in self.nodes:
                stack.enter_context(node)
            self._form()
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    @cached_property
    def client(self):
        return _Client("127.0.0.1", self.nodes[0].port, protocol=2)

    def primaries(self):
        return [node for node in self.nodes if _replication(node).get("role") == "master"]

    def is_whole(self):
        copies = [each for each in map(_replication, self.nodes) if each.get("master_link_status") == "up"]
        return len(copies) == 3 and all(_is_informed(node) for node in self.nodes)

    def move_slot(self, slot, source, target, before_handover=lambda: None):
        """A key at a time, so that requests meet a slot that is half here and half there."""
        _say(target, "SETSLOT", slot, "IMPORTING", _say(source, "MYID"))
        _say(source, "SETSLOT", slot, "MIGRATING", _say(target, "MYID"))
        while keys := _say(source, "GETKEYSINSLOT", slot, 1):
            source.client.migrate("127.0.0.1", target.port, keys, 0, 5000)
        before_handover()
        for node in (target, source):
            _say(node, "SETSLOT", slot, "NODE", _say(target, "MYID"))
        # A second move before the news has spread could be undone by an older claim with a higher epoch.
        eventually(lambda: all(_owner_port(node, slot) == target.port for node in self.nodes[:3]))

    def _form(self):
        for epoch, (node, slots) in enumerate(zip(self.nodes, SLOTS, strict=False), 1):
            _say(node, "ADDSLOTSRANGE", *slots)
            _say(node, "SET-CONFIG-EPOCH", epoch)
        for node in self.nodes[1:]:
            bus = node.config.get("cluster_announce_bus_port", node.config["cluster_port"])
            _say(self.nodes[0], "MEET", "127.0.0.1", announced_port(node), bus)
        for primary, replica in zip(self.nodes[:3], self.nodes[3:], strict=True):
            eventually(lambda replica=replica, primary=primary: _say(primary, "MYID") in _say(replica, "NODES"))
            _say(replica, "REPLICATE", _say(primary, "MYID"))
        eventually(self.is_whole)


class _Client(RedisCluster):
    """Where redis-py would address one node, this addresses the whole store."""

    def keys(self, pattern="*"):
        return list(self.scan_iter(pattern))

    def config_set(self, name, value):
        return super().config_set(name, value, target_nodes=self.PRIMARIES)


def _say(node, *words):
    return node.client.execute_command("CLUSTER", *words)


def _owner_port(node, slot):
    return next((owner[1] for first, last, owner, *_ in _say(node, "SLOTS") if first <= slot <= last), None)


def _replication(node):
    with suppress(redis.RedisError):
        return node.client.info("replication")
    return {}


def _is_informed(node):
    nodes = _say(node, "NODES")
    return b"cluster_state:ok" in _say(node, "INFO") and nodes.count(b"slave") == 3 and b"fail" not in nodes
