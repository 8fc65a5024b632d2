"""Places in a finished game, and Elo ratings."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.bots import Level
from gofish.domain.table.finish import FinalSeat, Finish, ResultOutcome

START = 1500.0
# These follow from the bots' win shares against each other. They never change, so they anchor every ladder.
BOT_RATINGS: dict[Level, float] = {"easy": 1440, "medium": 1500, "hard": 1760}
PROVISIONAL_GAMES = 20

_K_PROVISIONAL, _K_SETTLED = 40, 16

RatingChanges = tuple[tuple[int, int], ...]  # each seat's rating before and after a game, rounded


class Tally(Struct, frozen=True, array_like=True):
    won: int = 0
    tied: int = 0
    lost: int = 0

    @property
    def games(self) -> int:
        return self.won + self.tied + self.lost

    def plus(self, outcome: ResultOutcome) -> "Tally":
        return replace(self, **{outcome: getattr(self, outcome) + 1})


class Rating(Struct, frozen=True, array_like=True):
    """A player's state on one ladder. Stored as an array, so the order of fields is part of the format."""

    points: float = START
    tally: Tally = Tally()

    @property
    def is_provisional(self) -> bool:
        return self.tally.games < PROVISIONAL_GAMES


class RatedFinish(Struct, frozen=True, array_like=True):
    """What each of a game's players keeps as their result. `changes` is `None` off a ladder."""

    finish: Finish
    changes: RatingChanges | None = None


def places(seats: Sequence[FinalSeat]) -> list[int]:
    """Each seat's place is 1 plus the number of seats that did better. Forfeited seats share the last."""
    scores = [-1 if seat.forfeited else seat.books for seat in seats]
    return [1 + sum(other > own for other in scores) for own in scores]


def rate(finish: Finish, ratings: Mapping[str, Rating]) -> tuple[dict[str, Rating], RatingChanges]:
    """Each person's rating after this game, given everybody's before it. A newcomer is missing from `ratings`."""
    before = [
        Rating(BOT_RATINGS[seat.bot]) if seat.bot else ratings.get(seat.player_id or "", Rating())
        for seat in finish.seats
    ]
    after, placed = list(before), places(finish.seats)
    # Two forfeited seats are level. Counted as a draw, that would raise the rating of the weaker for walking out.
    forfeited = {number for number, seat in enumerate(finish.seats) if seat.forfeited}
    for player_id in finish.people:
        seat = finish.seat_of(player_id)
        own = before[seat]
        surprise = fmean(
            0 if {seat, other} <= forfeited else _score(placed[seat], placed[other]) - _expected_score(own, theirs)
            for other, theirs in enumerate(before)
            if other != seat
        )
        gain = (_K_PROVISIONAL if own.is_provisional else _K_SETTLED) * surprise
        after[seat] = Rating(own.points + gain, own.tally.plus(finish.outcome_for(player_id)))
    changes = tuple((round(old.points), round(new.points)) for old, new in zip(before, after, strict=True))
    return {player_id: after[finish.seat_of(player_id)] for player_id in finish.people}, changes


def _score(own_place: int, their_place: int) -> float:
    return 0.5 if own_place == their_place else float(own_place < their_place)


def _expected_score(own: Rating, theirs: Rating) -> float:
    return 1 / (1 + 10 ** ((theirs.points - own.points) / 400))
