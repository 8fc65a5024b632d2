"""A change to a table in the making."""

from typing import Any

from msgspec.structs import replace

from gofish.domain.engine.cards import Seat
from gofish.domain.engine.events import Event
from gofish.domain.table.events import Entry, TableEvent
from gofish.domain.table.state import DAY, HOUR, Millis, Table

PUBLIC_WAIT: Millis = HOUR
KEEP_CANCELLED: Millis = DAY


class Draft:
    """Collects the next table and its events. A refusal drops the draft, so it changes nothing."""

    def __init__(self, table: Table, now: Millis) -> None:
        self.before = self.table = table
        self.now = now
        self.entries: list[Entry] = []
        self.rewrites: list[Entry] = []  # earlier entries, as they must now read
        self.moves = 0

    @property
    def version(self) -> int:
        return self.before.version + len(self.entries)

    @property
    def is_changed(self) -> bool:
        return self.table is not self.before or bool(self.entries or self.rewrites)

    @property
    def is_visible(self) -> bool:
        """Whether those who follow the game would see a difference."""
        return bool(self.entries) or self.table.deadline != self.before.deadline

    @property
    def newly_awaited(self) -> list[str]:
        """The players for whom the game has begun to wait."""
        if (player_id := self.table.player_to_move) and player_id != self.before.player_to_move:
            return [player_id]
        return [] if self.before.version else self.table.awaited_guests

    def update(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)

    def organize(self, **fields: Any) -> None:
        self.update(organization=replace(self.table.organized, **fields))

    def update_seat(self, seat: Seat, **fields: Any) -> None:
        seats = list(self.table.seats)
        seats[seat] = replace(seats[seat], **fields)
        self.update(seats=tuple(seats))

    def log(self, *events: Event | TableEvent, player_id: str | None = None) -> None:
        # A failover may bring a slower clock, but a log's times never go back.
        at = max(self.now, self.table.changed_at)
        self.entries += [Entry(seq, at, event, player_id) for seq, event in enumerate(events, self.version + 1)]

    def sealed(self, keep: Millis) -> Table:
        """The table to store. Only events move its version and times, so a private change shows nowhere."""
        table = self.table
        if not self.entries:
            return table
        deadline = table.deadline
        if table.cancelled:
            keep, deadline = min(keep, KEEP_CANCELLED), None
        elif not table.game and table.setup.visibility == "public":
            deadline = table.organized.starts_at or self.now + PUBLIC_WAIT
        changed_at = self.entries[-1].at
        return replace(
            table, version=self.version, changed_at=changed_at, expires_at=self.now + keep, deadline=deadline
        )
