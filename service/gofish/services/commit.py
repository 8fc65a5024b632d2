"""The one way in which a game changes: load, decide, and store if nobody wrote meanwhile."""

import random
import time
from collections.abc import Callable

from msgspec import Struct

from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services.backend import Backend
from gofish.services.idempotency import IdempotentRequest, load_with_receipt
from gofish.store.formats import Receipt
from gofish.store.games import StoredGame
from gofish.telemetry import metrics

MAX_IDLE_RECEIPTS = 500
_SECONDS_OF_RETRYING = 1.5


class GameResult(Struct, frozen=True):
    """A game and the end of its log, secrets included: a presenter decides what the caller sees."""

    table: Table
    entries: list[Entry]
    replayed: bool = False


def commit(
    backend: Backend,
    game_id: str,
    decide: Callable[[StoredGame], Draft],
    request: IdempotentRequest | None = None,
    after: int | None = None,
) -> GameResult:
    """Store what `decide` makes of the game. After a lost race it decides again, so its answer is true."""
    give_up = time.monotonic() + _SECONDS_OF_RETRYING
    while time.monotonic() < give_up:
        stored = load_with_receipt(backend, game_id, request, after)
        if stored.receipt:
            result = _replay(backend, stored, stored.receipt, after)
        else:
            result = _save(backend, stored, decide(stored), request)
        if result:
            return result
        metrics.LOST_RACES.inc()
        time.sleep(random.uniform(0, 0.004))
    raise ServiceError("unavailable", "This game is changing too fast. Try again.", retry_after=1)


def _replay(backend: Backend, stored: StoredGame, receipt: Receipt, after: int | None) -> GameResult | None:
    """The game as it is now, with the events from the first call on. `None` after a lost race."""
    if not backend.games.confirm(stored):
        return None
    if after is None:
        stored = backend.games.load(stored.existing().id, receipt.version)
    return GameResult(stored.existing(), stored.entries, replayed=True)


def _save(backend: Backend, stored: StoredGame, draft: Draft, request: IdempotentRequest | None) -> GameResult | None:
    """`None` after a lost race."""
    if not draft.is_changed:
        # Even a call that changed nothing leaves a receipt: repeated later, it might change something.
        if not request or draft.table.idle_receipts >= MAX_IDLE_RECEIPTS:
            return GameResult(draft.table, stored.entries) if backend.games.confirm(stored) else None
        draft.update(idle_receipts=draft.table.idle_receipts + 1)
    table = draft.sealed(backend.settings.game_ttl_millis)
    receipt = (request.name, Receipt(request.fingerprint, draft.before.version)) if request else None
    if not backend.games.save(stored, table, draft.entries, receipt):
        return None
    _count(stored.table, table, draft.moves)
    return GameResult(table, stored.entries + draft.entries)


def _count(before: Table | None, after: Table, moves: int) -> None:
    if moves:
        metrics.MOVES.inc(moves)
    if not before:
        metrics.GAMES.labels("created").inc()
    if after.game and not (before and before.game):
        metrics.GAMES.labels("started").inc()
    if after.is_over and not (before and before.is_over):
        metrics.GAMES.labels(after.status).inc()
