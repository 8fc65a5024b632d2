"""Many games, with the luck of seat and deal shared out evenly."""

from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

from msgspec import Struct

from gofish.domain.engine.rules import Rules
from gofish.tools.arena.game import Entrant, name_of, play_game

_Z_95 = 1.96


class Standing(Struct):
    """A shared win counts 1/winners. `interval` is the 95% interval of the share, or null from one deal."""

    bot: str
    win_share: float
    interval: tuple[float, float] | None
    books: float


def seeds_for(games: int, seats: int, first: int) -> range:
    """Enough deals for this many games."""
    return range(first, first + (games + seats - 1) // seats)


def play_match(entrants: Sequence[Entrant], rules: Rules, seeds: Iterable[int]) -> list[Standing]:
    """Play each deal once for each seat, moving everybody one seat to the left between games."""
    seats = len(entrants)
    shares: list[list[float]] = [[] for _ in entrants]  # by entrant and deal
    books = [0] * seats
    for seed in seeds:
        won = [0.0] * seats
        for rotation in range(seats):
            order = [(seat - rotation) % seats for seat in range(seats)]
            game = play_game([entrants[index] for index in order], rules, seed, rotation)
            assert game.result
            for seat, index in enumerate(order):
                books[index] += len(game.books[seat])
            for seat in game.result.winners:
                won[order[seat]] += 1 / len(game.result.winners)
        for by_deal, wins in zip(shares, won, strict=True):
            by_deal.append(wins / seats)
    return [
        Standing(name_of(entrant), fmean(by_deal), _interval(by_deal), total / len(by_deal) / seats)
        for entrant, by_deal, total in zip(entrants, shares, books, strict=True)
    ]


def _interval(by_deal: list[float]) -> tuple[float, float] | None:
    """The games of one deal are not independent, so the deal is the unit."""
    if len(by_deal) < 2:
        return None
    share, margin = fmean(by_deal), _Z_95 * stdev(by_deal) / len(by_deal) ** 0.5
    return max(share - margin, 0.0), min(share + margin, 1.0)
