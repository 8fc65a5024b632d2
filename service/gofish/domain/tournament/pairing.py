"""Who meets whom in the next round."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from math import ceil
from random import Random

from gofish.domain.tournament.standings import standings
from gofish.domain.tournament.state import Number, TournamentState

Meetings = Mapping[Number, Mapping[Number, int]]  # how often each entrant has shared a table with each other one


def next_tables(state: TournamentState) -> list[tuple[Number, ...]]:
    """The next round's tables. At each, whoever has had the first seat in the fewest games comes first."""
    tables = _swiss(state) if state.plan.format == "swiss" else _round_robin(state)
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


def _swiss(state: TournamentState) -> list[list[Number]]:
    everybody = [each.number for each in standings(state)] if state.rounds else _drawn(state)
    order = [number for number in everybody if state.entrants[number].status == "active"]
    byes = []
    # Larger tables share out any number of entrants evenly, so only tables of two can leave somebody alone.
    if state.plan.table_size == 2 and len(order) % 2:
        byes = [[bye := _bye(state, order)]]
        order.remove(bye)
    count = ceil(len(order) / state.plan.table_size)
    size, larger = divmod(len(order), count)
    places = [table for table in range(count) for _ in range(size + (table < larger))]
    return _with_few_repeats(order, places, _meetings(state)) + byes


def _bye(state: TournamentState, order: Sequence[Number]) -> Number:
    byes = Counter(table.entrants[0] for tables in state.rounds for table in tables if len(table.entrants) == 1)
    # Somebody who has just come is near the bottom, and would otherwise be sent to wait for another round.
    candidates = [number for number in order if not state.entrants[number].has_just_come] or order
    return min(reversed(candidates), key=lambda number: byes[number])


def _meetings(state: TournamentState) -> Meetings:
    meetings: dict[Number, dict[Number, int]] = {number: defaultdict(int) for number in state.entrants}
    for tables in state.rounds:
        for table in tables:
            for one, other in permutations(table.entrants, 2):
                meetings[one][other] += 1
    return meetings


def _with_few_repeats(order: Sequence[Number], places: Sequence[int], meetings: Meetings) -> list[list[Number]]:
    """Seat `order[i]` at table `places[i]`. Then swap entrants, nearest first, until no swap lowers the repeats.

    At tables of two, that leaves no repeat while each has met fewer than half of the others. If two who had met still
    shared a table, they would between them have over two strangers at some other table, and a swap with it would help.
    """
    seated = list(order)
    spans = [slice(places.index(table), places.index(table) + places.count(table)) for table in range(places[-1] + 1)]

    def repeats(number: Number, position: int) -> int:
        """How often this entrant has met those with whom they would sit, in place of whoever is at `position`."""
        met = meetings[number]
        return sum([met[other] for other in seated[spans[places[position]]] if other != seated[position]])

    def swap_if_better(here: int, there: int) -> bool:
        if there not in range(len(seated)) or places[here] == places[there]:
            return False
        one, other = seated[here], seated[there]
        if repeats(one, there) + repeats(other, here) >= repeats(one, here) + repeats(other, there):
            return False
        seated[here], seated[there] = other, one
        return True

    distance, has_swapped = 1, False
    while repeating := [position for position, number in enumerate(seated) if repeats(number, position)]:
        for position in repeating:
            has_swapped |= swap_if_better(position, position + distance) or swap_if_better(
                position, position - distance
            )
        distance += 1
        if distance >= len(seated):
            if not has_swapped:
                break
            distance, has_swapped = 1, False
    return [seated[span] for span in spans]
