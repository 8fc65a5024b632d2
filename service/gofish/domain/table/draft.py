"""A change to a table, while it is being worked out."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from gofish.domain.engine.cards import Seat
from gofish.domain.engine.events import Event
from gofish.domain.table.events import Entry, TableEvent
from gofish.domain.table.state import DAY, HOUR, Millis, Table

LONGEST_WAIT: Millis = HOUR  # How long a table that nobody may be coming to stays open without a change.
KEEP_CANCELLED: Millis = DAY


class Draft:
    """Collects the next table and its events. If a command is refused, its draft is dropped, so nothing changes."""

    def __init__(self, table: Table, now: Millis) -> None:
        self.before = self.table = table
        self.now = now
        self.entries: list[Entry] = []
        self.rewrites: list[Entry] = []  # new versions of earlier entries, such as with a name erased
        self.moves = 0
        self.pause: Callable[[], None] = lambda: None  # called between bots' moves, so that a server can do other work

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
        """The players to wake: the one whose turn it has become, or else those who have just been invited."""
        if (player_id := self.table.player_to_move) and player_id != self.before.player_to_move:
            return [player_id]
        return self.newly_invited

    @property
    def newly_seated(self) -> list[str]:
        """The players who sit down in this change, or take their seat back from a stand-in."""
        if self.table.joins == self.before.joins:
            return []
        return [player_id for player_id in self.table.people if player_id not in self.before.people]

    @property
    def newly_invited(self) -> list[str]:
        """The players whom this change invites. Only the change that creates a table invites anybody."""
        return [] if self.before.version else self.table.awaited_guests

    def update(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)

    def organize(self, **fields: Any) -> None:
        self.update(organization=replace(self.table.organization, **fields))

    def update_seat(self, seat: Seat, **fields: Any) -> None:
        seats = list(self.table.seats)
        seats[seat] = replace(seats[seat], **fields)
        self.update(seats=tuple(seats))

    def log(self, *events: Event | TableEvent, player_id: str | None = None) -> None:
        # After a failover, Redis's clock may be behind the old one's. The times in a log must still never go back.
        at = max(self.now, self.table.changed_at)
        self.entries += [Entry(seq, at, event, player_id) for seq, event in enumerate(events, self.version + 1)]

    def sealed(self, keep: Millis) -> Table:
        """The table to store, which is kept for `keep` after its latest event.

        Only events move the version and the times. A change without one, such as a new give policy, is private, and
        other players must not be able to tell that it happened.
        """
        table = self.table
        if self.entries:
            keep = min(keep, KEEP_CANCELLED) if table.cancelled else keep
            table = replace(
                table,
                version=self.version,
                changed_at=self.entries[-1].at,
                expires_at=self.now + keep,
                deadline=table.deadline if table.game else self._end_of_wait(),
            )
        # A short `keep` must not let the game expire before its clock is due, with time to spare for acting on it.
        if table.deadline and self.is_visible and table.expires_at < (needed := table.deadline + min(keep, HOUR)):
            table = replace(table, expires_at=needed)
        return table

    def _end_of_wait(self) -> Millis | None:
        """When a table that has not been dealt is filled with bots or cancelled, unless it changes first."""
        table = self.table
        if table.cancelled:
            return None
        if table.setup.visibility == "public":
            return table.organization.starts_at or self.now + LONGEST_WAIT
        return self.now + LONGEST_WAIT if table.waits_in_vain and len(table.people) == 1 else None
