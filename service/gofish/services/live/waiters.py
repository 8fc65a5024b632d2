"""The streams and held reads of one worker: how many it holds, who makes way when it is full, and their timer."""

import logging
import queue
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from gofish.errors import ServiceError
from gofish.telemetry import metrics

log = logging.getLogger(__name__)

TICK_SECONDS = 7  # OkHttp gives up after 10 s of silence

_TIMER_SLOTS = 350  # Waiters tick a slot at a time, so that their heartbeats hold up a move for only a few ms.
_MAX_BACKLOG = 256
_RETRY_MILLIS_A_WAITER = 2  # about what it costs a worker to open a stream
_SECONDS_BETWEEN_WARNINGS = 10


class Waiter:
    """One stream or held read. Other threads put items in its inbox, and never wait for it to read them."""

    __slots__ = ("_inbox", "owner")

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def put(self, item: object) -> None:
        backlog = self._inbox.qsize()
        if backlog < _MAX_BACKLOG:
            self._inbox.put(item)
        elif backlog == _MAX_BACKLOG:
            self.end(ServiceError("unavailable", "You are reading too slowly. Connect again.", retry_after=1))

    def tick(self) -> None:
        if self._inbox.empty():
            self._inbox.put(None)

    def end(self, error: ServiceError) -> None:
        self._inbox.put(error)

    def get(self, seconds: float | None = None) -> Any:
        """The next item, or `None` at a tick and when time is up. Raises the error that ends the wait."""
        try:
            item = self._inbox.get(timeout=seconds)
        except queue.Empty:
            return None
        if isinstance(item, ServiceError):
            # Raise a copy: one error may end thousands of waiters, and each raise would add to its traceback.
            raise ServiceError(item.code, item.detail, retry_after=item.retry_after)
        return item


class Waiters:
    def __init__(self, capacity: int) -> None:
        self.closed = False
        self._capacity = capacity
        self._count = 0
        # Falls only slowly when waiters leave. So when all are sent away at once, the last is told to come back
        # within as wide a span as the first.
        self._recent_count = 0.0
        self._by_owner: dict[str, dict[Waiter, set[Waiter]]] = {}  # oldest first, each with its timer slot
        self._timer_slots: list[set[Waiter]] = [set() for _ in range(_TIMER_SLOTS)]
        self._timer_runs = False
        self._quiet_until = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def holding(self, waiter: Waiter) -> Iterator[None]:
        """Give the waiter a place, and a tick every `TICK_SECONDS`, or refuse."""
        with self._lock:
            if self.closed or (self._count >= self._capacity and not self._displace_for(waiter.owner)):
                detail = "This server cannot hold another waiter now. Try again in a moment; moves still work."
                raise ServiceError("unavailable", detail, retry_after=2)
            self._add(waiter)
            needs_timer, self._timer_runs = not self._timer_runs, True
        try:
            if needs_timer:
                threading.Thread(target=self._run_timer, daemon=True).start()
            yield
        finally:
            with self._lock:
                self._remove(waiter)

    def retry_millis(self, least_seconds: int) -> int:
        """When a client should reconnect: at random, within a span that grows with the number of waiters."""
        return least_seconds * 1000 + random.randrange(500 + int(self._recent_count) * _RETRY_MILLIS_A_WAITER)

    def owners(self) -> list[str]:
        with self._lock:
            return list(self._by_owner)

    def end_all_of(self, owner: str, error: ServiceError) -> None:
        with self._lock:
            for waiter in self._by_owner.get(owner, ()):
                waiter.end(error)

    def close(self) -> None:
        """Turn new waiters away, and tell the others to come back."""
        with self._lock:
            self.closed = True
            waiters = [waiter for held in self._by_owner.values() for waiter in held]
        error = ServiceError("unavailable", "This server is stopping. Connect again.", retry_after=1)
        for waiter in waiters:
            waiter.end(error)

    def _add(self, waiter: Waiter) -> None:
        slot = random.choice(self._timer_slots)  # Streams that connected together must not all tick together.
        slot.add(waiter)
        self._by_owner.setdefault(waiter.owner, {})[waiter] = slot
        self._count += 1
        self._recent_count = max(self._recent_count, self._count)
        metrics.WAITERS.inc()

    def _remove(self, waiter: Waiter) -> None:
        held = self._by_owner.get(waiter.owner, {})
        if waiter in held:  # A waiter that was displaced has been removed already.
            held.pop(waiter).remove(waiter)
            if not held:
                del self._by_owner[waiter.owner]
            self._count -= 1
            metrics.WAITERS.dec()

    def _displace_for(self, newcomer: str) -> bool:
        """Make room by ending the oldest waiter of whoever holds the most, if that is fair."""
        most = max(self._by_owner.values(), key=len, default={})
        # If that owner held only one more than the newcomer, the two would displace each other for ever.
        if len(most) < len(self._by_owner.get(newcomer, ())) + 2:
            return False
        oldest = next(iter(most))
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            message = "This worker is full, so newcomers displace waiters of %s, who holds %d. See GOFISH_MAX_WAITERS."
            log.warning(message, oldest.owner, len(most))
        self._remove(oldest)
        detail = "This server is full, and you held the most streams and waits. Come back in a moment."
        oldest.end(ServiceError("unavailable", detail, retry_after=2))
        metrics.DISPLACED_WAITERS.inc()
        return True

    def _run_timer(self) -> None:
        next_slot_at = time.monotonic()
        for slot in cycle(self._timer_slots):
            next_slot_at += TICK_SECONDS / _TIMER_SLOTS
            time.sleep(max(next_slot_at - time.monotonic(), 0.001))
            with self._lock:
                self._recent_count = max(self._count, self._recent_count * 0.998)
                if self._recent_count < 0.5:
                    self._timer_runs = False
                    return
                due = list(slot)
            for waiter in due:
                waiter.tick()
