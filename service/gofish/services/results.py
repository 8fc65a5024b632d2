"""What services return of a game. It has every secret: a presenter decides what each viewer sees."""

import time
from collections.abc import Iterable, Iterator

from msgspec import Struct, json

from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.language import Language
from gofish.domain.table.checks import viewer_seat
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Table

_EVENTS_BETWEEN_PAUSES = 200

_encode = json.Encoder().encode


class GameResult(Struct, frozen=True):
    """A game and the end of its log."""

    table: Table
    entries: list[Entry]
    replayed: bool = False


class Update:
    """A change that many listeners share. Each distinct view of it is rendered once."""

    __slots__ = ("_entries", "_rendered", "table")

    def __init__(self, table: Table, entries: list[Entry]) -> None:
        self.table = table
        self._entries = entries
        self._rendered: dict[object, bytes] = {}

    def entries_after(self, version: int) -> list[Entry]:
        return self._entries[len(self._entries) - (self.table.version - version) :]

    def as_json(self, player_id: str, after: int, language: Language) -> bytes:
        """Raises if this player may no longer look."""
        view = (viewer_seat(self.table, player_id), after, language)
        if view not in self._rendered:
            self._rendered[view] = _encode(show_game(self.table, player_id, paced(self.entries_after(after)), language))
        return self._rendered[view]


Delivery = tuple[Update, int]  # with the version that its listener had before


def paced(entries: list[Entry]) -> Iterable[Entry]:
    """The same entries, with pauses in which other requests run while a long log is presented."""

    def with_pauses() -> Iterator[Entry]:
        for start in range(0, len(entries), _EVENTS_BETWEEN_PAUSES):
            yield from entries[start : start + _EVENTS_BETWEEN_PAUSES]
            time.sleep(0.001)

    return with_pauses() if len(entries) > _EVENTS_BETWEEN_PAUSES else entries
