"""The record of a finished game: the one answer that hides nothing."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from gofish.domain.engine.cards import Cards
from gofish.domain.engine.chance import shuffled_deck
from gofish.domain.engine.events import Dealt, Started
from gofish.domain.engine.game import Result
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import board_of
from gofish.domain.presenters.events import EventFields, type_of
from gofish.domain.presenters.game import Seat, commitment_of, show_seats
from gofish.domain.presenters.times import time_at
from gofish.domain.table.checks import finished_game, seat_for
from gofish.domain.table.events import Entry, Rematch
from gofish.domain.table.state import Table, Viewer

RECORD_FORMAT = 3  # the newest


class RecordEvent(EventFields, kw_only=True):
    """An event with every card shown and no text. `started` has `hands`, a list for each seat."""

    hands: tuple[Cards, ...] | UnsetType = UNSET


class PracticeDeck(Struct):
    """The cards that a practice game's creator put on top."""

    deck: Cards


class Record(Struct):
    """All that is needed to check a finished game. `deck` is the 52 cards, top first."""

    format: int
    id: str
    rules: Rules
    seats: list[Seat]
    commitment: str | None
    seed: str
    practice: PracticeDeck | None
    deck: Cards
    events: list[RecordEvent]
    result: Result


def show_record(table: Table, viewer: Viewer, log: Iterable[Entry]) -> Record:
    seat_for(table, viewer)
    game = finished_game(table)
    assert game.result
    practice = table.setup.practice
    events = [record_event(entry) for entry in takewhile(lambda entry: not isinstance(entry.event, Rematch), log)]
    return Record(
        format=_lowest_format(table, events),
        id=table.id,
        rules=game.rules,
        seats=show_seats(table.seats, board_of(game)),
        commitment=commitment_of(table),
        seed=table.seed,
        practice=PracticeDeck(practice.deck) if practice else None,
        deck=shuffled_deck(game.key, practice.deck if practice else ()),
        events=events,
        result=game.result,
    )


def _lowest_format(table: Table, events: list[RecordEvent]) -> int:
    """The oldest format that can hold this game, so that as many releases as possible can verify it."""
    timeouts: Counter[object] = Counter()
    for event in events:
        if event.type == "timed_out":
            timeouts[event.seat] += 1
        is_lost_at_first_timeout = event.type == "left" and event.reason == "timed_out" and timeouts[event.seat] == 1
        if is_lost_at_first_timeout or event.reason == "claimed":
            return 3
    return 2 if table.organization.is_refereed or table.organization.declined else 1


def record_event(entry: Entry) -> RecordEvent:
    kind = type_of(Started if isinstance(entry.event, Dealt) else entry.event)
    return RecordEvent(seq=entry.seq, type=kind, at=time_at(entry.at), **asdict(entry.event))
