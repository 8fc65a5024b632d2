from itertools import product
from random import Random

import pytest

from gofish.domain.bots import hard
from gofish.domain.engine.cards import DECK
from gofish.domain.engine.chance import key_from, shuffled_deck
from gofish.domain.engine.moves import Ask, Give, Lay
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import view_of
from gofish.errors import ServiceError
from gofish.tools.arena.match import play_match
from tests.domain.bots.playing import any_table, dealt, moments, opening


def choice(moment):
    return hard.choose(moment.view, moment.clues, Random(0))


def test_it_gives_one_card():
    assert choice(dealt("8C 3C 4C / 8D 8H 2C").after(Ask("8", 1))) == Give("one")


def test_it_lays_two_of_three_and_keeps_the_third():
    assert choice(dealt("8C 8D 8H / 5D 6H 2C", early_books=True)) == Lay("8", 2)


def test_it_takes_a_book_that_is_there_for_the_asking():
    moment = dealt("8C 3C 4C 5C 6C / 8D 8H 8S 2C 9D", stock="KC").after(Ask("8", 1)).after(Give("one"))
    assert choice(moment.after(Ask("3", 1))) == Ask("8", 0)


def test_it_holds_back_a_sure_ask_that_would_only_expose_three_cards():
    moment = dealt(
        "8C 3C 4C 5C 6C 7C 9C / 8D 2C 2D JC QC KC AC / 8H 3D 4D 5D 6D 7D 9D / 3H 4H 5H 6H 7H 9H JD", stock="10C"
    )
    moment = moment.after(Ask("8", 2)).after(Give("all")).after(Ask("3", 1))
    assert moment.clues.at_least(0, "8") == 2
    assert choice(moment).rank != "8"


@pytest.mark.parametrize("end", ["stock", "stock_or_hand", "all_books"])
def test_hard_bots_finish_a_game_under_every_combination_of_options(end):
    flags = [False, True]
    for seed, options in enumerate(product(["choice", "all"], flags, flags, flags, flags, [2, 3, 4])):
        *_, last = moments(["hard"] * (2 + seed % 5), Rules(None, *options, end), seed)
        assert last.game.result.reason != "ask_limit"


def test_twin_games_that_differ_only_in_hidden_cards_get_the_same_advice():
    compared = 0
    for seed in range(120):
        (levels, rules), rng = any_table(seed), Random(seed)
        deck = list(shuffled_deck(key_from(str(seed))))
        first = opening(rules, len(levels), seed, tuple(deck))
        swapped = rng.sample([place for place in range(len(DECK)) if place % len(levels)], 4)
        for place, card in zip(swapped, [deck[place] for place in reversed(swapped)], strict=True):
            deck[place] = card
        second = opening(rules, len(levels), seed, tuple(deck))
        while not first.game.result and _look_alike(first, second):
            move = rng.choice(first.view.can.moves())
            if first.game.to_move == 0:
                advice = hard.advise(first.view, first.clues, Random(seed))
                assert advice == hard.advise(second.view, second.clues, Random(seed))
                move = advice.move
                compared += first.game.hands != second.game.hands
            try:
                first, second = first.after(move), second.after(move)
            except ServiceError:
                break
    assert compared > 300


def _look_alike(first, second):
    return view_of(first.game, 0) == view_of(second.game, 0) and first.history == second.history


@pytest.mark.parametrize(
    ("rivals", "rules", "least"),
    [(1, Rules(), 0.72), (3, Rules(), 0.6), (1, Rules(giving="all"), 0.53), (2, Rules(early_books=True), 0.4)],
)
def test_it_beats_medium(rivals, rules, least):
    standings = play_match(["hard"] + ["medium"] * rivals, rules, range(160 // (1 + rivals)))
    assert standings[0].win_share > least
