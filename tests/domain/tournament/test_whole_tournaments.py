"""Seeded tournaments in which people come and go, checked at each round and against a recount from their games."""

from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import ceil
from random import Random

import pytest
from msgspec.structs import replace

from gofish.domain.engine.game import GameState, Result
from gofish.domain.engine.rules import Rules
from gofish.domain.table.state import Setup, Sitter, Table, Viewer
from gofish.domain.tournament import progress
from gofish.domain.tournament.commands import Join, Leave, Open, Remove, Start
from gofish.domain.tournament.standings import standings
from gofish.domain.tournament.state import WHOLE, Plan
from gofish.errors import ServiceError
from tests.support.tournaments import recount

ORGANIZER = Viewer("organizer")


def begun(plan, people, seed=0):
    state = Open(plan).perform(ORGANIZER, "id", b"%d" % seed, 0)
    for number in range(people):
        state = Join().perform(state, Viewer(f"p{number}"), 0)
    return progress.advance(Start().perform(state, ORGANIZER, 0), 0)


def finished_game(books, reason="stock_empty"):
    """`books` has each seat's count, or `None` if it forfeited."""
    forfeited = tuple(seat for seat, count in enumerate(books) if count is None)
    laid = tuple(((),) * (7 if count is None else count) for count in books)
    game = GameState(Rules(), b"", (), laid, (), result=Result((), reason, forfeited))
    return Table("id", b"", "", Setup(), 0, seats=(Sitter("Somebody", "id"),) * len(books), game=game)


def with_games(state, *all_books):
    games = dict(zip(state.current_games(), map(finished_game, all_books), strict=True))
    return progress.advance(progress.count_games(state, games), 0)


def next_tables(state):
    return [set(table.entrants) for table in progress.advance(state, state.next_round_at).tables]


class Evening:
    """Plays a tournament with made-up outcomes, and keeps its own plain account of them."""

    def __init__(self, plan, people, seed, mishaps):
        self.rng, self.mishaps = Random(seed), mishaps
        self.outcomes, self.unplayed, self.first_seats, self.just_come = [], Counter(), Counter(), set()
        self.state = begun(plan, people, seed)
        self._rounds_seen, self._games_seen = 0, defaultdict(int)
        self._note_seating()
        while not self.state.is_over:
            self._step()

    def _step(self):
        if self.rng.random() < self.mishaps:
            self._come_or_go()
        if games := self.state.current_games():
            self._finish(*self.rng.choice(list(games.items())))
        before = self.state
        self.state = progress.advance(before, before.next_round_at or 0)
        if len(self.state.rounds) > len(before.rounds):
            if before.plan.format == "swiss":
                self._check_swiss_round(before, [table.entrants for table in self.state.tables])
            self.just_come = set()
        self._note_seating()

    def _come_or_go(self):
        before, number = self.state, self.rng.randrange(self.state.next_number + 2)
        command = self.rng.choice([Join(), Join(), Join(), Leave(), Leave(), Remove(number)])
        with suppress(ServiceError):
            self.state = command.perform(before, ORGANIZER if isinstance(command, Remove) else Viewer(f"p{number}"), 0)
        self.just_come |= set(self.state.active) - set(before.active)

    def _finish(self, game_id, place):
        seats = self.state.tables[place].seats
        books = [None if self.rng.random() < self.mishaps / 4 else self.rng.randrange(4) for _ in seats]
        reason = "ended" if self.rng.random() < self.mishaps / 4 else "stock_empty"
        self.state = progress.count_games(self.state, {game_id: finished_game(books, reason)})
        assert progress.count_games(self.state, {game_id: finished_game(books, reason)}) == self.state
        assert not {number for number, count in zip(seats, books, strict=True) if count is None} & {*self.state.active}
        self.outcomes += [] if reason == "ended" else [dict(zip(seats, books, strict=True))]

    def _note_seating(self):
        """Each new game seats those of its table who are active. If there is only one, they win all that are left."""
        state = self.state
        for place, table in enumerate(state.tables):
            seen, active = self._games_seen[len(state.rounds), place], set(table.entrants) & set(state.active)
            if table.seats and table.game == seen:
                assert set(table.seats) == active
                self.first_seats[table.seats[0]] += 1
                self._games_seen[len(state.rounds), place] += 1
            elif not table.seats and seen < state.plan.games:
                assert len(active) < 2
                if state.plan.format == "swiss" or len(table.entrants) == 2:
                    self.unplayed.update(dict.fromkeys(active, state.plan.games - seen))
                self._games_seen[len(state.rounds), place] = state.plan.games

    def _check_swiss_round(self, before, tables):
        active, sizes = set(before.active), [len(table) for table in tables]
        assert sorted(number for table in tables for number in table) == sorted(active)
        assert (len(tables), max(sizes) - min(sizes) <= 1) == (ceil(len(active) / before.plan.table_size), True)
        assert all(self.first_seats[table[0]] == min(self.first_seats[each] for each in table) for table in tables)
        earlier = [table.entrants for tables in before.rounds for table in tables]
        met = defaultdict(set)
        for table in earlier:
            for number in table:
                met[number] |= set(table) & active - {number}
        if before.plan.table_size == 2 and all(len(met[number]) < (len(active) - 1) / 2 for number in active):
            assert not any(table[-1] in met[table[0]] for table in tables)
        for (alone,) in (table for table in tables if len(table) == 1):
            byes = Counter(table[0] for table in earlier if len(table) == 1)
            candidates = active - self.just_come or active
            fewest = {number for number in candidates if byes[number] == min(byes[each] for each in candidates)}
            assert alone == [each.number for each in standings(before) if each.number in fewest][-1]

    def check_standings(self):
        entrants = self.state.entrants
        expected = recount(self.outcomes, self.unplayed, entrants)
        merits = {number: (entrants[number].status != "removed", *row[:3]) for number, row in expected.items()}
        ranked = standings(self.state)
        for each in ranked:
            entrant = entrants[each.number]
            points = Fraction(entrant.points, WHOLE), Fraction(each.opponents_points, WHOLE**2)
            assert (*points, entrant.books, entrant.games) == expected[each.number]
            assert each.rank == 1 + sum(other > merits[each.number] for other in merits.values())
        assert [each.rank for each in ranked] == sorted(each.rank for each in ranked)
        at_tables = Counter()
        for table in (table for tables in self.state.rounds for table in tables):
            at_tables.update(dict(zip(table.entrants, table.points, strict=True)))
        assert at_tables == Counter({number: entrant.points for number, entrant in entrants.items()})


