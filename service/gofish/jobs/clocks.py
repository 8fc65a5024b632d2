"""The clock job. Every worker runs it, and none owns a clock: each sleeps until the next deadline that it knows of.

Players must not lose a turn because the service was down. So workers keep writing a heartbeat to Redis. A worker that
finds the last heartbeat more than 2 s overdue, or that Redis has just refused, concludes that there was an outage, and
extends the clocks.
"""

import logging
import math
import random
import threading
import time

from gofish.domain.table.clock import GRACE
from gofish.errors import ServiceError
from gofish.jobs.common import SECONDS_BETWEEN_SCANS, report_failure
from gofish.services.games.clocks import Clocks
from gofish.services.games.commit import Committed
from gofish.services.schedule import Schedule
from gofish.store import keys
from gofish.store.deadlines import DeadlineRepository, Uptime
from gofish.store.pubsub import Subscriber

log = logging.getLogger(__name__)

LEASE_MILLIS = 3000
LEASES_A_PARTITION = 8
_SECONDS_BETWEEN_HEARTBEATS = 1  # while some deadline is near; otherwise a heartbeat goes with each scan
_SECONDS_OF_SLACK = 2  # A heartbeat that is later than this means that there was an outage.
_EXTENDED_AT_A_TIME = 32


class ClockJob:
    def __init__(self, clocks: Clocks, deadlines: DeadlineRepository, subscriber: Subscriber) -> None:
        self.schedule = Schedule()
        self._clocks = clocks
        self._deadlines = deadlines
        self._subscriber = subscriber
        self._scanned_at = self._beat_at = -math.inf
        self._beat_interval = 0.0
        self._uptime = Uptime(0, 0, 0)
        self._has_seen_outage = False  # since this worker's last heartbeat
        self._to_extend: list[keys.SortKey] = []  # games whose clocks are owed time for an outage

    def on_commit(self, committed: Committed) -> None:
        table = committed.change.table
        if table.deadline and committed.is_confirmed:
            self.schedule.expect({keys.partition_of(table.id).number: table.deadline - committed.now})

    def run(self, stop: threading.Event) -> None:
        self._subscriber.subscribe(keys.DEADLINES_CHANNEL, self._on_signal, permanent=True)
        while not stop.is_set():
            try:
                self.schedule.sleep_until(self.step())
            except Exception as error:
                stop.wait(report_failure("clock", error))

    def step(self) -> float:
        """Do what is due, and return the time at which more will be."""
        try:
            return self._step()
        except Exception as error:
            self._scanned_at = self._beat_at = -math.inf
            # Redis has refused players too, though perhaps too briefly to leave a gap between heartbeats.
            self._has_seen_outage |= isinstance(error, ServiceError) and error.code == "unavailable"
            raise

    def _step(self) -> float:
        schedule = self.schedule
        if time.monotonic() >= self._scanned_at + SECONDS_BETWEEN_SCANS:
            self._scanned_at = time.monotonic()
            schedule.expect(self._deadlines.earliest())
        self._beat_if_due()
        batch, self._to_extend = self._to_extend[:_EXTENDED_AT_A_TIME], self._to_extend[_EXTENDED_AT_A_TIME:]
        if due := schedule.take_due():
            leased, delays = self._deadlines.lease(due, LEASES_A_PARTITION, LEASE_MILLIS)
            schedule.expect(delays)
            batch = leased + batch
            if leased:  # A primary may have begun to refuse moves since the last heartbeat.
                self._deadlines.check_serving()
        for key in batch:
            self._beat_if_due()
            self.run_clock(key, self._uptime)
        if self._to_extend:
            return 0
        return min(schedule.earliest(), self._beat_at + self._beat_interval, self._scanned_at + SECONDS_BETWEEN_SCANS)

    def run_clock(self, key: keys.SortKey, uptime: Uptime) -> None:
        """A failure must not stop the other games' clocks. This game is tried again when its lease runs out."""
        try:
            self._clocks.run(key, uptime)
        except ServiceError as error:
            if error.code == "unreadable":
                log.warning("The clock of game %s waits: %s", keys.game_id_in(key), error.detail)
        except Exception:
            log.exception("The clock of game %s failed.", keys.game_id_in(key))

    def _beat_if_due(self) -> None:
        now = time.monotonic()
        # A short outage matters only to a clock that is nearly due, so only then are heartbeats frequent. While pub/sub
        # is down they are frequent too, since this worker may not have heard of the nearest deadline.
        is_near = self.schedule.earliest() - now < GRACE / 1000 + SECONDS_BETWEEN_SCANS + _SECONDS_OF_SLACK
        interval = _SECONDS_BETWEEN_HEARTBEATS if is_near or self._subscriber.is_down else SECONDS_BETWEEN_SCANS
        if now < self._beat_at + self._beat_interval and interval >= self._beat_interval:
            return
        uptime = self._deadlines.heartbeat((interval + _SECONDS_OF_SLACK) * 1000, after_outage=self._has_seen_outage)
        self._has_seen_outage = False
        if uptime.since != self._uptime.since and uptime.now < uptime.since + GRACE:
            self._to_extend = self._deadlines.due_by(uptime.since + GRACE)
            random.shuffle(self._to_extend)  # Every worker has the same list, so shuffling shares the work out.
            if self._to_extend:
                log.info("The service is back. %d running clocks get time to make up for it.", len(self._to_extend))
        self._uptime, self._beat_at, self._beat_interval = uptime, now, interval

    def _on_signal(self, signal: bytes | None) -> None:
        """A signal holds a partition's number, and the ms until its new earliest deadline."""
        partition, _, millis = (signal or b"").partition(b" ")
        if partition.isdigit() and millis.isdigit() and int(partition) < keys.PARTITION_COUNT:
            self.schedule.expect({int(partition): int(millis)})
        elif self._beat_interval > _SECONDS_BETWEEN_HEARTBEATS:
            self.schedule.wake()  # Pub/sub may be down, and then heartbeats must come more often.
