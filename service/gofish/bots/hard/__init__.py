"""The hard bot: works out where the cards are, then weighs each ask's chance against what it gives away."""

from random import Random

from msgspec import Struct

from gofish.bots.clues import Clues
from gofish.bots.hard.odds import chance_of_a_hit, odds_of
from gofish.bots.hard.position import position_of
from gofish.bots.reasons import Reason
from gofish.engine.cards import RANKS
from gofish.engine.moves import Ask, Give, Lay, Move
from gofish.engine.view import SeatView


class Advice(Struct, frozen=True):
    move: Move
    reason: Reason


def choose(view: SeatView, clues: Clues, dice: Random) -> Move:
    can = view.can
    if not can.ask:
        return Give("one")
    if can.lay:
        return Lay(can.lay[0].rank, 2)
    position = position_of(view, clues)
    odds = odds_of(position)

    def worth(ask: tuple[int, int]) -> float:
        rank, target = ask
        chance = chance_of_a_hit(position, odds, target, rank)
        secret = not clues.at_least(view.seat, RANKS[rank])
        return chance * position.held[rank] - 0.5 * secret * (position.stock > 3) + dice.random() * 1e-6

    asks = [(rank, target) for rank, held in enumerate(position.held) if held for target in can.ask.targets]
    rank, target = max(asks, key=worth)
    return Ask(RANKS[rank], target)


def advise(view: SeatView, clues: Clues, dice: Random) -> Advice:
    """The hard bot's move, and a true reason for it."""
    move = choose(view, clues, dice)
    match move:
        case Ask(rank, target):
            return Advice(move, Reason("best_guess", target, rank))
        case Lay(rank):
            return Advice(move, Reason("lay_pair", rank=rank))
    assert view.board.awaited
    return Advice(move, Reason("give_one", view.board.asker, view.board.awaited.rank))
