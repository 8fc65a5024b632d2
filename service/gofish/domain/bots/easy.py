"""The easy bot: any legal move."""

from random import Random

from gofish.domain.bots.clues import Clues
from gofish.domain.engine.moves import Move
from gofish.domain.engine.view import SeatView


def choose(view: SeatView, clues: Clues, rng: Random) -> Move:
    return rng.choice(view.can.moves())
