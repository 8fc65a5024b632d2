"""Acting on deadlines that have passed. Every worker sweeps, and none owns a clock."""

import logging
import threading

from gofish.domain.table import clock
from gofish.domain.table.draft import Draft
from gofish.errors import ServiceError
from gofish.services.backend import Backend
from gofish.services.commit import commit
from gofish.store import keys
from gofish.store.games import StoredGame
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
    sort_keys = backend.deadlines.claim(_CLAIMS_A_PARTITION, CLAIM_MILLIS)
    for sort_key in sort_keys:
        try:
            _run_out(backend, sort_key)
        except ServiceError as refusal:
            if refusal.code == "unreadable":
                log.warning("The clock of game %s waits: %s", keys.game_id_in(sort_key), refusal.detail)
        except Exception:
            log.exception("The clock of game %s failed.", keys.game_id_in(sort_key))
    return len(sort_keys)


def _run_out(backend: Backend, sort_key: keys.SortKey) -> None:
    lag = 0

    def decide(stored: StoredGame) -> Draft:
        nonlocal lag
        if not stored.table:
            backend.lists.remove_expired([sort_key])
        draft = Draft(stored.existing(), stored.now)
        lag = draft.now - (draft.table.deadline or draft.now)
        clock.run_out(draft)
        return draft

    if commit(backend, keys.game_id_in(sort_key), decide).entries:
        metrics.CLOCK_LAG.observe(lag / 1000)