@pytest.mark.parametrize("table_size", [2, 3, 4, 5, 6])
def test_a_swiss_keeps_its_promises_at_every_round(table_size):
    for seed in range(60 if table_size == 2 else 12):
        rng = Random(seed)
        plan = Plan("x", rounds=rng.randint(1, 9), table_size=table_size, games=rng.choice([1, 1, 3]))
        Evening(plan, rng.randint(2, 17), seed, mishaps=rng.choice([0, 0.1, 0.3])).check_standings()


def test_in_a_round_robin_everybody_meets_everybody_once():
    for people in (*range(2, 12), 16):
        evening = Evening(Plan("x", "round_robin", games=1 + people % 2), people, people, mishaps=people % 3 / 20)
        evening.check_standings()
        state = evening.state
        pairs = [sorted(table.entrants) for tables in state.rounds for table in tables if len(table.entrants) == 2]
        assert sorted(map(tuple, pairs)) == list(combinations(range(people), 2))
        assert len(state.rounds) == state.round_count == people - 1 + people % 2


@pytest.mark.parametrize(
    ("books", "points"),
    [
        ([3, 3], [60, 60]),
        ([5, 4, 3, 1], [120, 80, 40, 0]),
        ([2, 2, 1], [90, 90, 0]),
        ([0, None, None], [120, 0, 0]),
        ([None, None], [0, 0]),
    ],
)
def test_a_seat_gets_the_share_of_the_others_that_it_beat(books, points):
    state = with_games(begun(Plan("x", table_size=6), len(books)), books)
    assert list(state.tables[0].points) == points


def test_the_first_round_is_drawn_and_later_ones_follow_the_standings():
    assert len({begun(Plan("x"), 8, seed).tables for seed in range(10)}) == 10
    state = with_games(begun(Plan("x"), 8), [9, 0], [8, 1], [7, 2], [6, 3])
    (a, h), (b, g), (c, f), (d, e) = (table.entrants for table in state.tables)
    assert next_tables(state) == [{a, b}, {c, d}, {e, f}, {g, h}]


def test_larger_tables_are_mixed_to_avoid_repeats():
    state = with_games(begun(Plan("x", table_size=3), 9), [9, 8, 7], [6, 5, 4], [3, 2, 1])
    assert all(len(new & set(old.entrants)) == 1 for new in next_tables(state) for old in state.tables)


def test_the_pause_runs_its_length_and_a_round_without_a_person_is_not_played():
    state = with_games(begun(Plan("x", pause_seconds=30), 2), [1, 0])
    assert progress.advance(state, 29_999) == state
    assert len(progress.advance(state, 30_000).rounds) == 2
    bots = {number: replace(entrant, player_id=None, bot="easy") for number, entrant in state.entrants.items()}
    assert progress.advance(replace(state, entrants=bots), 30_000).status == "finished"
