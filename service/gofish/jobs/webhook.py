"""The webhook job. It leases the notices that are due, and sends each on a thread of its own."""

import logging
import random
import threading
import time
from collections.abc import Callable

from gofish.domain.presenters.notice import Notice, show_notice
from gofish.domain.table.state import DAY
from gofish.jobs.common import SECONDS_BETWEEN_SCANS, report_failure
from gofish.jobs.webhook_client import SECONDS_TO_ANSWER, Attempt
from gofish.services.backend import Backend
from gofish.store.deliveries import Lease, Settlement
from gofish.store.feed import StoredNotice
from gofish.telemetry import metrics

log = logging.getLogger(__name__)

MAX_IN_FLIGHT = 64
RETRY_SECONDS = (1, 5, 30, 120, 600, 3600)  # The last one repeats.
MAX_AGE = 3 * DAY
LEASE_MILLIS = (SECONDS_TO_ANSWER + 5) * 1000
_SECONDS_BETWEEN_ROUNDS = 0.01  # so that one round trip settles many
_SECONDS_BETWEEN_WARNINGS = 10


class WebhookJob:
    def __init__(self, backend: Backend, send: Callable[[Notice], Attempt]) -> None:
        self._backend = backend
        self._send = send
        self._unsettled = 0  # leases that are in flight, or have ended without Redis knowing yet
        self._ended: list[Settlement] = []
        self._quiet_until = 0.0

    def run(self, stop: threading.Event) -> None:
        """After `stop` it leases no more, and returns once those in flight are settled."""
        due = self._backend.webhook_due
        while self._unsettled or not stop.is_set():
            due.clear()
            try:
                seconds = self.step(may_lease=not stop.is_set())
            except Exception as error:
                time.sleep(report_failure("webhook", error))
                continue
            if self._unsettled or not stop.is_set():
                due.wait(seconds)
                time.sleep(_SECONDS_BETWEEN_ROUNDS)

    def step(self, *, may_lease: bool = True) -> float:
        """Settle what has ended, start what is due, and say in how many seconds to look again."""
        ended = self._ended[:]
        room = MAX_IN_FLIGHT - self._unsettled + len(ended) if may_lease else 0
        if not room and not ended:
            return SECONDS_BETWEEN_SCANS  # The next delivery to end wakes the job.
        leased, dropped, next_due_in = self._backend.deliveries.settle_and_lease(ended, room, LEASE_MILLIS, MAX_AGE)
        del self._ended[: len(ended)]
        self._unsettled += len(leased) - len(ended)
        for lease in leased:
            threading.Thread(target=self._deliver, args=(lease,), daemon=True).start()
        if dropped:
            _report_dropped(dropped)
        return SECONDS_BETWEEN_SCANS if next_due_in is None else min(next_due_in / 1000, SECONDS_BETWEEN_SCANS)

    def _deliver(self, lease: Lease) -> None:
        try:
            attempt = self._send(show_notice(*lease.notice.unpacked()))
        except Exception:
            log.exception("A notice could not be sent to the webhook.")
            attempt = Attempt("error", "the error above")
        metrics.WEBHOOK_ATTEMPTS.labels(attempt.outcome).inc()
        if attempt.outcome == "delivered":
            self._ended.append(Settlement(lease.id))
        else:
            self._warn(attempt)
            # Spread, so that a receiver which comes back is not sent everything in one instant.
            seconds = RETRY_SECONDS[min(lease.failures, len(RETRY_SECONDS) - 1)] * random.uniform(0.9, 1.1)
            self._ended.append(Settlement(lease.id, lease.failures + 1, round(seconds * 1000)))
        self._backend.webhook_due.set()

    def _warn(self, attempt: Attempt) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            where = self._backend.settings.webhook_url
            log.warning("The webhook at %s failed, and will be tried again: %s.", where, attempt.cause)


def _report_dropped(dropped: list[StoredNotice | None]) -> None:
    metrics.DROPPED_DELIVERIES.inc(len(dropped))
    if trimmed := dropped.count(None):
        log.warning("%d notices left the feed before the webhook took them. See GOFISH_FEED_LENGTH.", trimmed)
    for notice in filter(None, dropped):
        log.warning("Notice %s is dropped: the webhook has not taken it in 3 days.", show_notice(*notice.unpacked()).id)
