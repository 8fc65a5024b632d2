"""How each rival plays, judged from what it has been caught doing in this game."""

from gofish.bots.hard.position import Position
from gofish.bots.notes import GAVE_SEVERAL, KEPT_BACK, LURKED, POUNCED, PRESSED, page_of


def keeps_back(position: Position, seat: int) -> float:
    """How likely the seat is to give one card when it holds more."""
    if position.must_give_all:
        return 0.0
    kept, gave = position.notes[page_of(seat) + KEPT_BACK], position.notes[page_of(seat) + GAVE_SEVERAL]
    return (kept + 0.06) / (kept + gave + 0.1)


def lurks(position: Position, seat: int) -> float:
    """How likely the seat is to let a sure ask go by, so as not to show its own card."""
    lurked, pounced = position.notes[page_of(seat) + LURKED], position.notes[page_of(seat) + POUNCED]
    # Whoever is known to give all is probably no schemer.
    prior = 0.15 if position.must_give_all else 0.03 + 0.3 * keeps_back(position, seat)
    return (lurked + prior) / (lurked + 0.4 * pounced + 0.7)


def presses(position: Position, seat: int) -> float:
    """From 0 to 1, how given the seat is to asking again after it gets a single card."""
    pressed = position.notes[page_of(seat) + PRESSED]
    return pressed / (pressed + 2.0)
