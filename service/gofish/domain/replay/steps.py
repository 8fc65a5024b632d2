"""The Replay: a finished game as steps, with every hand shown. It is made from the positions that verify its record."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from gofish.domain.bots.clues import learn, no_clues
from gofish.domain.engine.cards import Cards
from gofish.domain.engine.events import Dealt
from gofish.domain.engine.game import Result
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import as_seen_by, board_of, view_of
from gofish.domain.presenters.events import Event, reword
from gofish.domain.presenters.game import Book, Seat, show_books, show_seats
from gofish.domain.presenters.hint import Hint, hint_for
from gofish.domain.presenters.labels import labels_for
from gofish.domain.presenters.language import Language
from gofish.domain.presenters.narration import Narrator
from gofish.domain.presenters.record_format import Record
from gofish.domain.replay.checks import checked_positions
from gofish.domain.replay.log import Position
from gofish.domain.replay.reading import Pause, never_pause
from gofish.domain.table.erasure import ERASED_NAME
from gofish.domain.table.events import TableEvent
from gofish.domain.table.state import Sitter

# The service's own names are half as long at most. A record may hold any, and every sentence repeats a label.
_LONGEST_LABEL = 64


class ReplayEvent(Event, kw_only=True):
    """An event of the record, with every card and a sentence. `started` has `hands`, a list for each seat."""

    hands: tuple[Cards, ...] | UnsetType = UNSET


class ReplayStep(Struct):
    """The deal, an ask, a lay or an end without a move, and the table after all that followed from it."""

    version: Annotated[int, Meta(description="The `seq` of this step's last event.")]
    events: list[ReplayEvent]
    hands: Annotated[tuple[Cards, ...], Meta(description="By seat.")]
    books: Annotated[list[list[Book]], Meta(description="By seat.")]
    stock_count: int
    to_move: Annotated[int | None, Meta(description="The seat that asks or lays next, if any does.")]
    hint: Annotated[Hint | None, Meta(description="The hint at this `version`, if `to_move` is the `seat` you chose.")]


class Replay(Struct):
    """A finished game, step by step, with every hand face up."""

    id: str
    rules: Rules
    result: Result
    seats: list[Seat]
    steps: list[ReplayStep]


class NoSuchSeatError(Exception):
    """The replay was asked for from a seat that its game lacks."""


def replay_of(record: Record, seat: int | None, language: Language, pause: Pause = never_pause) -> Replay:
    """The game as told to `seat`, with its hints, or to a watcher. Raises `RecordError` if the record is not true."""
    positions = []
    for position in checked_positions(record):
        positions.append(position)
        pause()
    if seat is not None and seat not in range(len(record.seats)):
        raise NoSuchSeatError(f"Must be 0 to {len(record.seats) - 1}, since this game has {len(record.seats)} seats.")
    labels = labels_for(tuple(each.name[:_LONGEST_LABEL] for each in record.seats))
    game = positions[-1].game
    assert game and game.result
    # A record marks a deleted player only by the name that took the place of theirs.
    sitters = [
        Sitter(each.name, each.player_id, each.bot, stand_in=each.stand_in, is_deleted=each.name == ERASED_NAME)
        for each in record.seats
    ]
    seats = show_seats(sitters, board_of(game), labels, has_clock=False)
    steps = _steps(record, positions, Narrator(language, labels, seat), pause)
    return Replay(record.id, game.rules, game.result, seats, list(steps))


def _steps(record: Record, positions: Sequence[Position], narrator: Narrator, pause: Pause) -> Iterator[ReplayStep]:
    last_with_move = next(position for position in reversed(positions) if position.has_move)
    clues, version = no_clues(len(record.seats)), 0
    events: list[ReplayEvent] = []
    for position in positions:
        pause()
        events += _told(record, version, position, narrator)
        version += len(position.events)
        game = position.game
        if not game:
            continue
        if narrator.viewer is not None:
            clues = learn(
                clues, [as_seen_by(None, each) for each in position.events if not isinstance(each, TableEvent)]
            )
        # An ask's step stays open until the give, unless the game was stopped before one came.
        if game.result or (position.has_move and not game.awaited) or position is last_with_move:
            to_move = None if game.result or game.awaited else game.asker
            hint = None
            if to_move is not None and to_move == narrator.viewer:
                hint = hint_for(view_of(game, to_move), clues, version, narrator.names, narrator.language)
            books = [show_books(books) for books in game.books]
            yield ReplayStep(version, events, game.hands, books, len(game.stock), to_move, hint)
            events = []


def _told(record: Record, version: int, position: Position, narrator: Narrator) -> list[ReplayEvent]:
    """The position's events, which follow `version` in the record, each with its sentence."""
    written = record.events[version : version + len(position.events)]
    # The narrator is given the hidden cards too, so it names them. Only the deal needs converting for it.
    happened = [as_seen_by(None, each) if isinstance(each, Dealt) else each for each in position.events]
    told = [
        ReplayEvent(**asdict(fields), text=narrator.tell(each)) for fields, each in zip(written, happened, strict=True)
    ]
    reword(told, happened, narrator, is_dealt=bool(position.game), has_stand_in=narrator.viewer in position.stand_ins)
    return told
