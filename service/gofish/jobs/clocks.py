"""Acting on deadlines that have passed. Every worker sweeps, and none owns a clock."""

import logging
import threading

from gofish.domain.table import clock
from gofish.domain.table.draft import Draft
from gofish.errors import Refusal
from gofish.services.backend import Backend
from gofish.services.commit import commit
from gofish.services.reading import Snapshot
from gofish.store import games, keys
from gofish.telemetry import metrics

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 0.25
CLAIM_MILLIS = 3000
_CLAIMS_A_PARTITION = 8


def keep_sweeping(backend: Backend, stop: threading.Event) -> None:
    while not stop.wait(SECONDS_BETWEEN_SWEEPS):
        try:
            while sweep(backend) and not stop.is_set():
                pass
        except Exception:
            log.exception("A sweep of the clocks failed.")


def sweep(backend: Backend) -> int:
    """Claim some deadlines that have passed, act on them, and say how many there were."""
    claims = [games.claim_deadlines(each, _CLAIMS_A_PARTITION, CLAIM_MILLIS) for each in keys.PARTITIONS]
    labels = [label for reply in backend.link.run(claims) if isinstance(reply, list) for label in reply]
    for label in labels:
        try:
            _run_out(backend, label)
        except Refusal as refusal:
            if refusal.code == "unreadable":
                log.warning("The clock of game %s waits: %s", keys.game_id_in(label), refusal.detail)
        except Exception:
            log.exception("The clock of game %s failed.", keys.game_id_in(label))
    return len(labels)


def _run_out(backend: Backend, label: bytes) -> None:
    lag = 0

    def decide(snapshot: Snapshot) -> Draft:
        nonlocal lag
        if not snapshot.table:
            backend.link.one(games.unlist(label))
        draft = Draft(snapshot.existing(), snapshot.now)
        lag = draft.now - (draft.table.deadline or draft.now)
        clock.run_out(draft)
        return draft

    if commit(backend, backend.link.one, keys.game_id_in(label), decide).entries:
        metrics.CLOCK_LAG.observe(lag / 1000)
