"""What holds in every game, under every option."""

from random import Random

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from gofish.domain.engine.cards import DECK, RANKS, in_order
from gofish.domain.engine.moves import Ask, Give, Lay
from gofish.domain.engine.play import deal, play
from gofish.domain.engine.rules import ASK_LIMIT, Rules
from gofish.domain.engine.view import view_of
from gofish.errors import ServiceError
from tests.support.positions import position
from tests.support.strategies import policies, seats_and_rules, seeds


def random_game(seats, rules, policies, seed):
    rng = Random(seed)
    game, _ = deal(rules, seats, str(seed))
    while not game.result:
        yield game
        game, _ = play(game, game.to_move, rng.choice(view_of(game, game.to_move).can.moves()), policies)
    yield game


@settings(max_examples=300)
@given(seats_and_rules(), policies, seeds)
def test_no_card_is_lost_and_exactly_one_seat_can_move(table, policies, seed):
    for game in random_game(*table, policies, seed):
        laid = [card for books in game.books for book in books for card in book]
        assert in_order([*sum(game.hands, ()), *laid, *game.stock]) == DECK
        assert all(hand == in_order(hand) for hand in game.hands)
        able = [seat for seat in range(len(game.hands)) if view_of(game, seat).can.moves()]
        assert able == ([] if game.result else [game.to_move])
    best = max(map(len, game.books))
    assert game.result.winners == tuple(seat for seat, books in enumerate(game.books) if len(books) == best)


@settings(max_examples=60)
@given(seats_and_rules(), policies, seeds)
def test_a_move_is_accepted_exactly_when_it_is_listed(table, policies, seed):
    seats, _ = table
    every_move = [Give("one"), Give("all")]
    every_move += [Lay(rank, count) for rank in RANKS for count in (2, 3)]
    every_move += [Ask(rank, target) for rank in RANKS for target in range(-1, seats + 1)]
    for game in list(random_game(*table, policies, seed))[::9]:
        for seat in range(seats):
            accepted = {move for move in every_move if _is_accepted(game, seat, move, policies)}
            assert accepted == set(view_of(game, seat).can.moves())


def _is_accepted(game, seat, move, policies):
    try:
        return bool(play(game, seat, move, policies))
    except ServiceError:
        return False


@pytest.mark.parametrize(("seats", "cards"), [(2, 7), (4, 7), (5, 5), (6, 5)])
def test_the_default_hand_depends_on_the_number_of_players(seats, cards):
    _, (dealt, *_) = deal(Rules(), seats, "any")
    assert [len(hand) for hand in dealt.hands] == [cards] * seats


def test_cards_are_dealt_one_at_a_time_and_books_go_down_at_once():
    top = ("8C", "2C", "8D", "3C", "8H", "4C", "8S", "5C", "KS")
    game, _ = deal(Rules(hand_size=4), 2, "any", top)
    assert game.hands == (("KS",), ("2C", "3C", "4C", "5C"))
    assert game.books == ((("8C", "8D", "8H", "8S"),), ())


def test_the_thousandth_ask_ends_the_game():
    game = position("8H / 2C", stock="4C 5C 6C")
    game.game = replace(game.game, asks=ASK_LIMIT - 2)
    assert game.play("0 ask 1 8") == "asked missed drew"
    assert game.play("1 ask 0 2") == "asked missed drew finished"
    assert game.result == ([0, 1], "ask_limit")
