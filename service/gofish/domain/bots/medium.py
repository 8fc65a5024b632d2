"""The medium bot: asks for a card known to be there, else at random, and gives all."""

from random import Random

from gofish.domain.bots.clues import Clues
from gofish.domain.engine.moves import Ask, Give, Lay, Move
from gofish.domain.engine.view import SeatView


def choose(view: SeatView, clues: Clues, rng: Random) -> Move:
    can = view.can
    if not can.ask:
        return Give("all")
    if can.lay:
        return Lay(can.lay[0].rank, 2)
    asks = [(rank, target) for rank in can.ask.ranks for target in can.ask.targets]
    sure = [(rank, target) for rank, target in asks if clues.at_least(target, rank)]
    return Ask(*rng.choice(sure or asks))
