"""The 52 cards, written rank then suit: `8H`, `10S`."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Literal, get_args

Rank = Literal["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
Card = str
Cards = tuple[Card, ...]
Seat = int

RANKS: tuple[Rank, ...] = get_args(Rank)
SUITS = ("C", "D", "H", "S")
RANK_OF: dict[Card, Rank] = {rank + suit: rank for rank in RANKS for suit in SUITS}
DECK: Cards = tuple(RANK_OF)

_PLACE = {card: place for place, card in enumerate(DECK)}
_HAS_RANK = {rank: frozenset(rank + suit for suit in SUITS).__contains__ for rank in RANKS}
_WORDS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
PLURAL = dict(zip(RANKS, _WORDS.split(), strict=True))


def in_order(cards: Iterable[Card]) -> Cards:
    """Sort by rank, then suit."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def of_rank(cards: Cards, rank: Rank) -> Cards:
    return tuple(filter(_HAS_RANK[rank], cards))


def without(cards: Cards, gone: Cards) -> Cards:
    return tuple(filterfalse(gone.__contains__, cards))


def ranks_in(cards: Cards) -> tuple[Rank, ...]:
    """Each rank that occurs, once, in the cards' order."""
    return tuple(dict.fromkeys(map(RANK_OF.__getitem__, cards)))
