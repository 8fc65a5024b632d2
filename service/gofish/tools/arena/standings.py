"""Adding a tournament's outcomes up. The sums do not depend on the order in which the outcomes arrive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from gofish.tools.arena.errors import as_sentence
from gofish.tools.arena.match import interval_of
from gofish.tools.arena.tournament import Outcome


class TournamentStanding(Struct):
    """The arena's standing, and more. `books` is null if every game was forfeited, by either side.

    After Ctrl-C, `against` lacks the rivals that were not met, and `win_share` is null if none was.
    """

    bot: str
    win_share: float | None
    interval: tuple[float, float] | None
    books: float | None
    games: int
    forfeits: int
    fault: str | None
    against: dict[str, float]


class ForfeitedGame(NamedTuple):
    """The fields are in the order that says which of an entrant's forfeits counts as its first."""

    deal: int
    rival: str
    seat: int
    cause: str


class _Mean(NamedTuple):
    """A share of a two-player game is 0, ½ or 1, which floats add exactly."""

    total: float = 0
    games: int = 0

    def plus(self, value: float) -> "_Mean":
        return _Mean(self.total + value, self.games + 1)

    @property
    def value(self) -> float:
        return self.total / self.games


@dataclass
class _Tally:
    """One entrant's sums."""

    wins: _Mean = field(default_factory=_Mean)
    wins_by_deal: dict[int, _Mean] = field(default_factory=dict)
    wins_by_rival: dict[str, _Mean] = field(default_factory=dict)
    books: _Mean = field(default_factory=_Mean)
    forfeits: int = 0
    first_forfeit: ForfeitedGame | None = None

    def add(self, outcome: Outcome, seat: int) -> None:
        rival, share = outcome.names[1 - seat], outcome.shares[seat]
        self.wins = self.wins.plus(share)
        self.wins_by_deal[outcome.deal] = self.wins_by_deal.get(outcome.deal, _Mean()).plus(share)
        self.wins_by_rival[rival] = self.wins_by_rival.get(rival, _Mean()).plus(share)
        if outcome.books:
            self.books = self.books.plus(outcome.books[seat])
        if seat in outcome.faults:
            forfeited = ForfeitedGame(outcome.deal, rival, seat, outcome.faults[seat])
            self.forfeits += 1
            self.first_forfeit = min(forfeited, self.first_forfeit or forfeited)


class Scoreboard:
    """It can be read at any time, so an interrupted tournament has standings too."""

    def __init__(self, names: Sequence[str]) -> None:
        self.games = 0
        self.out: dict[str, str] = {}  # by name, the fault of each entrant that failed its trial
        self._tallies = {name: _Tally() for name in names}

    def add(self, outcome: Outcome) -> None:
        for seat, name in enumerate(outcome.names):
            self._tallies[name].add(outcome, seat)
        self.games += 1

    def standings(self) -> list[TournamentStanding]:
        """Best first. Equal shares keep their order."""
        shares = {name: tally.wins.value if tally.wins.games else -1 for name, tally in self._tallies.items()}
        ranking = sorted(shares, key=lambda name: -shares[name])
        return [self._standing(name, ranking) for name in ranking]

    def first_forfeits(self) -> Mapping[str, ForfeitedGame]:
        """Of each entrant that has forfeited a game in play."""
        tallies = self._tallies.items()
        return {name: tally.first_forfeit for name, tally in tallies if tally.first_forfeit and name not in self.out}

    def _standing(self, name: str, ranking: Sequence[str]) -> TournamentStanding:
        tally = self._tallies[name]
        fault = tally.first_forfeit.cause if tally.first_forfeit else self.out.get(name)
        return TournamentStanding(
            bot=name,
            win_share=tally.wins.value if tally.wins.games else None,
            interval=interval_of([wins.value for _, wins in sorted(tally.wins_by_deal.items())]),
            books=tally.books.value if tally.books.games else None,
            games=tally.wins.games,
            forfeits=tally.forfeits,
            fault=fault and as_sentence(fault),
            against={rival: tally.wins_by_rival[rival].value for rival in ranking if rival in tally.wins_by_rival},
        )
