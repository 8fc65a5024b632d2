"""A record's events, read in order and compared with what should have happened."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.engine.cards import Seat
from gofish.domain.engine.events import Event, SeenEvent
from gofish.domain.engine.game import GameState
from gofish.domain.presenters.events import type_of
from gofish.domain.presenters.record import record_event
from gofish.domain.presenters.record_format import RecordEvent
from gofish.domain.replay.errors import RecordError, check_equal, quoted
from gofish.domain.table.events import Entry, TableEvent

_TYPES = {type_of(kind) for kind in get_args(SeenEvent | TableEvent)}


class Position(Struct, frozen=True):
    """How things stand after one action at the table, such as a join, the deal or a move."""

    events: list[Event | TableEvent]  # that the action caused
    game: GameState | None = None  # `None` before the deal
    stand_ins: tuple[Seat, ...] = ()
    has_move: bool = False  # the action was the deal, an ask, a give or a lay


class Log:
    """A cursor in a record's events, which moves only past events that have been checked."""

    def __init__(self, events: Sequence[RecordEvent], record_format: int) -> None:
        self.format = record_format
        self.lowest_format = 1  # that can hold the events so far
        self._events = events
        self._place = 0
        self._checked: list[Event | TableEvent] = []

    @property
    def next(self) -> RecordEvent:
        if self._place == len(self._events):
            raise RecordError(".events", "ends before the game does.")
        return self._events[self._place]

    def expect(self, *events: Event | TableEvent) -> None:
        """Step over these events, which must be the next ones."""
        for event in events:
            found = self.next
            check_equal(self._path, found, self._as_written(event, self._place), "the replay")
            if self._place and found.at < self._events[self._place - 1].at:
                raise RecordError(f"{self._path}.at", "is earlier than the event before it.")
            self._place += 1
        self._checked += events

    def take_checked(self) -> list[Event | TableEvent]:
        """The events that were stepped over since the last call."""
        checked, self._checked = self._checked, []
        return checked

    def ends_with_claim_after(self, books: Sequence[Event]) -> bool:
        """Whether all that is left is these events and a claim, at one time, as the events of one action are."""
        last = self._events[-1]
        if self._place + len(books) + 1 != len(self._events) or last.reason != "claimed" or last.at != self.next.at:
            return False
        return all(
            self._events[place] == self._as_written(book, place) for place, book in enumerate(books, self._place)
        )

    def needs_format(self, number: int) -> bool:
        """Note that the next event came in with this format, and return whether the record's format allows it."""
        self.lowest_format = max(self.lowest_format, number)
        return self.format >= number

    def expect_end(self) -> None:
        if self._place < len(self._events):
            raise RecordError(self._path, "comes after the game's end.")

    def impossible(self, reason: str) -> RecordError:
        """The error that says why the next event cannot have happened."""
        if self.next.type not in _TYPES:
            return RecordError(
                f"{self._path}.type", f"is {quoted(self.next.type)}, which is no event that this release knows."
            )
        return RecordError(self._path, f"({self.next.type}) cannot have happened: {reason}")

    def _as_written(self, event: Event | TableEvent, place: int) -> RecordEvent:
        """How a true record shows this event at this place. The time cannot be derived, so it is the record's own."""
        return replace(record_event(Entry(place + 1, 0, event)), at=self._events[place].at)

    @property
    def _path(self) -> str:
        return f".events[{self._place}]"
