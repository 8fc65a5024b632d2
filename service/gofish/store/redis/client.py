"""The way to Redis, one server or many, where each of its failures becomes a refusal."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from redis.connection import AbstractConnection
from redis.exceptions import OutOfMemoryError, RedisError

from gofish.errors import ServiceError
from gofish.store.redis.address import DEFAULT_CONNECTIONS, Address
from gofish.store.redis.calls import Call, checked
from gofish.store.redis.node import Node, TooFewReplicasError, new_connection

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_WARNINGS = 10
_REPEAT = "Repeat the call in a moment, with the same Idempotency-Key: it may have taken effect."


class RedisClient(ABC):
    """Connects lazily, so a worker starts while Redis is away."""

    def __init__(self, address: Address, wait_replicas: int, max_connections: int) -> None:
        self.address = address
        self.wait_replicas = wait_replicas
        self.max_connections = max_connections
        self._quiet_until = 0.0

    def run(self, calls: Sequence[Call]) -> list[Any]:
        """Send the calls together. Each gets its reply or a `ServiceError`, so that one failure spoils no other."""
        return [self._refusal(reply) if isinstance(reply, RedisError) else reply for reply in self._send(calls)]

    def one(self, call: Call) -> Any:
        return checked(self.run((call,))[0])

    @abstractmethod
    def subscriber(self) -> AbstractConnection:
        """A connection of its own, to a server that hears everything published."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _send(self, calls: Sequence[Call]) -> list[Any]: ...

    def _refusal(self, error: RedisError) -> ServiceError:
        if "WRONGTYPE" in str(error):
            return unreadable("is damaged")
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            # Redis quotes the arguments of a command that it does not know.
            cause = str(error).partition(", with args")[0]
            log.warning("Redis at %s failed: %s: %s", self.address, type(error).__name__, cause)
        if isinstance(error, OutOfMemoryError):
            return ServiceError("unavailable", "The store is full. Reads go on; try changes later.", retry_after=5)
        if isinstance(error, TooFewReplicasError):
            return ServiceError("unavailable", f"Too few replicas hold the change. {_REPEAT}", retry_after=1)
        return ServiceError("unavailable", f"The store is not answering. {_REPEAT}", retry_after=1)


class SingleClient(RedisClient):
    def __init__(self, address: Address, wait_replicas: int, max_connections: int = DEFAULT_CONNECTIONS) -> None:
        super().__init__(address, wait_replicas, max_connections)
        self._host = address.hosts[0] if address.hosts else None
        self._node = Node(address, self._host, wait_replicas, max_connections)

    def subscriber(self) -> AbstractConnection:
        return new_connection(self.address, self._host)

    def close(self) -> None:
        self._node.close()

    def _send(self, calls: Sequence[Call]) -> list[Any]:
        return self._node.run(calls)


def unreadable(fault: str) -> ServiceError:
    return ServiceError(
        "unreadable",
        f"What is stored for this request {fault}, and was left untouched. Tell whoever runs the service.",
        retry_after=60,
    )
