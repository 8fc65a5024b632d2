"""The tournament job. Every worker runs it, and none owns a tournament.

It reconciles a tournament when this worker has finished one of its games, and when it comes due in the shared queue.
"""

import logging
import threading
import time

from gofish.errors import ServiceError
from gofish.jobs.common import SECONDS_BETWEEN_SCANS, report_failure
from gofish.services.tournaments.reconciler import Reconciler
from gofish.store.tournaments import TournamentRepository

log = logging.getLogger(__name__)

# Each tournament gets a thread, so that one which deals a large round, or plays bots' games, delays no other.
MAX_AT_ONCE = 8
_LEASED_AT_A_TIME = 32


class TournamentJob:
    def __init__(self, reconciler: Reconciler, tournaments: TournamentRepository) -> None:
        self._reconciler = reconciler
        self._tournaments = tournaments
        self._running: set[str] = set()

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self._reconciler.due.clear()
            try:
                leased, millis = self._tournaments.lease(_LEASED_AT_A_TIME)
                seconds = SECONDS_BETWEEN_SCANS if millis is None else min(millis / 1000, SECONDS_BETWEEN_SCANS)
            except Exception as error:
                stop.wait(report_failure("tournament", error))
                continue
            for tournament_id in leased:
                self._reconciler.nudge(tournament_id)
            idle = [each for each in self._reconciler.nudged() if each not in self._running]
            for tournament_id in idle[: MAX_AT_ONCE - len(self._running)]:
                self._running.add(tournament_id)
                threading.Thread(target=self._reconcile, args=(tournament_id,), daemon=True).start()
            self._reconciler.due.wait(seconds)

    def _reconcile(self, tournament_id: str) -> None:
        """A failure must not stop other tournaments. This one is tried again when it next comes due, if not sooner."""
        try:
            self._reconciler.reconcile(tournament_id)
        except ServiceError as error:
            if error.code == "unavailable":
                time.sleep(report_failure("tournament", error))
                self._reconciler.nudge(tournament_id)
            else:
                log.warning("Tournament %s waits: %s", tournament_id, error.detail)
        except Exception:
            log.exception("Tournament %s could not be moved on.", tournament_id)
        finally:
            self._running.remove(tournament_id)
            self._reconciler.due.set()
