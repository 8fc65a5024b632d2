import pytest

from gofish.domain.bots.clues import COLUMN
from gofish.domain.bots.hard.habits import keeps_back
from gofish.domain.bots.hard.odds import chance_of_a_hit, odds_of
from gofish.domain.bots.hard.position import position_of
from gofish.domain.engine.cards import of_rank
from gofish.domain.engine.moves import Ask, Give
from tests.domain.bots.playing import dealt, positions


def chance(moment, target, rank):
    position = position_of(moment.view, moment.clues)
    return chance_of_a_hit(position, odds_of(position), target, COLUMN[rank])


def test_at_the_deal_a_card_is_as_likely_in_one_place_as_another():
    assert chance(dealt("8C 8D 8H / 5D 6H 2C"), 1, "8") == pytest.approx(3 / 49, abs=0.001)


def test_after_a_miss_only_the_card_drawn_since_can_be_of_the_rank():
    moment = dealt("8C 8D 8H / 5D 6H 2C", stock="KC KD").after(Ask("8", 1)).after(Ask("5", 0))
    assert chance(moment, 1, "8") == pytest.approx(1 / 45, abs=0.005)


@pytest.mark.parametrize(("giving", "suspected"), [("choice", True), ("all", False)])
def test_a_single_card_raises_suspicion_only_where_more_may_be_kept(giving, suspected):
    moment = dealt("8C 3C 4C 5C 6C / 8D 2C 2D 9C 9D", giving=giving).after(Ask("8", 1))
    moment = moment.after(Give("one")) if moment.game.awaited else moment
    assert (chance(moment, 1, "8") > 0.05) == suspected


def test_a_seat_is_judged_by_how_it_has_given():
    asked = dealt("8C 3C 4C / 8D 8H 2C").after(Ask("8", 1))
    generous = asked.after(Give("all"))
    caught = asked.after(Give("one")).after(Ask("8", 1)).after(Give("one"))
    assert keeps_back(position_of(generous.view, generous.clues), 1) < 0.1
    assert keeps_back(position_of(caught.view, caught.clues), 1) > 0.9


def test_guesses_hit_about_as_often_as_expected():
    bands = {band: [] for band in range(4)}
    for moment in positions(60):
        if can := moment.view.can.ask:
            rank, target = can.ranks[0], can.targets[0]
            expected = chance(moment, target, rank)
            assert 0 <= expected <= 1
            hit = bool(of_rank(moment.game.hands[target], rank))
            bands[min(int(expected * 4), 3)].append(hit - expected)
    assert all(abs(sum(errors) / len(errors)) < 0.1 for errors in bands.values())
