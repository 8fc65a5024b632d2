"""The easy bot: any legal move."""

from random import Random

from gofish.domain.bots.clues import Clues
from gofish.domain.engine.moves import Move
from gofish.domain.engine.view import SeatView


def choose(view: SeatView, clues: Clues, dice: Random) -> Move:
    return dice.choice(view.can.moves())
