"""The webhook job. It leases the notices that are due, and sends each on a thread of its own."""

import logging
import random
import threading
import time
from collections.abc import Callable
from http import HTTPStatus

from gofish.domain.presenters.notice import Notice, show_notice
from gofish.domain.table.state import DAY
from gofish.jobs.common import SECONDS_BETWEEN_SCANS, report_failure
from gofish.jobs.webhook_client import SECONDS_TO_ANSWER, Attempt
from gofish.jobs.webhook_throttle import Throttle
from gofish.store.deliveries import DeliveryRepository, Lease, Settlement
from gofish.store.feed import StoredNotice
from gofish.telemetry import metrics
from gofish.webhook_settings import WebhookUrl

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 5, 30, 120, 600, 3600)  # The last one repeats.
MAX_AGE = 3 * DAY
LEASE_MILLIS = (SECONDS_TO_ANSWER + 5) * 1000
_SECONDS_BETWEEN_ROUNDS = 0.01  # so that one call to Redis records the end of many deliveries
_SECONDS_BETWEEN_WARNINGS = 10


class WebhookJob:
    def __init__(
        self, deliveries: DeliveryRepository, send: Callable[[Notice], Attempt], url: WebhookUrl, due: threading.Event
    ) -> None:
        self._deliveries = deliveries
        self._url = url  # for the log
        self._due = due  # set to wake the job
        self._send = send
        self._throttle = Throttle()
        self._unsettled = 0  # deliveries that are in flight, or whose end is not yet recorded in Redis
        self._ended: list[Settlement] = []
        self._quiet_until: dict[bool, float] = {}

    def run(self, stop: threading.Event) -> None:
        """After `stop`, start no more deliveries, and return once Redis knows how those in flight have ended."""
        due = self._due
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
        """Record the deliveries that have ended, start those that are due, and return the seconds to the next step."""
        ended = self._ended[:]
        paused_for = self._throttle.seconds_paused()
        in_flight = self._unsettled - len(ended)
        room = max(self._throttle.limit() - in_flight, 0) if may_lease else 0
        if not room and not ended:
            return paused_for or SECONDS_BETWEEN_SCANS  # A delivery that ends wakes the job sooner.
        leased, dropped, next_due_in = self._deliveries.settle_and_lease(ended, room, LEASE_MILLIS, MAX_AGE)
        del self._ended[: len(ended)]
        self._unsettled += len(leased) - len(ended)
        for lease in leased:
            threading.Thread(target=self._deliver, args=(lease,), daemon=True).start()
        if dropped:
            _report_dropped(dropped)
        return SECONDS_BETWEEN_SCANS if next_due_in is None else min(next_due_in / 1000, SECONDS_BETWEEN_SCANS)

    def _deliver(self, lease: Lease) -> None:
        # A notice that cannot be read says nothing of the receiver, so the throttle does not hear of it. It stays
        # queued until it is too old, in case a newer release can read it.
        if not (unpacked := lease.notice.unpacked()):
            self._ended.append(_retry(lease, Attempt("error", "it cannot be read")))
            self._due.set()
            return
        try:
            attempt = self._send(show_notice(*unpacked))
        except Exception:
            log.exception("A notice could not be sent to the webhook.")
            attempt = Attempt("error", "the error above")
        metrics.WEBHOOK_ATTEMPTS.labels(attempt.outcome).inc()
        self._throttle.observe(attempt)
        if attempt.outcome == "delivered":
            self._ended.append(Settlement(lease.id))
        else:
            self._report(attempt)
            self._ended.append(_retry(lease, attempt))
        self._due.set()

    def _report(self, attempt: Attempt) -> None:
        """Log a failure, at most once in a while. A 410 is counted apart, so that other failures cannot hide it."""
        is_gone, where = attempt.status == HTTPStatus.GONE, self._url
        if time.monotonic() < self._quiet_until.get(is_gone, 0):
            return
        self._quiet_until[is_gone] = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
        if is_gone:
            log.error(
                "The webhook at %s answered 410 Gone, so it is paused for an hour, and its notices wait. "
                "Correct the receiver or GOFISH_WEBHOOK_URL, and restart to resume at once.",
                where,
            )
        else:
            paused_for = self._throttle.seconds_paused()
            pause = f" All deliveries pause for {paused_for:.0f} s." if paused_for else ""
            log.warning("The webhook at %s failed, and will be tried again: %s.%s", where, attempt.cause, pause)


def _retry(lease: Lease, attempt: Attempt) -> Settlement:
    if attempt.status == HTTPStatus.GONE:
        # The fault is the address's and not this notice's, so leave the notice due for a worker that has restarted.
        return Settlement(lease.id, failures=max(lease.failures, 1), retry_in=0)
    # The delays are spread at random, so that a receiver which comes back is not sent everything in one instant.
    seconds = RETRY_SECONDS[min(lease.failures, len(RETRY_SECONDS) - 1)] * random.uniform(0.9, 1.1)
    return Settlement(lease.id, lease.failures + 1, round(max(seconds, attempt.retry_after) * 1000))


def _report_dropped(dropped: list[StoredNotice | None]) -> None:
    metrics.DROPPED_DELIVERIES.inc(len(dropped))
    if trimmed := dropped.count(None):
        log.warning("%d notices left the feed before the webhook took them. See GOFISH_FEED_LENGTH.", trimmed)
    for unpacked in filter(None, (notice.unpacked() for notice in dropped if notice)):
        log.warning("Notice %s is dropped: the webhook has not taken it in 3 days.", show_notice(*unpacked).id)
