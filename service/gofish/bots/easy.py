"""The easy bot: any legal move."""

from random import Random

from gofish.bots.clues import Clues
from gofish.engine.moves import Move
from gofish.engine.view import SeatView


def choose(view: SeatView, clues: Clues, dice: Random) -> Move:
    return dice.choice(view.can.moves())
