"""The client for Redis, one server or many. It turns each failure into a `ServiceError`, and logs the cause."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from typing import Any

from redis.connection import AbstractConnection
from redis.exceptions import OutOfMemoryError, RedisError, ResponseError

from gofish.errors import Code, ServiceError
from gofish.store.redis.address import Address
from gofish.store.redis.calls import Call, Script, checked
from gofish.store.redis.connections import new_connection
from gofish.store.redis.primary import EvictionError, Primary, Safety, UnconfirmedError, WaitRefusedError, Witnesses

log = logging.getLogger(__name__)

PROBE_KEY = "gofish:probe"  # never stored; it only routes a call

_SECONDS_BETWEEN_WARNINGS = 10
_AGAINST_EVICTION = "Set maxmemory-policy to noeviction. GOFISH_ALLOW_EVICTION=true takes the risk of losing games."
_AGAINST_A_REFUSED_WAIT = "Allow WAIT. GOFISH_WAIT_REPLICAS=0 takes the risk that a failover loses moves."
_REPEAT = "Repeat the call in a moment, with the same Idempotency-Key: it may have taken effect."


class CommandRefusedError(ServiceError):
    """Redis is there, but would not run an optional call. It has not been logged."""

    def __init__(self, reason: str) -> None:
        super().__init__("unavailable", "The store refused a command. Tell whoever runs the service.", retry_after=60)
        self.reason = reason


class RedisClient(ABC):
    """Connects lazily, so a worker starts while Redis is away."""

    def __init__(self, address: Address, safety: Safety, max_connections: int) -> None:
        self.address = address
        self.safety = safety
        self.max_connections = max_connections
        self.probe_keys: tuple[str, ...] = (PROBE_KEY,)  # enough keys to reach every primary
        self._quiet_until: dict[tuple[type[Exception], str], float] = {}

    def run(self, calls: Sequence[Call]) -> list[Any]:
        """Send the calls together. Each gets its reply or a `ServiceError`, so that one failure spoils no other."""
        return [
            self._service_error(reply, call.optional) if isinstance(reply, RedisError) else reply
            for call, reply in zip(calls, self._send(calls), strict=True)
        ]

    def one(self, call: Call) -> Any:
        (reply,) = self._send((call,))
        if isinstance(reply, RedisError):
            raise self._service_error(reply, call.optional)
        return reply

    def survey(self, script: Script, names: Sequence[str], skip: Set[Code]) -> dict[int, int]:
        """Ask a script for a number about each of these keys, which may lie in different cluster slots.

        The script returns `{index, number}` for each of its keys that has a number. This returns those numbers by the
        key's index in `names`. A key that fails with one of the codes in `skip` is left out.
        """
        # Try one call for all keys, which takes the fewest bytes. A hosted Redis that is sharded behind one address may
        # refuse it, so fall back to a call for each key.
        if not self.address.cluster:
            (reply,) = self.run([script(tuple(names))])
            if isinstance(reply, list):
                return dict(reply)
        replies = self.run([script((name,)) for name in names])
        return {
            place: reply[0][1]
            for place, reply in enumerate(replies)
            if not (isinstance(reply, ServiceError) and reply.code in skip) and checked(reply)
        }

    def run_on_every_primary(self, script: Script) -> None:
        """Raise a `ServiceError` unless each primary runs this script, which is given one of its keys."""
        for reply in self.run([script((key,)) for key in self.probe_keys]):
            checked(reply)

    def check_safe(self) -> None:
        """Raise a `ServiceError` if, at the latest call to it, a primary evicted or had long lacked its replicas."""
        for primary in self._primaries():
            if error := primary.why_unready():
                raise self._service_error(error)

    @property
    def failovers(self) -> int:
        """Rises when the primary has changed, so that a subscriber knows to leave the old one.

        It stays 0 for a cluster, where every node hears what is published, whatever its role.
        """
        return 0

    @abstractmethod
    def subscriber(self) -> AbstractConnection:
        """A new connection for pub/sub, to a server that hears everything that is published."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _primaries(self) -> Iterable[Primary]: ...

    @abstractmethod
    def _send(self, calls: Sequence[Call]) -> list[Any]: ...

    def _warn(self, error: Exception, what: str = "failed", advice: str = "") -> None:
        """Log each kind of error at most once in a while, so that an outage does not flood the log."""
        kind = (type(error), what)
        if time.monotonic() >= self._quiet_until.get(kind, 0):
            self._quiet_until[kind] = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            reason = f"{_reason(error)}. {advice}" if advice else _reason(error)
            log.warning("Redis at %s %s: %s: %s", self.address, what, type(error).__name__, reason)

    def _service_error(self, error: RedisError, is_optional: bool = False) -> ServiceError:
        if "WRONGTYPE" in str(error):
            return unreadable("is damaged")
        if is_optional and isinstance(error, ResponseError):
            return CommandRefusedError(_reason(error))
        if isinstance(error, EvictionError):
            self._warn(error, "gets no changes while it may evict games", _AGAINST_EVICTION)
            detail = "The store is set up to drop data, so it takes no changes. Tell whoever runs the service."
            return ServiceError("unavailable", detail, retry_after=60)
        if isinstance(error, WaitRefusedError):
            self._warn(error, "has replicas and refuses WAIT", _AGAINST_A_REFUSED_WAIT)
            detail = f"The store refuses WAIT, so no replica can confirm a change. {_REPEAT}"
            return ServiceError("unavailable", detail, retry_after=1)
        self._warn(error)
        if isinstance(error, OutOfMemoryError):
            return ServiceError("unavailable", "The store is full. Reads go on; try changes later.", retry_after=5)
        if isinstance(error, UnconfirmedError):
            return ServiceError("unavailable", f"The store is waiting for its replicas. {_REPEAT}", retry_after=1)
        return ServiceError("unavailable", f"The store is not answering. {_REPEAT}", retry_after=1)


class SingleClient(RedisClient):
    def __init__(self, address: Address, safety: Safety, max_connections: int) -> None:
        super().__init__(address, safety, max_connections)
        self._host = address.hosts[0] if address.hosts else None
        self._node = Primary(address, self._host, max_connections, safety, Witnesses())

    @property
    def failovers(self) -> int:
        return self._node.demotions

    def subscriber(self) -> AbstractConnection:
        return new_connection(self.address, self._host)

    def close(self) -> None:
        self._node.close()

    def _primaries(self) -> list[Primary]:
        return [self._node]

    def _send(self, calls: Sequence[Call]) -> list[Any]:
        return self._node.run(calls)


def _reason(error: Exception) -> str:
    """Redis's words, without the arguments that it quotes for a command that it does not know."""
    return str(error).partition(", with args")[0]


def unreadable(problem: str) -> ServiceError:
    return ServiceError(
        "unreadable",
        f"What is stored for this request {problem}, and was left untouched. Tell whoever runs the service.",
        retry_after=60,
    )


@contextmanager
def unless_unreadable() -> Iterator[None]:
    """Skip the rest of the block if it meets a damaged value. Any other failure is raised."""
    try:
        yield
    except ServiceError as error:
        if error.code != "unreadable":
            raise
