"""Where the cards that a seat has not seen are likely to be."""

from typing import NamedTuple

from gofish.bots.hard.habits import keeps_back, lurks
from gofish.bots.hard.position import Position
from gofish.bots.notes import (
    CARD,
    RANK_COUNT,
    SHOWN,
    SINCE_EMPTY,
    SINCE_GAVE,
    SINCE_PASSED,
    UNASKED,
    page_of,
)

_ROUNDS = 3
_DOUBT = 0.002  # the notes round and guess, so they rule nothing out


class Odds(NamedTuple):
    unseen: list[int]  # by rank: the cards that are not laid, held or shown by a rival
    shares: list[list[float]]  # by seat and rank: the chance that any one of those is in that hand


def odds_of(position: Position) -> Odds:
    """Spread each rank's unseen cards over hands and stock, until each hand has as many as it hides."""
    notes, mine = position.notes, page_of(position.seat)
    unseen = [
        4 - position.laid[rank] - position.held[rank] - notes[rank] + notes[mine + SHOWN + rank]
        for rank in range(RANK_COUNT)
    ]
    seats = range(len(position.card_counts))
    hidden = [0 if seat == position.seat else hidden_count(position, seat) for seat in seats]
    shares = [_room(position, seat) if hidden[seat] else [0.0] * RANK_COUNT for seat in seats]
    in_stock = [position.stock + 1e-9] * RANK_COUNT
    _fit_ranks(shares, in_stock)
    for _ in range(_ROUNDS):
        for seat in seats:
            _fit_place(shares[seat], unseen, hidden[seat])
        _fit_place(in_stock, unseen, position.stock)
        _fit_ranks(shares, in_stock)
    return Odds(unseen, shares)


def chance_of_a_hit(position: Position, odds: Odds, target: int, rank: int) -> float:
    if position.notes[page_of(target) + SHOWN + rank]:
        return 1.0
    return 1.0 - (1.0 - odds.shares[target][rank]) ** odds.unseen[rank]


def hidden_count(position: Position, seat: int) -> int:
    hidden, shown = position.card_counts[seat], page_of(seat) + SHOWN
    for rank in range(RANK_COUNT):
        hidden -= position.notes[shown + rank]
    return hidden


def _room(position: Position, seat: int) -> list[float]:
    """For each rank, how many of the seat's hidden cards could be of it, given how the seat plays."""
    notes, page = position.notes, page_of(seat)
    keeping, lurking = keeps_back(position, seat), lurks(position, seat)
    room = [0.0] * RANK_COUNT
    for rank in range(RANK_COUNT):
        cell = page + rank
        if notes[cell + SHOWN] == position.book_size - 1:
            continue  # one more would have gone down as a book
        new, unpassed = notes[cell + SINCE_GAVE], notes[cell + SINCE_PASSED]
        cards = unpassed + lurking * (new - unpassed)
        if new and not notes[cell + SHOWN]:
            # A seat that hides nothing would probably have asked for the rank by now.
            cards *= lurking + (1.0 - lurking) * notes[cell + UNASKED] / new
        room[rank] = (cards + keeping * (notes[cell + SINCE_EMPTY] - new)) / CARD + _DOUBT
    return room


def _fit_place(shares: list[float], unseen: list[int], cards: int) -> None:
    """Scale one hand, or the stock, to the number of unseen cards in it."""
    if not cards:
        return
    expected = 1e-9
    for rank in range(RANK_COUNT):
        expected += shares[rank] * unseen[rank]
    for rank in range(RANK_COUNT):
        shares[rank] *= cards / expected


def _fit_ranks(shares: list[list[float]], in_stock: list[float]) -> None:
    """Scale each rank so that every card of it is somewhere."""
    for rank in range(RANK_COUNT):
        total = in_stock[rank]
        for hand in shares:
            total += hand[rank]
        in_stock[rank] /= total
        for hand in shares:
            hand[rank] /= total
