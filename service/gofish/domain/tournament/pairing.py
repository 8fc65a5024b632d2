"""Who meets whom in the next round."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, permutations
from math import ceil
from random import Random

from gofish.domain.tournament.standings import standings
from gofish.domain.tournament.state import Number, TournamentState

Meetings = Mapping[Number, Mapping[Number, int]]  # how often each entrant has shared a table with each other one
Pause = Callable[[], None]  # called often while a round is paired, so that a server can attend to other requests


def next_tables(state: TournamentState, pause: Pause) -> list[tuple[Number, ...]]:
    """The next round's tables. At each, whoever has had the first seat in the fewest games comes first."""
    tables = _swiss(state, pause) if state.plan.format == "swiss" else _round_robin(state)
    return [tuple(sorted(table, key=lambda number: state.entrants[number].first_seats)) for table in tables]


def _drawn(state: TournamentState) -> list[Number]:
    """The entrants in a random order, which is the same whichever worker draws it."""
    return Random(state.secret).sample(sorted(state.entrants), len(state.entrants))


def _round_robin(state: TournamentState) -> list[list[Number]]:
    """The circle method: one place stays fixed, and the others move on by one in each round.

    With an odd number of entrants the fixed place is empty, and whoever faces it sits out.
    """
    drawn = _drawn(state)
    fixed, moving = ([], drawn) if len(drawn) % 2 else (drawn[:1], drawn[1:])
    facing, *others = moving[len(state.rounds) :] + moving[: len(state.rounds)]
    return [*([others[place], others[-1 - place]] for place in range(len(others) // 2)), [*fixed, facing]]


def _swiss(state: TournamentState, pause: Pause) -> list[list[Number]]:
    everybody = [each.number for each in standings(state)] if state.rounds else _drawn(state)
    order = [number for number in everybody if state.entrants[number].status == "active"]
    byes = []
    # Larger tables share out any number of entrants evenly, so only tables of two can leave somebody alone.
    if state.plan.table_size == 2 and len(order) % 2:
        byes = [[bye := _bye(state, order)]]
        order.remove(bye)
    count = ceil(len(order) / state.plan.table_size)
    size, larger = divmod(len(order), count)
    seating = _Seating(order, [size + (table < larger) for table in range(count)], _meetings(state))
    seating.lower_repeats(pause)
    return seating.tables + byes


def _bye(state: TournamentState, order: Sequence[Number]) -> Number:
    byes = Counter(table.entrants[0] for tables in state.rounds for table in tables if len(table.entrants) == 1)
    # Somebody who has just come is near the bottom, and would otherwise be sent to wait for another round.
    candidates = [number for number in order if not state.entrants[number].has_just_come] or order
    return min(reversed(candidates), key=lambda number: byes[number])


def _meetings(state: TournamentState) -> Meetings:
    meetings = {number: dict.fromkeys(state.entrants, 0) for number in state.entrants}
    for tables in state.rounds:
        for table in tables:
            for one, other in permutations(table.entrants, 2):
                meetings[one][other] += 1
    return meetings


class _Seating:
    """Entrants in a row, which is cut into tables. A repeat is an earlier meeting of two who share a table."""

    def __init__(self, order: Sequence[Number], sizes: Sequence[int], meetings: Meetings) -> None:
        self._row = list(order)
        self._table_at = [table for table, size in enumerate(sizes) for _ in range(size)]
        self._spans = [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]
        self._meetings = meetings

    @property
    def tables(self) -> list[list[Number]]:
        return [self._row[span] for span in self._spans]

    def lower_repeats(self, pause: Pause) -> None:
        """Swap entrants, nearest first, until no swap lowers the repeats.

        At tables of two, that leaves no repeat while each has met fewer than half of the others. Suppose that two who
        had met still shared a table. Then at some other table, three of the four possible meetings with them would be
        new, and a swap with that table would help.
        """
        repeating, has_swapped = self._repeating(), True
        while has_swapped:
            has_swapped = False
            for distance in range(1, len(self._row)):
                pause()
                swaps = sum(
                    self._swap(here, here + distance) or self._swap(here, here - distance) for here in repeating
                )
                if swaps:
                    repeating, has_swapped = self._repeating(), True

    def _repeating(self) -> list[int]:
        return [place for place, number in enumerate(self._row) if self._repeats(number, place)]

    def _repeats(self, number: Number, place: int) -> int:
        """The repeats that this entrant would have, in place of whoever is at this place."""
        met = self._meetings[number]
        return sum(map(met.__getitem__, self._row[self._spans[self._table_at[place]]])) - met[self._row[place]]

    def _swap(self, here: int, there: int) -> bool:
        """Swap the entrants at these places if that lowers the repeats, and return whether it did."""
        if not 0 <= there < len(self._row) or self._table_at[here] == self._table_at[there]:
            return False
        one, other = self._row[here], self._row[there]
        before = self._repeats(one, here) + self._repeats(other, there)
        if self._repeats(one, there) + self._repeats(other, here) >= before:
            return False
        self._row[here], self._row[there] = other, one
        return True
