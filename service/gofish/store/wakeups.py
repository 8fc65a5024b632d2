"""Tells a worker's waiters that their game may have changed. The log is the truth; a wake-up is a hint."""

import logging
import queue
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from redis.connection import AbstractConnection

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.redis.client import RedisClient
from gofish.store.redis.node import Words, send

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_PINGS = 0.5  # well inside a connection's time-out, so silence means that it is dead
_SECONDS_BETWEEN_TRIES = 0.25
_SECONDS_BETWEEN_WARNINGS = 60
_BELLS_AT_A_TIME = 16


class Subscription:
    """Stays rung until somebody waits for it. A bare lock, since an Event costs several times as much."""

    __slots__ = ("_silence",)

    def __init__(self) -> None:
        self._silence = threading.Lock()
        self._silence.acquire()

    def ring(self) -> None:
        with suppress(RuntimeError):  # It is rung already.
            self._silence.release()

    def wait(self, seconds: float) -> None:
        self._silence.acquire(timeout=max(seconds, 0))


class Wakeups:
    """One subscriber connection, which hears only of the games that somebody here waits for."""

    def __init__(self, link: RedisClient, max_waiters: int) -> None:
        self.closed = False
        self._link = link
        self._room = max_waiters
        self._bells: dict[bytes, set[Subscription]] = {}
        self._outbox: SimpleQueue[Words | None] | None = None
        self._lock = threading.Lock()
        self._started = False
        self._rung = 0

    @contextmanager
    def listen(self, game_id: str) -> Iterator[Subscription]:
        """A bell that rings at each change, and also once listening has begun, so that none falls between."""
        channel, bell = keys.channel_of(game_id), Subscription()
        self._add(channel, bell)
        try:
            yield bell
        finally:
            self._remove(channel, bell)

    def close(self) -> None:
        """Turn away new waiters, and wake the others so that they leave."""
        self.closed = True
        self._ring_all()
        self._post(None)

    def _add(self, channel: bytes, bell: Subscription) -> None:
        with self._lock:
            if self.closed or self._room <= 0:
                raise ServiceError(
                    "unavailable",
                    "This server cannot hold another waiter now. Try again in a moment; moves still work.",
                    retry_after=2,
                )
            self._room -= 1
            if channel in self._bells:
                bell.ring()
            else:
                self._post(("SUBSCRIBE", channel))
            self._bells.setdefault(channel, set()).add(bell)
            first, self._started = not self._started, True
        if first:
            threading.Thread(target=self._stay_connected, daemon=True).start()

    def _remove(self, channel: bytes, bell: Subscription) -> None:
        with self._lock:
            self._room += 1
            self._bells[channel].remove(bell)
            if not self._bells[channel]:
                del self._bells[channel]
                self._post(("UNSUBSCRIBE", channel))

    def _post(self, words: Words | None) -> None:
        if self._outbox is not None:
            self._outbox.put(words)

    def _stay_connected(self) -> None:
        quiet_until = 0.0
        while not self.closed:
            with suppress(Exception):
                self._speak(self._link.subscriber())
            if not self.closed and time.monotonic() >= quiet_until:
                quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
                log.warning("The subscriber to Redis at %s is down. Waiters poll until it is back.", self._link.address)
            self._outbox = None
            # Without a subscriber, waiters poll: they miss nothing, and learn at once if Redis is away.
            self._ring_all()
            time.sleep(_SECONDS_BETWEEN_TRIES)

    def _speak(self, connection: AbstractConnection) -> None:
        """Send subscriptions and pings until the connection fails."""
        connection.connect()
        outbox: SimpleQueue[Words | None] = queue.SimpleQueue()
        with self._lock:
            self._outbox = outbox
            for channel in self._bells:
                outbox.put(("SUBSCRIBE", channel))
        listener = threading.Thread(target=self._hear, args=(connection, outbox), daemon=True)
        listener.start()
        try:
            while (words := _next_words(outbox)) and listener.is_alive() and not self.closed:
                send(connection, [words])
        finally:
            connection.disconnect()

    def _hear(self, connection: AbstractConnection, outbox: SimpleQueue[Words | None]) -> None:
        # The speaker alone closes the connection, and how that surfaces here depends on the moment.
        with suppress(Exception):
            while True:
                match connection.read_response(disconnect_on_error=False):
                    case [b"message" | b"subscribe", channel, _]:
                        self._ring(list(self._bells.get(channel, ())))
        outbox.put(None)

    def _ring_all(self) -> None:
        with self._lock:
            bells = [bell for bells in self._bells.values() for bell in bells]
        self._ring(bells)

    def _ring(self, bells: Iterable[Subscription]) -> None:
        for bell in bells:
            bell.ring()
            self._rung += 1
            if self._rung % _BELLS_AT_A_TIME == 0:
                # Let these read before waking more, or a crowd would take every connection from the moves.
                time.sleep(0.0005)


def _next_words(outbox: SimpleQueue[Words | None]) -> Words | None:
    try:
        return outbox.get(timeout=_SECONDS_BETWEEN_PINGS)
    except Empty:
        return ("PING",)
