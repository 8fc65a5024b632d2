"""One Redis server: a bounded pool of redis-py connections, and running calls on one of them.

The connections are used directly because of cost: redis-py's own pool and pipeline measured 22% more CPU for a
view, and 35% more for a move.
"""

import queue
from collections.abc import Sequence
from typing import Any

import redis
from redis.connection import AbstractConnection
from redis.exceptions import MasterDownError, NoScriptError, ReadOnlyError, RedisError

from gofish.store.redis.address import Address, Host
from gofish.store.redis.calls import Call
from gofish.store.redis.connections import new_connection, round_trip

# With the time-outs of a connection, this keeps a failing round trip, and so a request, under five seconds.
SECONDS_FOR_A_FREE_CONNECTION = 1.5

FROM_A_REPLICA = frozenset((ReadOnlyError, MasterDownError))


class Node:
    def __init__(self, address: Address, host: Host | None, max_connections: int) -> None:
        self._address = address
        self.host = host
        self.is_reachable = True  # whether the latest call got an answer
        self.demotions = 0  # times that the server was found to have become a replica
        self._idle: list[AbstractConnection] = []
        # A semaphore, with one permit for each connection. threading's own is written in Python, and slower.
        self._permits: queue.SimpleQueue[None] = queue.SimpleQueue()
        for _ in range(max_connections):
            self._permits.put(None)

    def run(self, calls: Sequence[Call], *, asking: bool = False) -> list[Any]:
        """A reply or a `RedisError` for each call. `asking` sends ASKING first, as a cluster's ASK requires."""
        try:
            self._permits.get(timeout=SECONDS_FOR_A_FREE_CONNECTION)
        except queue.Empty:
            return [redis.TimeoutError("every connection is busy")] * len(calls)
        try:
            return self._run_on_a_connection(calls, asking)
        except RedisError as error:
            self.is_reachable = False
            self.close()
            return [error] * len(calls)
        finally:
            self._permits.put(None)

    def ask(self, *commands: tuple[str, ...]) -> list[Any]:
        """The replies to commands that name no key. Raises a `RedisError` if any of them fails."""
        replies = self.run([Call("", each) for each in commands])
        for reply in replies:
            if isinstance(reply, RedisError):
                raise reply
        return replies

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.disconnect()

    def _run_on_a_connection(self, calls: Sequence[Call], asking: bool) -> list[Any]:
        if self._idle:
            try:
                return self._run_on(self._idle.pop(), calls, asking)
            except redis.ConnectionError:
                # The connection probably closed while it was idle, as when Redis restarts. If so, the other idle ones
                # are closed too, so drop them all.
                self.close()
                if not all(call.repeatable for call in calls):
                    raise
        return self._run_on(new_connection(self._address, self.host), calls, asking)

    def _run_on(self, connection: AbstractConnection, calls: Sequence[Call], asking: bool) -> list[Any]:
        replies = self._exchange(connection, calls, asking)
        self.is_reachable = True
        if FROM_A_REPLICA.isdisjoint(map(type, replies)):
            self._idle.append(connection)
        else:
            # After a failover the old primary keeps its connections open. New ones reach the new primary.
            self.demotions += 1
            connection.disconnect()
            self.close()
        return replies

    def _exchange(self, connection: AbstractConnection, calls: Sequence[Call], asking: bool) -> list[Any]:
        """Send the calls, and then any script that Redis turns out to have forgotten."""
        replies = round_trip(connection, [call.command for call in calls], asking)
        if NoScriptError in map(type, replies):
            for index, call in enumerate(calls):
                if isinstance(replies[index], NoScriptError):
                    (replies[index],) = round_trip(connection, [call.as_eval()], asking)
        return replies
