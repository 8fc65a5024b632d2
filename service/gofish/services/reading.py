"""Loading a game."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from gofish.domain.table.checks import viewer_seat
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.services.auth import Caller
from gofish.services.idempotency import IdempotentRequest
from gofish.store import games, keys
from gofish.store.formats import Receipt, unpack_entries, unpack_receipt, unpack_state
from gofish.store.redis.calls import Call
from gofish.store.redis.client import unreadable

Reader = Callable[[Call], Any]


class Snapshot(Struct, frozen=True):
    """A game, or its absence, at one instant by Redis's clock."""

    micros: int
    state: bytes = b""
    table: Table | None = None
    entries: list[Entry] = []
    receipt: Receipt | None = None

    @property
    def now(self) -> Millis:
        return self.micros // 1000

    def existing(self) -> Table:
        if not self.table:
            raise ServiceError("game_not_found", "There is no such game. Check its id; old games expire.")
        return self.table


class Reading(Struct, frozen=True):
    """A game, and the end of its log."""

    table: Table
    entries: list[Entry]
    replayed: bool = False


def load(reader: Reader, game_id: str, after: int | None = None, attempt: IdempotentRequest | None = None) -> Snapshot:
    """With the events `after` some number, and the receipt if this attempt has been made before."""
    call = games.load(game_id, after, attempt.name if attempt else b"")
    micros, state, log_length, stored_receipt, tail = reader(call)
    if state is None:
        return Snapshot(micros)
    table = unpack_state(state)
    if table.version != log_length or table.id != game_id:
        raise unreadable("is damaged")
    entries = unpack_entries(table, tail) if tail else []
    receipt = unpack_receipt(stored_receipt) if stored_receipt else None
    if attempt and receipt:
        attempt.check_against(receipt)
    return Snapshot(micros, state, table, entries, receipt)


def read_game(caller: Caller, game_id: str, after: int | None = None, *, again: bool = False) -> Reading:
    """Load a game that the caller may see now."""
    snapshot = load(caller.read_again if again else caller.read, game_id, after)
    table = snapshot.existing()
    viewer_seat(table, caller.id)
    return Reading(table, snapshot.entries)


def sort_key_of(table: Table) -> bytes:
    return keys.sort_key(table.created_at * 1000 + table.tiebreak, table.id)
