"""All that this release knows of older stored formats.

A migration takes a value as MessagePack decodes it, in plain lists and dicts, and returns it as the next format has it.
It uses no live type, so that it never has to change. A field that is added last, with a default, needs no migration.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from gofish.domain.engine.events import Dealt
from gofish.domain.table.events import Entry, Joined, Left
from gofish.domain.table.state import Table

_STANDARD_RULES = {
    "giving": "choice",
    "hit_again": True,
    "early_books": False,
    "steal_on_miss": False,
    "lucky_draw": False,
    "book_size": 4,
    "end": "stock",
}


def _table_to_4(table: list[Any]) -> list[Any]:
    """Drop an unused count, and store what was worked out before: a quick match's ladder, and facts about seats."""
    (max_seats, rules, _, turn_seconds, *_), seats, game, is_cancelled = table[3], table[10], table[11], table[13]
    organization = table[19] if table[19:] and table[19] else {}
    is_standard = turn_seconds == 120 and rules == _STANDARD_RULES | {"hand_size": 7 if max_seats <= 4 else 5}
    if organization.get("organizer") == "match" and is_standard:
        organization["ladder"] = "match"
    asks, is_over = (game[7], bool(game[9])) if game else (0, is_cancelled)
    for seat in seats:
        name, player_id, _, _, has_stand_in, timeouts = seat
        # Neither fact was stored, so these are the nearest signs of them.
        has_moved = bool(player_id) and asks > 0 and timeouts < 2
        is_deleted = name == "Deleted player" and (has_stand_in or is_over)
        seat += [has_moved, is_deleted]
    return [*table[:18], organization]


def _log_entry_to_4(entry: list[Any]) -> list[Any]:
    """The id of the player who joined or left was the event's fifth item, and now follows the event."""
    age, event = entry
    return [age, event[:4], *event[4:]] if event[0] in ("joined", "left") else entry


def _receipt_to_4(receipt: list[Any]) -> list[Any]:
    """The fingerprint was a hash of types that have since changed, so no request can be compared with it."""
    return [None, *receipt[1:]]


# Each migration under the format that it leads to, and the name of the type that it is for. Oldest first.
_MIGRATIONS: dict[tuple[int, str], Callable[[Any], Any]] = {
    (4, "Table"): _table_to_4,
    (4, "LogEntry"): _log_entry_to_4,
    (4, "Receipt"): _receipt_to_4,
}


def migrations_after(number: int, type_name: str) -> list[Callable[[Any], Any]]:
    return [migrate for (target, name), migrate in _MIGRATIONS.items() if target > number and name == type_name]


def with_player_ids(table: Table, log: list[Entry]) -> list[Entry]:
    """The whole log, with a player's id on the `joined` and `left` entries that format 1 stored without one.

    This follows each seat through the log from its `joined` on, as seats are freed and renumbered before the deal.
    """
    if all(entry.player_id or entry.event.bot for entry in log if isinstance(entry.event, Joined)):
        return log
    seats: list[list[Entry]] = []
    stays: list[tuple[str | None, list[Entry]]] = []
    is_dealt = False
    for entry in log:
        match entry.event:
            case Dealt():
                is_dealt = True
            case Joined(seat) | Left(seat) if is_dealt:
                seats[seat].append(entry)
            case Joined():
                seats.append([entry])
            case Left(seat):
                stays.append((entry.player_id, seats.pop(seat)))
    stays += zip((sitter.player_id for sitter in table.seats), seats, strict=True)
    ids = {entry.seq: player_id for player_id, entries in stays for entry in entries}
    return [replace(entry, player_id=entry.player_id or ids.get(entry.seq)) for entry in log]
