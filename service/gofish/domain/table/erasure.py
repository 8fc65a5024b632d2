"""Taking a deleted player's name out of a table and its log."""

from collections.abc import Sequence

from msgspec.structs import replace

from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Entry, Joined, Left

ERASED_NAME = "Deleted player"


def erase(draft: Draft, player_id: str, log: Sequence[Entry]) -> None:
    """Replace the player's name in their seat and in the log.

    No event is added, so the game's version stays as it is. Erasing twice changes nothing.
    """
    for entry in log:
        if entry.player_id == player_id and isinstance(entry.event, Joined | Left) and entry.event.name != ERASED_NAME:
            draft.rewrites.append(replace(entry, event=replace(entry.event, name=ERASED_NAME)))
    seat = draft.table.seat_of(player_id)
    if seat is not None and not draft.table.seats[seat].is_deleted:
        draft.update_seat(seat, name=ERASED_NAME, is_deleted=True)
