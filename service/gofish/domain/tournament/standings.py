"""The order of the entrants."""

from bisect import bisect_left

from msgspec import Struct

from gofish.domain.tournament.state import Number, TournamentState


class Ranked(Struct, frozen=True):
    rank: int
    number: Number
    opponents_points: int  # a weight times points, so a point has `WHOLE * WHOLE` parts here


def standings(state: TournamentState) -> list[Ranked]:
    """Best first. Those who are level share a rank, and are listed in the order in which they entered."""
    entrants = state.entrants
    opponents_points = {
        number: sum(weight * entrants[other].points for other, weight in entrant.weights.items())
        for number, entrant in entrants.items()
    }
    keys = {
        number: (entrant.status == "removed", -entrant.points, -opponents_points[number], -entrant.books)
        for number, entrant in entrants.items()
    }
    ordered = sorted(keys.values())
    ranked = [Ranked(1 + bisect_left(ordered, key), number, opponents_points[number]) for number, key in keys.items()]
    return sorted(ranked, key=lambda each: (each.rank, each.number))
