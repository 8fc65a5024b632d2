"""The rules again, on counts of ranks and compiled, because fitting takes millions of games.

Only fitting uses this. Every published figure comes from the real engine.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from gofish.domain.bots.notes import (
    note_ask,
    note_book,
    note_deal,
    note_draw,
    note_gift,
    note_lucky_draw,
    note_miss,
    note_theft,
    page_of,
)

TURN, STOCK, IDLE_ASKS = range(3)


class QuickRules(NamedTuple):
    seats: int
    hand_size: int
    book_size: int
    must_give_all: bool
    hit_again: bool
    early_books: bool
    steal_on_miss: bool
    lucky_draw: bool
    ends_with_a_hand: bool
    plays_out: bool


class QuickGame(NamedTuple):
    hands: np.ndarray  # by seat and rank
    card_counts: np.ndarray
    scores: np.ndarray
    laid: np.ndarray
    deck: np.ndarray
    notes: np.ndarray
    counters: np.ndarray


@njit
def deal(rules):
    seats = rules.seats
    game = QuickGame(
        np.zeros((seats, 13), np.int64),
        np.zeros(seats, np.int64),
        np.zeros(seats, np.int64),
        np.zeros(13, np.int64),
        np.random.permutation(52) // 4,
        np.zeros(page_of(seats), np.int64),
        np.array([0, 52, 0]),
    )
    note_deal(game.notes, rules.hand_size)
    for seat in range(seats):
        for _ in range(rules.hand_size):
            _draw(game, seat)
        _settle(game, rules, seat)
    return game


@njit
def ask(game, rules, rank, target, gives_one):
    seat = game.counters[TURN]
    in_circles = not rules.hit_again and game.counters[IDLE_ASKS] >= 2 * rules.seats
    game.counters[IDLE_ASKS] += 1
    note_ask(game.notes, seat, target, rank)
    if game.hands[target, rank]:
        count = 1 if gives_one and not (rules.must_give_all or in_circles) else game.hands[target, rank]
        _hand_over(game, target, seat, rank, count)
        note_gift(game.notes, seat, target, rank, count)
        again = rules.hit_again
    else:
        again = _go_fish(game, rules, seat, rank, target)
    _settle(game, rules, seat)
    _settle(game, rules, target)
    if not again:
        game.counters[TURN] = (seat + 1) % rules.seats


@njit
def come_to_an_ask(game, rules):
    """Pass over empty hands and lay early pairs. False once the game is over."""
    while not _is_over(game, rules):
        seat = game.counters[TURN]
        if not game.card_counts[seat]:
            game.counters[TURN] = (seat + 1) % rules.seats
        elif rules.early_books and game.hands[seat].max() >= 2:
            _lay(game, seat, game.hands[seat].argmax(), 2)
            _settle(game, rules, seat)
        else:
            return True
    if rules.early_books:
        for seat in range(rules.seats):
            for rank in range(13):
                game.scores[seat] += game.hands[seat, rank] >= 2
    return False


@njit
def _go_fish(game, rules, seat, rank, target):
    note_miss(game.notes, seat, target, rank)
    if not game.counters[STOCK]:
        return False
    if rules.steal_on_miss:
        stolen, place = 0, np.random.randint(game.card_counts[target])
        while place >= game.hands[target, stolen]:
            place -= game.hands[target, stolen]
            stolen += 1
        _hand_over(game, target, seat, stolen, 1)
        note_theft(game.notes, seat, target)
        _draw(game, target)
        note_draw(game.notes, target)
    elif _draw(game, seat) == rank and rules.lucky_draw:
        note_lucky_draw(game.notes, seat, rank)
        return True
    else:
        note_draw(game.notes, seat)
    return False


@njit
def _hand_over(game, giver, taker, rank, count):
    game.hands[giver, rank] -= count
    game.hands[taker, rank] += count
    game.card_counts[giver] -= count
    game.card_counts[taker] += count


@njit
def _draw(game, seat):
    game.counters[STOCK] -= 1
    game.counters[IDLE_ASKS] = 0
    rank = game.deck[game.counters[STOCK]]
    game.hands[seat, rank] += 1
    game.card_counts[seat] += 1
    return rank


@njit
def _lay(game, seat, rank, count):
    game.hands[seat, rank] -= count
    game.card_counts[seat] -= count
    game.laid[rank] += count
    game.scores[seat] += 1
    game.counters[IDLE_ASKS] = 0
    note_book(game.notes, seat, rank, count)


@njit
def _settle(game, rules, seat):
    for rank in range(13):
        while game.hands[seat, rank] >= rules.book_size:
            _lay(game, seat, rank, rules.book_size)
    if not game.card_counts[seat] and game.counters[STOCK] and not rules.ends_with_a_hand:
        _draw(game, seat)
        note_draw(game.notes, seat)


@njit
def _is_over(game, rules):
    if not rules.plays_out:
        return not game.counters[STOCK] or (rules.ends_with_a_hand and not game.card_counts.min())
    smallest_book = 2 if rules.early_books else rules.book_size
    return 4 - game.laid.min() < smallest_book or np.count_nonzero(game.card_counts) < 2
