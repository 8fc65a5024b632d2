"""Places and Elo, against figures worked out by hand from the manual's formula."""

import pytest

from gofish.domain.ratings import Rating, Tally, places, rate
from gofish.domain.table.finish import FinalSeat, Finish


def seat(who, books, forfeited=False):
    is_bot = who in ("easy", "medium", "hard")
    return FinalSeat(None if is_bot else who, who if is_bot else None, None, books, forfeited)


def finish(winners, *seats):
    return Finish("game", 0, "stock_empty", "club", winners, seats)


def test_level_seats_share_a_place_and_forfeited_ones_come_last():
    seats = [seat("a", 3), seat("b", 9, True), seat("c", 3), seat("d", 0), seat("e", 1, True)]
    assert places(seats) == [1, 4, 1, 3, 4]


def test_newcomers_move_by_half_of_k():
    ratings, changes = rate(finish((0,), seat("a", 7), seat("b", 6)), {})
    assert ratings == {"a": Rating(1520, Tally(won=1)), "b": Rating(1480, Tally(lost=1))}
    assert changes == ((1500, 1520), (1500, 1480))


@pytest.mark.parametrize(("games", "gain"), [(19, 20), (20, 8)])
def test_k_falls_after_twenty_games(games, gain):
    ratings, _ = rate(finish((0,), seat("a", 7), seat("medium", 6)), {"a": Rating(1500, Tally(lost=games))})
    assert ratings == {"a": Rating(1500 + gain, Tally(won=1, lost=games))}


@pytest.mark.parametrize(("level", "fixed", "after"), [("easy", 1440, 1516.580), ("hard", 1760, 1532.683)])
def test_a_bots_rating_is_fixed_and_a_persons_is_not_rounded(level, fixed, after):
    ratings, changes = rate(finish((0,), seat("a", 7), seat(level, 6)), {})
    assert ratings["a"].points == pytest.approx(after, abs=0.001)
    assert changes == ((1500, round(after)), (fixed, fixed))


def test_a_table_is_rated_pair_by_pair_from_the_ratings_before_it():
    before = {"a": Rating(1900), "b": Rating(1500), "c": Rating(1500)}
    ratings, _ = rate(finish((0, 1), seat("a", 5), seat("b", 5), seat("c", 3)), before)
    expected = {"a": 1900 + 20 * (1.5 - 20 / 11), "b": 1500 + 20 * (1 - 1 / 11), "c": 1500 - 20 * (0.5 + 1 / 11)}
    assert {who: each.points for who, each in ratings.items()} == pytest.approx(expected)
    assert [each.tally for each in ratings.values()] == [Tally(tied=1), Tally(tied=1), Tally(lost=1)]


def test_two_forfeited_seats_add_nothing_for_each_other():
    before = {"a": Rating(1500), "b": Rating(1100), "c": Rating(1900)}
    ratings, _ = rate(finish((0,), seat("a", 1), seat("b", 0, True), seat("c", 5, True)), before)
    expected = {"a": 1520, "b": 1100 - 20 / 11, "c": 1900 - 200 / 11}
    assert {who: each.points for who, each in ratings.items()} == pytest.approx(expected)
