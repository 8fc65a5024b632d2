"""A worker's one pub/sub connection.

A message that is published while the connection is down is lost. So a message is only a signal to look in Redis, and
never the only copy of anything.
"""

import logging
import queue
import threading
import time
from collections.abc import Callable

from redis.connection import AbstractConnection

from gofish.store import keys
from gofish.store.redis.calls import Call, Words
from gofish.store.redis.client import RedisClient
from gofish.store.redis.connections import SECONDS_TO_REPLY, send

log = logging.getLogger(__name__)

# A handler is called with each message, or with `None` when some may have been missed. It must not block.
Handler = Callable[[bytes | None], None]

_SECONDS_BETWEEN_PINGS = 0.5
_SECONDS_BETWEEN_IDLE_PINGS = 10
_SECONDS_BETWEEN_POLLS = 0.25
_MAX_POLLS_BETWEEN_TRIES = 16
_SECONDS_BETWEEN_WARNINGS = 60


class Subscriber:
    """Connects at the first subscription. While the connection is down, it calls every handler with `None` often."""

    def __init__(self, client: RedisClient) -> None:
        self.is_down = False
        self._client = client
        self._handlers: dict[bytes, Handler] = {}
        self._permanent: set[bytes] = set()
        self._commands: queue.SimpleQueue[Words | Exception] | None = None
        self._unanswered_since: float | None = None
        self._lock = threading.Lock()
        self._started = self._closed = False

    def subscribe(self, channel: bytes, handler: Handler, *, permanent: bool = False) -> None:
        """Call the handler with `None` once Redis has confirmed the subscription, and then with each message.

        A worker with only `permanent` subscriptions has no client waiting, so it pings Redis less often.
        """
        with self._lock:
            self._handlers[channel] = handler
            if permanent:
                self._permanent.add(channel)
            self._send(("SUBSCRIBE", channel))
            is_first, self._started = not self._started, True
        if is_first:
            threading.Thread(target=self._stay_connected, daemon=True).start()

    def unsubscribe(self, channel: bytes) -> None:
        with self._lock:
            del self._handlers[channel]
            self._send(("UNSUBSCRIBE", channel))

    def close(self) -> None:
        self._closed = True
        self._send(("PING",))

    def _send(self, command: Words) -> None:
        if (commands := self._commands) is not None:
            commands.put(command)

    def _stay_connected(self) -> None:
        quiet_until, polls = 0.0, 1
        while not self._closed:
            try:
                self._connect_and_write()
            except Exception as error:
                if time.monotonic() >= quiet_until and not self._closed:
                    quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
                    message = "Pub/sub at %s is down, so waiters poll until it is back. %s: %s"
                    log.warning(message, self._client.address, type(error).__name__, error)
            polls = min(2 * polls, _MAX_POLLS_BETWEEN_TRIES) if self.is_down else 1
            self.is_down = True
            self._poll(polls)

    def _poll(self, times: int) -> None:
        for _ in range(0 if self._closed else times):
            for handler in list(self._handlers.values()):
                handler(None)
            time.sleep(_SECONDS_BETWEEN_POLLS)

    def _connect_and_write(self) -> None:
        failovers = self._client.failovers  # Read first, so that a failover while connecting is noticed too.
        connection = self._client.subscriber()
        try:
            self._write(connection, failovers)
        finally:
            self._commands = None
            connection.disconnect()

    def _write(self, connection: AbstractConnection, failovers: int) -> None:
        """Send subscriptions and pings until the connection fails, or the client's count of failovers moves on."""
        connection.connect()
        # An ACL may allow subscribing but not publishing, and then nothing would ever be heard.
        self._client.one(Call(keys.UPTIME, ("PUBLISH", keys.PROBE_CHANNEL, "")))
        commands: queue.SimpleQueue[Words | Exception] = queue.SimpleQueue()
        with self._lock:
            self._commands, self._unanswered_since = commands, None
            for channel in self._handlers:
                commands.put(("SUBSCRIBE", channel))
        threading.Thread(target=self._read, args=(connection, commands), daemon=True).start()
        while not self._closed:
            is_idle = len(self._handlers) == len(self._permanent)
            try:
                command = commands.get(timeout=_SECONDS_BETWEEN_IDLE_PINGS if is_idle else _SECONDS_BETWEEN_PINGS)
            except queue.Empty:
                command = ("PING",)
            if isinstance(command, Exception):
                raise command
            if self._client.failovers != failovers:
                raise ConnectionError("the server is no longer the primary")
            self._unanswered_since = self._unanswered_since or time.monotonic()
            if time.monotonic() - self._unanswered_since > SECONDS_TO_REPLY:
                raise TimeoutError("no answer to a ping")
            send(connection, [command])

    def _read(self, connection: AbstractConnection, commands: "queue.SimpleQueue[Words | Exception]") -> None:
        try:
            while True:
                reply = connection.read_response(timeout=3 * _SECONDS_BETWEEN_IDLE_PINGS, disconnect_on_error=False)
                self._unanswered_since, self.is_down = None, False
                if reply[0] in (b"message", b"subscribe") and (handler := self._handlers.get(reply[1])):
                    handler(reply[2] if reply[0] == b"message" else None)
        except Exception as error:
            commands.put(error)  # The writer logs it, and closes the connection.
