"""The one way in which a game changes: load, decide, and store if nobody wrote meanwhile."""

import random
import time
from collections.abc import Callable

from gofish.actions import formats
from gofish.actions.backend import Backend
from gofish.actions.formats import Receipt
from gofish.actions.reading import Reader, Reading, Snapshot, label_of, load
from gofish.actions.receipts import Attempt
from gofish.refusal import Refusal
from gofish.store import games
from gofish.store.games import REVISION_BYTES, Lobby
from gofish.table.draft import Draft
from gofish.table.events import Entry
from gofish.table.state import Table
from gofish.telemetry import metrics

MAX_IDLE_RECEIPTS = 500
_SECONDS_OF_RACING = 1.5
_LOBBIES: dict[str, Lobby] = {"waiting": "open", "playing": "live"}


def commit(
    backend: Backend,
    reader: Reader,
    game_id: str,
    decide: Callable[[Snapshot], Draft],
    attempt: Attempt | None = None,
    after: int | None = None,
) -> Reading:
    """Store what `decide` makes of the game. After a lost race it decides again, so its answer is true."""
    give_up = time.monotonic() + _SECONDS_OF_RACING
    while True:
        snapshot = load(reader, game_id, after, attempt.name if attempt else b"")
        if attempt and snapshot.receipt:
            attempt.check_against(snapshot.receipt)
            if _confirm(backend, snapshot):
                if after is None:
                    snapshot = load(reader, game_id, snapshot.receipt.version)
                return Reading(snapshot.existing(), snapshot.entries, replayed=True)
        elif reading := _carry_out(backend, snapshot, decide(snapshot), attempt):
            return reading
        metrics.LOST_RACES.inc()
        if time.monotonic() > give_up:
            raise Refusal("unavailable", "This game is changing too fast. Try again.", retry_after=1)
        time.sleep(random.uniform(0, 0.004))


def _carry_out(backend: Backend, snapshot: Snapshot, draft: Draft, attempt: Attempt | None) -> Reading | None:
    if draft.table is snapshot.table:
        # Even a call that changed nothing leaves a receipt: repeated later, it might change something.
        if not attempt or draft.table.idle_receipts >= MAX_IDLE_RECEIPTS:
            return Reading(draft.table, snapshot.entries) if _confirm(backend, snapshot) else None
        draft.update(idle_receipts=draft.table.idle_receipts + 1)
    table = draft.sealed(backend.settings.game_ttl_millis)
    receipt = None
    if attempt:
        receipt = attempt.name, formats.pack(Receipt(attempt.fingerprint, table.version - len(draft.entries)))
    if not _store(backend, snapshot, table, formats.pack_state(table), draft.entries, receipt):
        return None
    if draft.moves:
        metrics.MOVES.inc(draft.moves)
    _count_statuses(snapshot.table, table)
    return Reading(table, snapshot.entries + draft.entries)


def _confirm(backend: Backend, snapshot: Snapshot) -> bool:
    """Before vouching for an earlier write, make it again: WAIT speaks only of its own connection's writes."""
    if not backend.settings.wait_replicas:
        return True
    return _store(backend, snapshot, snapshot.existing(), snapshot.state, [], None)


def _store(
    backend: Backend,
    snapshot: Snapshot,
    table: Table,
    state: bytes,
    entries: list[Entry],
    receipt: tuple[bytes, bytes] | None,
) -> bool:
    lobby = lobby_of(table)
    call = games.commit(
        table.id,
        loaded_revision=snapshot.state[:REVISION_BYTES],
        state=state,
        events=formats.pack_entries(table, entries),
        receipt=receipt,
        expires_at=table.expires_at,
        label=label_of(table),
        # A listed game without a clock is still swept once, to take it off the list when it expires.
        deadline=table.deadline or (table.expires_at if lobby else None),
        lobby=lobby,
    )
    return bool(backend.link.one(call))


def lobby_of(table: Table) -> Lobby | None:
    return _LOBBIES.get(table.status) if table.setup.visibility == "public" else None


def _count_statuses(before: Table | None, after: Table) -> None:
    if not before:
        metrics.GAMES.labels("created").inc()
    if after.game and not (before and before.game):
        metrics.GAMES.labels("started").inc()
    if after.is_over and not (before and before.is_over):
        metrics.GAMES.labels(after.status).inc()
