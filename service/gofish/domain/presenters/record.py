"""The record of a finished game: the one answer that hides nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from gofish.domain.defaults import without_defaults
from gofish.domain.engine.cards import RANK_OF
from gofish.domain.engine.chance import shuffled_deck
from gofish.domain.engine.events import Dealt, Started
from gofish.domain.engine.game import GameState
from gofish.domain.presenters.events import type_of
from gofish.domain.presenters.game import commitment_of
from gofish.domain.presenters.record_format import (
    PracticeDeck,
    Record,
    RecordBook,
    RecordEvent,
    RecordResult,
    RecordRules,
    RecordSeat,
)
from gofish.domain.presenters.times import time_at
from gofish.domain.table.checks import finished_game, seat_for
from gofish.domain.table.events import Entry, Rematch
from gofish.domain.table.state import Sitter, Table, Viewer


def show_record(table: Table, viewer: Viewer, log: Iterable[Entry]) -> Record:
    seat_for(table, viewer)
    game = finished_game(table)
    practice = table.setup.practice
    events = [record_event(entry) for entry in takewhile(lambda entry: not isinstance(entry.event, Rematch), log)]
    return Record(
        format=_lowest_format(table, events),
        id=table.id,
        rules=RecordRules.of(game.rules),
        seats=record_seats(table.seats, game),
        commitment=commitment_of(table),
        seed=table.seed,
        practice=PracticeDeck(practice.deck) if practice else None,
        deck=shuffled_deck(game.key, practice.deck if practice else ()),
        events=events,
        result=record_result(game),
    )


def _lowest_format(table: Table, events: list[RecordEvent]) -> int:
    """The oldest format that can hold this game, so that as many releases as possible can verify it."""
    if events[0].bot:  # Only a tournament seats a bot first.
        return 4
    timeouts: Counter[object] = Counter()
    for event in events:
        if event.type == "timed_out":
            timeouts[event.seat] += 1
        is_lost_at_first_timeout = event.type == "left" and event.reason == "timed_out" and timeouts[event.seat] == 1
        if is_lost_at_first_timeout or event.reason == "claimed":
            return 3
    return 2 if table.organization.is_refereed or table.organization.declined else 1


def record_seats(sitters: Sequence[Sitter], game: GameState) -> list[RecordSeat]:
    return [
        RecordSeat(
            seat,
            sitter.player_id,
            sitter.name,
            sitter.bot,
            sitter.stand_in,
            card_count=len(game.hands[seat]),
            books=[RecordBook(RANK_OF[book[0]], book) for book in game.books[seat]],
        )
        for seat, sitter in enumerate(sitters)
    ]


def record_result(game: GameState) -> RecordResult:
    assert game.result
    return RecordResult(game.result.winners, game.result.reason, game.result.forfeited)


def record_event(entry: Entry) -> RecordEvent:
    kind = type_of(Started if isinstance(entry.event, Dealt) else entry.event)
    return RecordEvent(seq=entry.seq, type=kind, at=time_at(entry.at), **without_defaults(entry.event))
