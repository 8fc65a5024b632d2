"""Redis Sentinel: one primary at a time, and the sentinels say which."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import redis
from redis.connection import AbstractConnection
from redis.exceptions import RedisError

from gofish.store.redis.address import Address, Host, Sentinels
from gofish.store.redis.calls import Call
from gofish.store.redis.client import RedisClient
from gofish.store.redis.connections import SECONDS_TO_CONNECT, new_connection
from gofish.store.redis.node import Node
from gofish.store.redis.primary import Primary, Safety, Witnesses
from gofish.store.redis.sentinel_views import SentinelViews, View

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_QUESTIONS = 0.5


class SentinelClient(RedisClient):
    """Sends every call to the primary that the best-informed sentinel names, or else to the one that was named last.

    The sentinels are asked all the time, and not only after an error, because a deposed primary may give no error.
    """

    def __init__(self, address: Address, sentinels: Sentinels, safety: Safety, max_connections: int) -> None:
        super().__init__(address, safety, max_connections)
        self._sentinels = sentinels
        self._views = SentinelViews(address.hosts)
        self._primary: Primary | None = None
        self._failovers = 0
        self._lock = threading.Lock()
        self._is_informed = threading.Event()
        self._closed = threading.Event()
        # A thread for each sentinel, so that a frozen sentinel does not delay the news from the others.
        for sentinel in set(address.hosts):
            threading.Thread(target=self._keep_asking, args=(sentinel,), daemon=True).start()

    @property
    def failovers(self) -> int:
        return self._failovers

    def subscriber(self) -> AbstractConnection:
        return new_connection(self.address, self._find_primary().host)

    def close(self) -> None:
        self._closed.set()
        if self._primary:
            self._primary.close()

    def _primaries(self) -> list[Primary]:
        return [self._primary] if self._primary else []

    def _send(self, calls: Sequence[Call]) -> list[Any]:
        try:
            return self._find_primary().run(calls)
        except RedisError as error:
            return [error] * len(calls)

    def _find_primary(self) -> Primary:
        """At the start, give most sentinels a moment to answer: the first to do so may have missed a failover."""
        if not self._is_informed.is_set():
            self._is_informed.wait(SECONDS_TO_CONNECT)
            if self._primary:
                self._is_informed.set()
        if not self._primary:
            raise redis.ConnectionError("no sentinel has named a primary yet")
        return self._primary

    def _keep_asking(self, sentinel: Host) -> None:
        login = replace(self.address, db=0, username=self._sentinels.username, password=self._sentinels.password)
        node = Node(login, sentinel, max_connections=1)
        while not self._closed.is_set():
            try:
                self._note(sentinel, _ask(node, self._sentinels.primary_name))
            except Exception as error:  # Even an answer that makes no sense must not end the asking.
                self._note(sentinel, None)
                is_refused = isinstance(error, redis.AuthenticationError)
                advice = " (see sentinel_password in GOFISH_REDIS_URL)" if is_refused else ""
                self._warn(error, f"got no primary from the sentinel {sentinel[0]}:{sentinel[1]}{advice}")
            self._closed.wait(_SECONDS_BETWEEN_QUESTIONS)
        node.close()

    def _note(self, sentinel: Host, view: View | None) -> None:
        with self._lock:
            self._views.note(sentinel, view, time.monotonic())
            if (followed := self._views.followed) and not (self._primary and self._primary.host == followed.primary):
                self._move_to(followed.primary)
            if self._views.are_most_answering():
                self._is_informed.set()

    def _move_to(self, host: Host) -> None:
        old, witnesses = self._primary, Witnesses(partial(self._replicas_in_doubt, host))
        self._primary = Primary(self.address, host, self.max_connections, self.safety, witnesses)
        if old:
            self._failovers += 1
            log.warning("Redis has failed over: the sentinels now name %s:%d as the primary.", *host)
            old.close()

    def _replicas_in_doubt(self, primary: Host) -> int:
        with self._lock:
            return self._views.replicas_in_doubt(primary, time.monotonic())


def _ask(sentinel: Node, name: str) -> View:
    fields, (host, port) = sentinel.ask(("SENTINEL", "MASTER", name), ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name))
    state = {field.decode(): value.decode() for field, value in zip(fields[::2], fields[1::2], strict=True)}
    return View.parse(state, (host.decode(), int(port)), time.monotonic())
