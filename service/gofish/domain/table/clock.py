"""What happens when a table's deadline passes."""

from gofish.domain.table import seating, turns
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import TimedOut
from gofish.domain.table.state import TIMEOUTS_TO_LOSE_SEAT, Millis

GRACE: Millis = 30_000


def allow_for_outage(draft: Draft, ended_at: Millis) -> None:
    """Leave the player a whole turn or `GRACE`, whichever is less, from when the service came back."""
    table = draft.table
    fair = ended_at + min(table.setup.turn_seconds * 1000, GRACE)
    if table.game and table.deadline is not None and table.deadline < fair:
        draft.update(deadline=fair)


def run_out(draft: Draft) -> None:
    """End a wait, or move for the absent player. Before the deadline, do nothing."""
    table = draft.table
    if table.deadline is None or draft.now < table.deadline:
        return
    if not table.game:
        _end_wait(draft)
        return
    seat = table.game.to_move
    timeouts = table.seats[seat].timeouts + 1
    loses_seat = timeouts >= TIMEOUTS_TO_LOSE_SEAT
    if loses_seat and table.wins_by_leaving(seat):
        turns.claim(draft)
        return
    draft.update_seat(seat, timeouts=timeouts)
    draft.log(TimedOut(seat))
    if loses_seat:
        seating.vacate(draft, seat, "timed_out")
    else:
        turns.move_as_bot(draft, "easy")
        turns.let_bots_play(draft)


def _end_wait(draft: Draft) -> None:
    if draft.table.organization.starts_at is None:
        seating.cancel(draft)
        return
    while not draft.table.game:
        seating.seat_bot(draft, "medium")
