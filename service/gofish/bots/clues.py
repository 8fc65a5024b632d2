"""What public events give away, folded in as they happen so that no move reads the log."""

from collections.abc import Iterable

from msgspec import Struct

from gofish.engine.cards import RANK_OF, RANKS, Rank, Seat
from gofish.engine.events import Asked, Booked, Drew, Missed, Received, SeenEvent, Stole

_COLUMN = {rank: column for column, rank in enumerate(RANKS)}


class Clues(Struct, frozen=True, array_like=True):
    """What a watcher with a perfect memory knows."""

    shown: bytes  # for each seat and rank, the fewest cards that the seat can hold

    def at_least(self, seat: Seat, rank: Rank) -> int:
        return self.shown[_cell(seat, rank)]


def no_clues(seats: int) -> Clues:
    return Clues(bytes(seats * len(RANKS)))


def learn(clues: Clues, events: Iterable[SeenEvent]) -> Clues:
    """Fold in events as a watcher sees them."""
    shown = bytearray(clues.shown)
    for event in events:
        match event:
            case Asked(seat, _, rank):
                shown[_cell(seat, rank)] = max(shown[_cell(seat, rank)], 1)
            case Missed(_, target, rank):
                shown[_cell(target, rank)] = 0
            case Received(seat, target, rank, count):
                shown[_cell(seat, rank)] += count
                _lose(shown, target, rank, count)
            case Drew(seat, "lucky", _, (card,)):
                shown[_cell(seat, RANK_OF[card])] += 1
            case Booked(seat, rank, count):
                _lose(shown, seat, rank, count)
            case Stole(_, target):
                for rank in RANKS:
                    _lose(shown, target, rank, 1)
    return Clues(bytes(shown))


def _cell(seat: Seat, rank: Rank) -> int:
    return seat * len(RANKS) + _COLUMN[rank]


def _lose(shown: bytearray, seat: Seat, rank: Rank, count: int) -> None:
    shown[_cell(seat, rank)] = max(shown[_cell(seat, rank)] - count, 0)
