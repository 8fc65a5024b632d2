"""A change to a game, as its streams and held reads are given it."""

from msgspec import json

from gofish.domain.presenters.game import show_game, view_key
from gofish.domain.presenters.language import Language
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Viewer
from gofish.services.games.snapshot import Snapshot, paced

_encode = json.Encoder().encode


class Update:
    """Many listeners share one update, and each distinct view of it is rendered only once."""

    __slots__ = ("_entries", "_rendered", "now", "table")

    def __init__(self, change: Snapshot) -> None:
        self.table, self.now = change.table, change.now
        self._entries = change.entries
        self._rendered: dict[object, bytes] = {}

    def entries_after(self, version: int) -> list[Entry]:
        return self._entries[len(self._entries) - (self.table.version - version) :]

    def as_json(self, viewer: Viewer, after: int, language: Language) -> bytes:
        """Raises if this viewer may no longer see the game."""
        view = (view_key(self.table, viewer), after, language)
        if view not in self._rendered:
            self._rendered[view] = _encode(show_game(self.table, viewer, paced(self.entries_after(after)), language))
        return self._rendered[view]


Broadcast = tuple[Update, int]  # what a listener is handed: an update, and the version that the listener had before
