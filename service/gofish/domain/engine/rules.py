"""The options that a table may choose."""

from typing import Literal

from msgspec import Struct, structs

Giving = Literal["choice", "all"]
Ending = Literal["stock", "stock_or_hand", "all_books"]
GivePolicy = Literal["all", "one", "decide"]

MIN_SEATS, MAX_SEATS = 2, 6
MIN_HAND, MAX_HAND = 3, 10
MAX_DEALT = 50
ASK_LIMIT = 1000


def largest_hand(seats: int) -> int:
    return min(MAX_HAND, MAX_DEALT // seats)


class Rules(Struct, frozen=True):
    """The house rules. Every combination is legal."""

    hand_size: int | None = None
    giving: Giving = "choice"
    hit_again: bool = True
    early_books: bool = False
    steal_on_miss: bool = False
    lucky_draw: bool = False
    book_size: int = 4
    end: Ending = "stock"

    def for_seats(self, seats: int) -> "Rules":
        """These rules with the hand size decided."""
        return structs.replace(self, hand_size=self.cards_each(seats))

    def cards_each(self, seats: int) -> int:
        return self.hand_size or (7 if seats <= 4 else 5)
