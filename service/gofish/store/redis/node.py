"""One Redis server: a bounded set of redis-py connections, and a round trip on one of them.

redis-py's own client would send a command again after a time-out, which can play a move twice, and its pool
costs more than the command. So its connections are used directly.
"""

from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any

import hiredis
import redis
from redis.connection import AbstractConnection
from redis.exceptions import NoScriptError, RedisError, ResponseError

from gofish.store.redis.address import Address, Host
from gofish.store.redis.calls import Argument, Call

# Together these keep a failing round trip, and so a request, under five seconds.
SECONDS_FOR_A_TURN = 1.5
SECONDS_TO_CONNECT = 1.0
SECONDS_TO_REPLY = 2.0
MILLIS_FOR_REPLICAS = 1000

Words = tuple[Argument, ...]


class TooFewReplicasError(RedisError):
    pass


def connection_options(address: Address) -> dict[str, Any]:
    return {
        "username": address.username,
        "password": address.password,
        "socket_timeout": SECONDS_TO_REPLY,
        "socket_connect_timeout": SECONDS_TO_CONNECT,
        "protocol": 2,
        "driver_info": None,
        **address.tls_options,
    }


def new_connection(address: Address, host: Host | None) -> AbstractConnection:
    """A connection that is not yet open, and that never retries."""
    options = connection_options(address) | {"db": address.db}
    if host is None:
        return redis.UnixDomainSocketConnection(path=address.socket_path, **options)  # type: ignore[abstract]
    kind: Callable[..., AbstractConnection] = redis.SSLConnection if address.tls else redis.Connection
    return kind(host=host[0], port=host[1], **options)


def send(connection: AbstractConnection, commands: Sequence[Words]) -> None:
    packed = b"".join(map(hiredis.pack_command, commands))  # type: ignore[arg-type]
    connection.send_packed_command((packed,), check_health=False)


class Node:
    def __init__(self, address: Address, host: Host | None, wait_replicas: int, max_connections: int) -> None:
        self._address = address
        self._host = host
        self._wait_replicas = wait_replicas
        self._idle: list[AbstractConnection] = []
        self._turns: SimpleQueue[None] = SimpleQueue()
        for _ in range(max_connections):
            self._turns.put(None)

    def run(self, calls: Sequence[Call], *, asking: bool = False) -> list[Any]:
        """A reply or a `RedisError` for each call. `asking` follows a cluster's ASK, for one call."""
        try:
            self._turns.get(timeout=SECONDS_FOR_A_TURN)
        except Empty:
            return [redis.TimeoutError("every connection is busy")] * len(calls)
        try:
            return self._run_on_a_connection(calls, asking)
        except RedisError as error:
            self.close()
            return [error] * len(calls)
        finally:
            self._turns.put(None)

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.disconnect()

    def _run_on_a_connection(self, calls: Sequence[Call], asking: bool) -> list[Any]:
        if self._idle:
            try:
                return self._run_on(self._idle.pop(), calls, asking)
            except redis.ConnectionError:
                # Probably closed while it lay idle, as by a restart, and then so were the others.
                self.close()
                if not all(call.repeatable for call in calls):
                    raise
        return self._run_on(new_connection(self._address, self._host), calls, asking)

    def _run_on(self, connection: AbstractConnection, calls: Sequence[Call], asking: bool) -> list[Any]:
        replies = _exchange(connection, [call.command for call in calls], asking)
        for index, call in enumerate(calls):
            if isinstance(replies[index], NoScriptError) and call.source:
                (replies[index],) = _exchange(connection, [("EVAL", call.source, *call.command[2:])], asking)
            if self._wait_replicas and call.durable and not isinstance(replies[index], RedisError):
                replies[index] = self._shortage_of_replicas(connection) or replies[index]
        self._idle.append(connection)
        return replies

    def _shortage_of_replicas(self, connection: AbstractConnection) -> RedisError | None:
        # WAIT speaks only of the writes of its own connection.
        (holders,) = _exchange(connection, [("WAIT", self._wait_replicas, MILLIS_FOR_REPLICAS)], asking=False)
        if isinstance(holders, int) and holders >= self._wait_replicas:
            return None
        return TooFewReplicasError(f"{holders} of {self._wait_replicas} replicas hold a change")


def _exchange(connection: AbstractConnection, commands: list[Words], asking: bool) -> list[Any]:
    if asking:
        return _exchange(connection, [("ASKING",), *commands], asking=False)[1:]
    send(connection, commands)
    replies: list[Any] = []
    for _ in commands:
        try:
            replies.append(connection.read_response())
        except ResponseError as error:
            replies.append(error.with_traceback(None))
    return replies
