"""Redaction: what one seat may see. Whatever anybody learns of a game is copied out of it here."""

from typing import assert_never

from msgspec import Struct

from gofish.domain.engine.cards import Cards, Rank, Seat, of_rank, ranks_in
from gofish.domain.engine.events import (
    Asked,
    Booked,
    Dealt,
    Drew,
    Event,
    Finished,
    Missed,
    Received,
    SeenEvent,
    Started,
    Stole,
)
from gofish.domain.engine.game import AwaitedGive, GameState
from gofish.domain.engine.moves import Amount, Ask, Give, Lay, Move, targets_of
from gofish.domain.engine.rules import Rules


class Board(Struct, frozen=True):
    """What everybody sees."""

    rules: Rules
    card_counts: tuple[int, ...]
    books: tuple[tuple[Cards, ...], ...]
    stock_count: int
    asker: Seat
    awaited: AwaitedGive | None


class CanAsk(Struct, frozen=True):
    """Any of these ranks may be asked of any of these seats."""

    ranks: tuple[Rank, ...]
    targets: tuple[Seat, ...]


class CanLay(Struct, frozen=True):
    """A rank that may be laid early, and in what numbers."""

    rank: Rank
    counts: tuple[int, ...]


class Can(Struct, frozen=True):
    """Every legal move; a kind is null when there is none."""

    ask: CanAsk | None
    give: tuple[Amount, ...] | None
    lay: tuple[CanLay, ...] | None

    def moves(self) -> list[Move]:
        moves: list[Move] = [Give(amount) for amount in self.give or ()]
        moves += [Lay(lay.rank, count) for lay in self.lay or () for count in lay.counts]
        if self.ask:
            moves += [Ask(rank, target) for rank in self.ask.ranks for target in self.ask.targets]
        return moves


NO_MOVES = Can(ask=None, give=None, lay=None)


class SeatView(Struct, frozen=True):
    """What one seat sees."""

    board: Board
    seat: Seat
    hand: Cards
    can: Can


def board_of(game: GameState) -> Board:
    return Board(game.rules, tuple(map(len, game.hands)), game.books, len(game.stock), game.asker, game.awaited)


def view_of(game: GameState, seat: Seat) -> SeatView:
    return SeatView(board_of(game), seat, game.hands[seat], _legal_moves(game, seat))


def as_seen_by(viewer: Seat | None, event: Event) -> SeenEvent:
    """The event without the cards that `viewer` may not see; `None` is a watcher."""
    match event:
        case Asked() | Missed() | Booked() | Finished():
            return event
        case Drew(seat, reason, count, cards):
            return Drew(seat, reason, count, cards if viewer == seat or reason == "lucky" else None)
        case Received(seat, target, rank, count, cards):
            return Received(seat, target, rank, count, cards if viewer in (seat, target) else None)
        case Stole(seat, target, count, cards):
            return Stole(seat, target, count, cards if viewer in (seat, target) else None)
        case Dealt(hands):
            return Started(len(hands[0]), None if viewer is None else hands[viewer])
        case _:
            assert_never(event)


def _legal_moves(game: GameState, seat: Seat) -> Can:
    if game.result or seat != game.to_move:
        return NO_MOVES
    if game.awaited:
        return Can(ask=None, give=("one", "all"), lay=None)
    hand = game.hands[seat]
    lays = _early_books(hand) if game.rules.early_books else ()
    return Can(ask=CanAsk(ranks_in(hand), targets_of(game, seat)), give=None, lay=lays or None)


def _early_books(hand: Cards) -> tuple[CanLay, ...]:
    held = {rank: len(of_rank(hand, rank)) for rank in ranks_in(hand)}
    return tuple(CanLay(rank, tuple(range(2, count + 1))) for rank, count in held.items() if count >= 2)
