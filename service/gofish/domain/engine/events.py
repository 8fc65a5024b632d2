"""What happens in a game. Where an event has a `target`, its `seat` is the asker."""

from typing import Literal

from msgspec import Struct

from gofish.domain.engine.cards import Cards, Rank, Seat
from gofish.domain.engine.game import EndReason

DrawReason = Literal["miss", "lucky", "replace", "empty_hand"]


class BaseEvent(Struct, frozen=True, array_like=True, tag_field="type"):
    """Events are stored as arrays, so the order of their fields is part of the stored format."""


class Dealt(BaseEvent, frozen=True, tag="dealt"):
    """Every hand of the deal. Viewers get `Started` in its place."""

    hands: tuple[Cards, ...]


class Started(BaseEvent, frozen=True, tag="started"):
    """The cards are dealt; `cards` is your own hand."""

    count: int
    cards: Cards | None


class Asked(BaseEvent, frozen=True, tag="asked"):
    """`seat` asks `target` for a rank."""

    seat: Seat
    target: Seat
    rank: Rank


class Received(BaseEvent, frozen=True, tag="received"):
    """`target` hands cards to `seat`; only those two see which."""

    seat: Seat
    target: Seat
    rank: Rank
    count: int
    cards: Cards | None


class Missed(BaseEvent, frozen=True, tag="missed"):
    """`target` holds none of the rank: go fish."""

    seat: Seat
    target: Seat
    rank: Rank


class Stole(BaseEvent, frozen=True, tag="stole"):
    """`seat` takes a random card from `target`; only those two see which."""

    seat: Seat
    target: Seat
    count: int
    cards: Cards | None


class Drew(BaseEvent, frozen=True, tag="drew"):
    """`seat` draws from the stock; the others see the card only if the draw was lucky."""

    seat: Seat
    reason: DrawReason
    count: int
    cards: Cards | None


class Booked(BaseEvent, frozen=True, tag="booked"):
    """`seat` lays a book, face up."""

    seat: Seat
    rank: Rank
    count: int
    cards: Cards


class Finished(BaseEvent, frozen=True, tag="finished"):
    """The game is over."""

    winners: tuple[Seat, ...]
    reason: EndReason
    forfeited: tuple[Seat, ...]


Event = Dealt | Asked | Received | Missed | Stole | Drew | Booked | Finished
SeenEvent = Started | Asked | Received | Missed | Stole | Drew | Booked | Finished
