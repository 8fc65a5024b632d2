"""A server that holds games. No call to it succeeds that a failover could undo, and it gets no change if it evicts.

Redis answers before its replicas have heard of a write, and lets others read the write meanwhile. So a durable call is
followed by a write that changes nothing, and by WAIT. A replica that has that write has all that the call wrote or
read. All three use one connection: WAIT covers only its own connection's writes, and another might reach a new primary.

A *look* reads the server's replicas and eviction policy from INFO. It goes with a call, at most once a second.
"""

import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from redis.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from gofish.store.redis.address import Address, Host
from gofish.store.redis.calls import Call, Script, parse_info
from gofish.store.redis.connections import round_trip
from gofish.store.redis.node import FROM_A_REPLICA, Node
from gofish.store.redis.replicas import Replicas

MILLIS_FOR_REPLICAS = 1000
SECONDS_BETWEEN_LOOKS = 1.0
SECONDS_UNTIL_UNREADY = 17
_SECONDS_A_LOOK_IS_TRUSTED = 30  # After this long, look before a call and not with it: the policy may have changed.

_TOUCH = Script("touch")
_INFO = (Call("", ("INFO", "replication")), Call("", ("INFO", "memory")))


class Safety(NamedTuple):
    """The settings that trade safety for service."""

    wait_replicas: int | None = None  # `None` waits for those that keep up, N for at least N too, and 0 for none
    allow_eviction: bool = False


class Witnesses(NamedTuple):
    """The sentinels, or the cluster's primaries: those who would replace this primary if they lost touch with it."""

    # Given the replies to `questions`, the replicas that they know of if most are out of touch, and otherwise 0.
    replicas_in_doubt: Callable[..., int] = lambda: 0
    questions: tuple[Call, ...] = ()  # put to the primary at each look


class UnconfirmedError(RedisError):
    """The call may have run, but too few replicas are known to hold it."""


class WaitRefusedError(UnconfirmedError):
    """The server has replicas, and forbids WAIT."""


class EvictionError(RedisError):
    """The change was not sent, because the server may evict keys."""


