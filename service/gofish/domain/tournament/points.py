"""What one game is worth to each of its seats."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from gofish.domain.ratings import places
from gofish.domain.table.finish import FinalSeat
from gofish.domain.tournament.state import WHOLE, Number, TournamentState


class Score(Struct, frozen=True):
    """What a game adds to one entrant's totals."""

    points: int
    weights: dict[Number, int]  # these add up to `WHOLE`, so that they give the mean of the opponents' points
    books: int = 0
    games: int = 0


def scores_of(numbers: Sequence[Number], seats: Sequence[FinalSeat]) -> dict[Number, Score]:
    """The score of each entrant who played a finished game. Whoever forfeited gets none."""
    placed, scores = places(seats), {}
    share = WHOLE // (len(seats) - 1)
    for own, number in enumerate(numbers):
        if seats[own].forfeited:
            continue
        others = [other for other in range(len(seats)) if other != own]
        halves = sum(2 * (placed[own] < placed[other]) + (placed[own] == placed[other]) for other in others)
        # An opponent who forfeits will probably score little, which is no fault of this entrant's. So the entrant's
        # own points stand in for that opponent's.
        weights: Counter[Number] = Counter()
        for other in others:
            weights[number if seats[other].forfeited else numbers[other]] += share
        scores[number] = Score(halves * share // 2, dict(weights), seats[own].books, games=1)
    return scores


def unplayed_wins(number: Number, games: int) -> dict[Number, Score]:
    """The score of games that an entrant wins for want of an opponent."""
    return {number: Score(games * WHOLE, {number: games * WHOLE})}


def add_scores(state: TournamentState, place: int, scores: dict[Number, Score]) -> TournamentState:
    """Add scores to the entrants' totals, and to their points at this table of the latest round."""
    for number, score in scores.items():
        entrant = state.entrants[number]
        state = state.with_entrant(
            number,
            points=entrant.points + score.points,
            books=entrant.books + score.books,
            games=entrant.games + score.games,
            weights=dict(Counter(entrant.weights) + Counter(score.weights)),
        )
    table = state.tables[place]
    gains = [scores[number].points if number in scores else 0 for number in table.entrants]
    return state.with_table(place, points=tuple(map(sum, zip(table.points, gains, strict=True))))
