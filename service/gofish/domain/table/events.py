"""What happens round a game. None of it is secret."""

from typing import Literal

from msgspec import Struct

from gofish.domain.bots import Level
from gofish.domain.engine.cards import Seat
from gofish.domain.engine.events import BaseEvent, Event
from gofish.domain.table.state import Millis

LeaveReason = Literal["left", "removed", "timed_out"]


class Joined(BaseEvent, frozen=True, tag="joined"):
    """A person or a bot sits down, or a person takes their seat back from a stand-in."""

    seat: Seat
    name: str
    bot: Level | None


class Left(BaseEvent, frozen=True, tag="left"):
    """Before the deal, the seat is freed and later seats move down; after it, a stand-in takes over."""

    seat: Seat
    name: str
    reason: LeaveReason


class TimedOut(BaseEvent, frozen=True, tag="timed_out"):
    """The clock ran out, and the server moves for `seat`."""

    seat: Seat


class Cancelled(BaseEvent, frozen=True, tag="cancelled"):
    """The game will never start."""


class Rematch(BaseEvent, frozen=True, tag="rematch"):
    """A player has opened a rematch."""

    game_id: str


class Declined(BaseEvent, frozen=True, tag="declined"):
    """An invited player has said no."""


TableEvent = Joined | Left | TimedOut | Cancelled | Rematch | Declined


class Entry(Struct, frozen=True):
    """A line of the log, secrets included."""

    seq: int
    at: Millis
    event: Event | TableEvent
    player_id: str | None = None  # whose name the event holds, so that it can be erased
