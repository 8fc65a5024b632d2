"""The hard bot: works out where the cards are, then weighs each ask's chance against what it gives away.

`habits` judges from the public notes whether each rival keeps cards back. `odds` spreads the unseen cards over the
hands and the stock to fit the notes and those habits, which gives each ask its chance of a hit. `network` turns the
`features` of an ask into its worth, and the bot makes the ask that is worth the most.

So it does not always take a card that it knows is there: asking shows everybody that it holds the rank, and three cards
in the open go to whoever draws the fourth. It remembers nothing from one game to the next. Its notes are a watcher's,
so under `steal_on_miss` it forgets which card was stolen from it.
"""

from random import Random

from msgspec import Struct

from gofish.domain.bots.clues import Clues
from gofish.domain.bots.hard.candidates import asks_to_weigh
from gofish.domain.bots.hard.network import network_for
from gofish.domain.bots.hard.odds import odds_of
from gofish.domain.bots.hard.position import position_of
from gofish.domain.bots.reasons import Reason, reason_for
from gofish.domain.engine.cards import RANKS
from gofish.domain.engine.moves import Ask, Give, Lay, Move
from gofish.domain.engine.view import SeatView


class Advice(Struct, frozen=True):
    move: Move
    reason: Reason


def choose(view: SeatView, clues: Clues, rng: Random) -> Move:
    if view.can.give:
        # Always give one card. To learn whether there are more, the asker must then risk their turn.
        return Give("one")
    if view.can.lay:
        # Lay only two. A pair scores as much as three, and a third card may yet pair with the fourth.
        return Lay(view.can.lay[0].rank, 2)
    position = position_of(view, clues)
    odds = odds_of(position)
    asks = asks_to_weigh(position, odds)
    worths = network_for(position).worths(position, odds, asks)
    best = max(worths)
    rank, target = rng.choice([ask for ask, worth in zip(asks, worths, strict=True) if worth > best - 1e-6])
    return Ask(RANKS[rank], target)


def advise(view: SeatView, clues: Clues, rng: Random) -> Advice:
    """The hard bot's move, and a true reason for it."""
    move = choose(view, clues, rng)
    return Advice(move, reason_for(move, view, clues))