class Primary(Node):
    def __init__(
        self, address: Address, host: Host | None, max_connections: int, safety: Safety, witnesses: Witnesses
    ) -> None:
        super().__init__(address, host, max_connections)
        self._safety = safety
        self._witnesses = witnesses
        self._look = (*_INFO, *witnesses.questions)
        self._looked_at = -math.inf
        self._replicas = Replicas(safety.wait_replicas or 0)
        self._eviction: EvictionError | None = None
        self._stall: UnconfirmedError | None = None  # why the latest wait failed, if it did
        self._retrying = threading.Lock()

    def why_unready(self) -> RedisError | None:
        """As of the latest look. This never waits for replicas, since a readiness probe may allow only a second."""
        if self._eviction or not self._replicas.needed:
            return self._eviction
        if time.monotonic() - self._replicas.short_since >= SECONDS_UNTIL_UNREADY:
            return UnconfirmedError(f"fewer than {self._replicas.needed} replicas keep up")
        (reply,) = self.run([Call("", ("WAIT", 0, 1))])  # This returns at once, and shows whether WAIT is allowed.
        return _failure_of_wait(reply) if isinstance(reply, RedisError) else None

    def _exchange(self, connection: AbstractConnection, calls: Sequence[Call], asking: bool) -> list[Any]:
        is_refusing = self._eviction or self._stall
        if self._age_of_look() >= (SECONDS_BETWEEN_LOOKS if is_refusing else _SECONDS_A_LOOK_IS_TRUSTED):
            self._observe(super()._exchange(connection, self._look, asking=False))
        # While replicas are missing, a change could only end in a 503. So store none until they confirm again.
        changes = [call for call in calls if call.is_change] if self._eviction or self._stall else ()
        if changes and (refusal := self._eviction or self._confirm(connection, changes[0].key, asking)):
            others = [call for call in calls if not call.is_change]
            replies = iter(self._run_and_confirm(connection, others, asking) if others else ())
            return [refusal if call.is_change else next(replies) for call in calls]
        return self._run_and_confirm(connection, calls, asking)

    def _run_and_confirm(self, connection: AbstractConnection, calls: Sequence[Call], asking: bool) -> list[Any]:
        if self._age_of_look() < SECONDS_BETWEEN_LOOKS:
            replies = super()._exchange(connection, calls, asking)
        else:  # The look shares the calls' round trip, so that a Redis without replicas costs no further one.
            replies = super()._exchange(connection, (*calls, *self._look), asking)
            self._observe(replies[len(calls) :])
            del replies[len(calls) :]
        if self._replicas.needed:
            unconfirmed = [index for index, call in enumerate(calls) if self._must_confirm(call, replies[index])]
            if unconfirmed and (error := self._confirm(connection, calls[unconfirmed[-1]].key, asking)):
                for index in unconfirmed:
                    replies[index] = error
        return replies

    def _age_of_look(self) -> float:
        return time.monotonic() - self._looked_at

    def _observe(self, replies: list[Any]) -> None:
        """Take in the replies to a look. Where INFO is forbidden, no replica and no eviction are known of."""
        if self._age_of_look() < SECONDS_BETWEEN_LOOKS:  # Another call's look has come in meanwhile.
            return
        self._looked_at = now = time.monotonic()
        replication, memory = (parse_info(each) if isinstance(each, bytes) else {} for each in replies[: len(_INFO)])
        policy = memory.get("maxmemory_policy", "noeviction")
        is_safe = policy == "noeviction" or self._safety.allow_eviction
        self._eviction = None if is_safe else EvictionError(f"its maxmemory-policy is {policy}")
        if self._safety.wait_replicas != 0:
            self._replicas.observe(replication, now, at_least=self._witnesses.replicas_in_doubt(*replies[len(_INFO) :]))
        if not self._replicas.needed:
            self._stall = None

    def _must_confirm(self, call: Call, reply: Any) -> bool:
        if not call.durable or isinstance(reply, RedisError):
            return False
        # A stalled primary may have been replaced. What it confirmed earlier is then safe, but out of date.
        return bool(self._stall) or not (call.is_confirmed and call.is_confirmed(reply))

    def _confirm(self, connection: AbstractConnection, key: str, asking: bool) -> RedisError | None:
        """Wait until the replicas hold all that the primary does. Returns why they may not."""
        if not (stall := self._stall):
            return self._wait(connection, key, asking)
        # Only one call at a time waits out a stall. Otherwise WAIT would take every connection.
        if not self._retrying.acquire(blocking=False):
            return stall
        try:
            return self._wait(connection, key, asking)
        finally:
            self._retrying.release()

    def _wait(self, connection: AbstractConnection, key: str, asking: bool) -> RedisError | None:
        needed, began_at = self._replicas.needed, time.monotonic()
        commands = [_TOUCH((key,)).as_eval(), ("WAIT", needed, MILLIS_FOR_REPLICAS)]
        touched, confirmed = round_trip(connection, commands, asking)
        if isinstance(touched, RedisError):
            # A cluster's redirection must not be passed on. It would have the call, which has run, sent again.
            return touched if type(touched) in FROM_A_REPLICA else UnconfirmedError(str(touched))
        if isinstance(confirmed, RedisError):
            self._stall = _failure_of_wait(confirmed)
        elif confirmed < needed:
            self._replicas.note_failed_wait(confirmed, began_at)
            self._stall = UnconfirmedError(f"{confirmed} of {needed} replicas hold a change")
        else:
            self._stall = None
        return self._stall


def _failure_of_wait(error: RedisError) -> UnconfirmedError:
    """WAIT also fails on a server that has just been demoted, which is no reason to change a setting."""
    is_demoted = "UNBLOCKED" in str(error) or "replica instances" in str(error)
    is_refused = isinstance(error, ResponseError) and not is_demoted
    return (WaitRefusedError if is_refused else UnconfirmedError)(str(error))
