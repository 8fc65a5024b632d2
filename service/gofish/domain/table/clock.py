"""What happens when a table's deadline passes."""

from gofish.domain.table import seating, turns
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import TimedOut

TIMEOUTS_TO_LOSE_SEAT = 3


def run_out(draft: Draft) -> None:
    """Cancel a wait, or move for the absent player. Before the deadline, do nothing."""
    table = draft.table
    if table.deadline is None or draft.now < table.deadline:
        return
    if not table.game:
        seating.cancel(draft)
        return
    seat = table.game.to_move
    timeouts = table.seats[seat].timeouts + 1
    draft.update_seat(seat, timeouts=timeouts)
    draft.log(TimedOut(seat))
    if timeouts >= TIMEOUTS_TO_LOSE_SEAT:
        seating.vacate(draft, seat, "timed_out")
    else:
        turns.move_as_bot(draft, "easy")
        turns.let_bots_play(draft)
