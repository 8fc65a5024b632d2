"""The log as one viewer reads it."""

from collections.abc import Iterable
from typing import Annotated, cast

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from gofish.domain.bots import Level
from gofish.domain.engine.cards import Cards, Rank, Seat
from gofish.domain.engine.events import BaseEvent, DrawReason
from gofish.domain.engine.game import EndReason
from gofish.domain.engine.view import as_seen_by
from gofish.domain.presenters.narration import Narrator
from gofish.domain.presenters.times import Time, time_at
from gofish.domain.table.events import Entry, LeaveReason, TableEvent


class EventFields(Struct, kw_only=True):
    """One shape for every type of event, so that a client generated today can read tomorrow's types."""

    seq: Annotated[int, Meta(description="Counts from 1, without gaps.")]
    type: str
    seat: Annotated[Seat, Meta(description="Where there is a target, the asker.")] | UnsetType = UNSET
    target: Seat | UnsetType = UNSET
    name: str | UnsetType = UNSET
    bot: Level | UnsetType | None = UNSET
    rank: Rank | UnsetType = UNSET
    winners: tuple[Seat, ...] | UnsetType = UNSET
    reason: DrawReason | LeaveReason | EndReason | UnsetType = UNSET
    forfeited: tuple[Seat, ...] | UnsetType = UNSET
    count: int | UnsetType = UNSET
    cards: Cards | UnsetType | None = UNSET
    game_id: str | UnsetType = UNSET
    at: Time


class Event(EventFields, kw_only=True):
    """Something that happened, with the keys of its type only. `cards` is null if you may not see them."""

    text: Annotated[str, Meta(description="A sentence for you. Show it for a type that you do not know.")]


def type_of(event: BaseEvent | type[BaseEvent]) -> str:
    return str(event.__struct_config__.tag)


def show_events(entries: Iterable[Entry], narrator: Narrator, *, is_dealt: bool) -> list[Event]:
    """`entries` run to the end of the log."""
    shown = []
    for entry in entries:
        event = entry.event
        seen = event if isinstance(event, TableEvent) else as_seen_by(narrator.viewer, event)
        text = narrator.tell(seen)
        shown.append(Event(seq=entry.seq, type=type_of(seen), at=time_at(entry.at), text=text, **asdict(seen)))
    _reword(shown, narrator, is_dealt)
    return shown


def _reword(events: list[Event], narrator: Narrator, is_dealt: bool) -> None:
    """Three events have a second meaning, which shows only in what follows them."""
    following = None
    for event in reversed(events):
        match event.type:
            case "started":
                is_dealt = False
            case "joined" if is_dealt:
                event.text = narrator.seat_taken_back(cast(str, event.name))
            case "timed_out" if following and following.type == "left" and following.reason == "timed_out":
                event.text = narrator.time_out_without_move(cast(Seat, event.seat))
            case "left" if event.reason == "timed_out" and following and following.reason == "abandoned":
                event.text = narrator.last_person_away(cast(str, event.name))
            case "booked":  # What is left in the hands may be laid between the last leaving and the end.
                continue
        following = event
