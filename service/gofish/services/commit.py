"""The one way in which a game changes: load, decide, and store if nobody wrote meanwhile."""

import random
import time
from collections.abc import Callable

from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services.backend import Backend
from gofish.services.idempotency import IdempotentRequest
from gofish.services.reading import Reader, Reading, Snapshot, load, sort_key_of
from gofish.store import formats, games
from gofish.store.formats import Receipt
from gofish.store.games import REVISION_BYTES, Lobby
from gofish.telemetry import metrics

MAX_IDLE_RECEIPTS = 500
_SECONDS_OF_RACING = 1.5
_LOBBIES: dict[str, Lobby] = {"waiting": "open", "playing": "live"}


class _LostRaceError(Exception):
    pass


def commit(
    backend: Backend,
    reader: Reader,
    game_id: str,
    decide: Callable[[Snapshot], Draft],
    attempt: IdempotentRequest | None = None,
    after: int | None = None,
) -> Reading:
    """Store what `decide` makes of the game. After a lost race it decides again, so its answer is true."""
    give_up = time.monotonic() + _SECONDS_OF_RACING
    while time.monotonic() < give_up:
        snapshot = load(reader, game_id, after, attempt)
        try:
            if snapshot.receipt:
                _confirm(backend, snapshot)
                since_first_call = snapshot if after is not None else load(reader, game_id, snapshot.receipt.version)
                return Reading(since_first_call.existing(), since_first_call.entries, replayed=True)
            return _carry_out(backend, snapshot, decide(snapshot), attempt)
        except _LostRaceError:
            metrics.LOST_RACES.inc()
            time.sleep(random.uniform(0, 0.004))
    raise ServiceError("unavailable", "This game is changing too fast. Try again.", retry_after=1)


def _carry_out(backend: Backend, snapshot: Snapshot, draft: Draft, attempt: IdempotentRequest | None) -> Reading:
    if not draft.is_changed:
        # Even a call that changed nothing leaves a receipt: repeated later, it might change something.
        if not attempt or draft.table.idle_receipts >= MAX_IDLE_RECEIPTS:
            _confirm(backend, snapshot)
            return Reading(draft.table, snapshot.entries)
        draft.update(idle_receipts=draft.table.idle_receipts + 1)
    table = draft.sealed(backend.settings.game_ttl_millis)
    receipt = (attempt.name, formats.pack(Receipt(attempt.fingerprint, draft.before.version))) if attempt else None
    _store(backend, snapshot, table, formats.pack_state(table), draft.entries, receipt)
    if draft.moves:
        metrics.MOVES.inc(draft.moves)
    _count_statuses(snapshot.table, table)
    return Reading(table, snapshot.entries + draft.entries)


def _confirm(backend: Backend, snapshot: Snapshot) -> None:
    """Before vouching for an earlier write, make it again: WAIT speaks only of its own connection's writes."""
    if backend.settings.wait_replicas:
        _store(backend, snapshot, snapshot.existing(), snapshot.state, [], None)


def _store(
    backend: Backend,
    snapshot: Snapshot,
    table: Table,
    state: bytes,
    entries: list[Entry],
    receipt: tuple[bytes, bytes] | None,
) -> None:
    lobby = lobby_of(table)
    call = games.commit(
        table.id,
        loaded_revision=snapshot.state[:REVISION_BYTES],
        state=state,
        events=formats.pack_entries(table, entries),
        receipt=receipt,
        expires_at=table.expires_at,
        sort_key=sort_key_of(table),
        # A listed game without a clock is still swept once, to take it off the list when it expires.
        deadline=table.deadline or (table.expires_at if lobby else None),
        lobby=lobby,
    )
    if not backend.link.one(call):
        raise _LostRaceError


def lobby_of(table: Table) -> Lobby | None:
    return _LOBBIES.get(table.status) if table.setup.visibility == "public" else None


def _count_statuses(before: Table | None, after: Table) -> None:
    if not before:
        metrics.GAMES.labels("created").inc()
    if after.game and not (before and before.game):
        metrics.GAMES.labels("started").inc()
    if after.is_over and not (before and before.is_over):
        metrics.GAMES.labels(after.status).inc()
