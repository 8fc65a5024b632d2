"""A seat's view as plain numbers, with ranks numbered from 0.

The hard bot reasons in numbers, lists and named tuples alone, so that the script that fits its weights can
compile this very code.
"""

from typing import NamedTuple

from gofish.domain.bots.clues import COLUMN, Clues
from gofish.domain.bots.notes import RANK_COUNT
from gofish.domain.engine.cards import RANK_OF
from gofish.domain.engine.view import SeatView


class Position(NamedTuple):
    seat: int
    held: list[int]  # by rank
    laid: list[int]  # by rank
    card_counts: list[int]  # by seat
    scores: list[int]  # by seat
    stock: int
    notes: bytes
    book_size: int
    must_give_all: bool
    hit_again: bool
    early_books: bool
    steal_on_miss: bool
    lucky_draw: bool
    ends_with_a_hand: bool
    plays_out: bool


def position_of(view: SeatView, clues: Clues) -> Position:
    board, rules = view.board, view.board.rules
    held, laid = [0] * RANK_COUNT, [0] * RANK_COUNT
    for card in view.hand:
        held[COLUMN[RANK_OF[card]]] += 1
    for books in board.books:
        for book in books:
            laid[COLUMN[RANK_OF[book[0]]]] += len(book)
    return Position(
        seat=view.seat,
        held=held,
        laid=laid,
        card_counts=list(board.card_counts),
        scores=[len(books) for books in board.books],
        stock=board.stock_count,
        notes=clues.notes,
        book_size=rules.book_size,
        must_give_all=rules.giving == "all",
        hit_again=rules.hit_again,
        early_books=rules.early_books,
        steal_on_miss=rules.steal_on_miss,
        lucky_draw=rules.lucky_draw,
        ends_with_a_hand=rules.end == "stock_or_hand",
        plays_out=rules.end == "all_books",
    )


def cards_for_a_book(position: Position) -> int:
    return 2 if position.early_books else position.book_size
