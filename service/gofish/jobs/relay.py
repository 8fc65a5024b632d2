"""The relay job. A worker copies its own changes' notices to the feed at once, and looks seldom for anybody else's."""

import math
import threading
import time

from gofish.jobs.common import SECONDS_BETWEEN_SCANS, report_failure
from gofish.services.backend import Backend
from gofish.services.feed import relay

_SECONDS_BETWEEN_ROUNDS = 0.02  # so that a busy worker copies many changes for each round trip


def run_relay(backend: Backend, stop: threading.Event) -> None:
    """Does one last round after `stop`."""
    schedule, scan_at = backend.relay_schedule, -math.inf
    while True:
        is_last = stop.is_set()
        try:
            if time.monotonic() >= scan_at and not is_last:
                schedule.expect(dict.fromkeys(backend.outboxes.ages(), 0))
                scan_at = time.monotonic() + SECONDS_BETWEEN_SCANS
                backend.feed.append([])  # A quiet feed must lose its old notices too.
            if due := schedule.take_due():
                relay(backend, due)
                stop.wait(_SECONDS_BETWEEN_ROUNDS)
        except Exception as error:
            stop.wait(report_failure("relay", error))
        if is_last:
            return
        if not stop.is_set():
            schedule.sleep_until(min(schedule.earliest(), scan_at))
