"""The client for Redis Cluster.

redis-py's own cluster client retries after a time-out, which could play a move twice. Here a call is sent again only
if Redis says that it did not run.
"""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from redis.connection import AbstractConnection
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import AskError, MovedError, RedisError, TryAgainError

from gofish.store.redis import cluster_views
from gofish.store.redis.address import Address, Host
from gofish.store.redis.calls import Call
from gofish.store.redis.client import PROBE_KEY, RedisClient
from gofish.store.redis.connections import new_connection
from gofish.store.redis.primary import Primary, Safety, Witnesses

_SECONDS_TO_FIND_A_SLOT = 1.0
_SECONDS_BETWEEN_TRIES = 0.01
_SECONDS_BETWEEN_REFRESHES = 0.25
_PROBES_WITHOUT_A_MAP = 64


class ClusterClient(RedisClient):
    """The slot map is refreshed in the background. Until it is known, a call asks any node and is redirected."""

    def __init__(self, address: Address, safety: Safety, max_connections: int) -> None:
        super().__init__(address, safety, max_connections)
        self.probe_keys = tuple(f"{PROBE_KEY}:{number}" for number in range(_PROBES_WITHOUT_A_MAP))
        self._owners: dict[int, Host] = {}
        self._hosts = list(address.hosts)
        self._nodes: dict[Host, Primary] = {}
        self._witnesses = Witnesses(self._replicas_in_doubt, (Call("", ("CLUSTER", "NODES")), Call("", ("TIME",))))
        self._refreshing = threading.Lock()

    def subscriber(self) -> AbstractConnection:
        return new_connection(self.address, random.choice(self._hosts))

    def close(self) -> None:
        for node in list(self._nodes.values()):
            node.close()

    def _primaries(self) -> Iterable[Primary]:
        owners = {self._owners.get(key_slot(key.encode())) for key in self.probe_keys}
        return [self._node(host) for host in owners if host]

    def _send(self, calls: Sequence[Call]) -> list[Any]:
        if not self._owners:
            self._refresh_slots_soon()
        give_up = time.monotonic() + _SECONDS_TO_FIND_A_SLOT
        any_host = random.choice(self._hosts)
        batches: dict[Host, list[int]] = defaultdict(list)
        for index, call in enumerate(calls):
            batches[self._owners.get(key_slot(call.key.encode()), any_host)].append(index)

        replies: list[Any] = [RedisError("the call was not sent")] * len(calls)

        def send_to(host: Host) -> None:
            indexes = batches[host]
            for index, reply in zip(indexes, self._node(host).run([calls[i] for i in indexes]), strict=True):
                if isinstance(reply, RedisError):
                    self._refresh_slots_soon()
                    reply = self._follow_redirects(calls[index], reply, host, give_up)
                replies[index] = reply

        # Send to all nodes at once, so that a frozen node fails only its own calls.
        others = [threading.Thread(target=send_to, args=(host,), daemon=True) for host in list(batches)[1:]]
        for thread in others:
            thread.start()
        for host in list(batches)[:1]:
            send_to(host)
        for thread in others:
            thread.join()
        return replies

    def _follow_redirects(self, call: Call, reply: Any, owner: Host, give_up: float) -> Any:
        """Follow a slot that has moved, or wait for one whose keys are half moved."""
        while isinstance(reply, AskError | TryAgainError) and time.monotonic() < give_up:
            if isinstance(reply, TryAgainError):
                time.sleep(_SECONDS_BETWEEN_TRIES)
                (reply,) = self._node(owner).run([call])
                continue
            host = (reply.host or owner[0], reply.port)
            moved = isinstance(reply, MovedError)
            if moved:
                owner = self._owners[reply.slot_id] = host
            (reply,) = self._node(host).run([call], asking=not moved)
        return reply

    def _node(self, host: Host) -> Primary:
        if host not in self._nodes:
            self._nodes[host] = Primary(self.address, host, self.max_connections, self.safety, self._witnesses)
        return self._nodes[host]

    def _replicas_in_doubt(self, nodes: Any, clock: Any) -> int:
        if isinstance(nodes, RedisError) or isinstance(clock, RedisError):
            return 0
        now = int(clock[0]) * 1000 + int(clock[1]) // 1000
        return cluster_views.replicas_in_doubt(nodes.decode(), now, self._is_reachable)

    def _is_reachable(self, slot: int) -> bool:
        return slot not in self._owners or self._node(self._owners[slot]).is_reachable

    def _refresh_slots_soon(self) -> None:
        if self._refreshing.acquire(blocking=False):
            threading.Thread(target=self._refresh_slots, daemon=True).start()

    def _refresh_slots(self) -> None:
        """Take the map of any node that gives one. If it is wrong, or none does, the next failed call tries again."""
        try:
            hosts = random.sample(self._hosts, len(self._hosts))
            for host in sorted(hosts, key=lambda each: not self._node(each).is_reachable):
                try:
                    if slots := self._node(host).ask(("CLUSTER", "SLOTS"))[0]:
                        return self._adopt(slots, host)
                except RedisError as error:
                    self._warn(error, "gave no slot map")
        finally:
            time.sleep(_SECONDS_BETWEEN_REFRESHES)
            self._refreshing.release()

    def _adopt(self, slots: list[Any], asked: Host) -> None:
        owners: dict[int, Host] = {}
        hosts = set(self.address.hosts)
        for first, last, *nodes in slots:
            # A node that does not know its own address gives none.
            shard = [(name.decode() if name else asked[0], port) for name, port, *_ in nodes]
            owners |= dict.fromkeys(range(first, last + 1), shard[0])
            hosts.update(shard)
        self._owners, self._hosts, self.probe_keys = owners, list(hosts), _a_key_for_each(owners)


def _a_key_for_each(owners: dict[int, Host]) -> tuple[str, ...]:
    """A key's slot is a hash, so names are tried until each owner has one. Even a lone slot is all but sure to."""
    found: dict[Host, str] = {}
    count = len(set(owners.values()))
    for number in range(8 * REDIS_CLUSTER_HASH_SLOTS):
        key = f"{PROBE_KEY}:{number}"
        if owner := owners.get(key_slot(key.encode())):
            found.setdefault(owner, key)
        if len(found) == count:
            break
    return tuple(found.values())
