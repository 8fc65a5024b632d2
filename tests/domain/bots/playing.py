"""Seeded games between bots, seen a move at a time."""

from random import Random
from typing import NamedTuple

from gofish.domain.bots import STRATEGIES
from gofish.domain.bots.clues import Clues, learn, no_clues
from gofish.domain.engine.game import GameState
from gofish.domain.engine.play import deal, play
from gofish.domain.engine.rules import Rules
from gofish.domain.engine.view import as_seen_by, view_of


class Moment(NamedTuple):
    game: GameState
    clues: Clues
    history: list  # as a watcher saw it

    @property
    def view(self):
        return view_of(self.game, self.game.to_move)

    def after(self, move):
        return self.then(*play(self.game, self.game.to_move, move, ["decide"] * len(self.game.hands)))

    def then(self, game, events):
        seen = [as_seen_by(None, event) for event in events]
        return Moment(game, learn(self.clues, seen), self.history + seen)


def opening(rules, seats, seed, top=()):
    return Moment(None, no_clues(seats), []).then(*deal(rules, seats, str(seed), top))


def moments(levels, rules, seed):
    """Every position of a game, the last one included."""
    moment, rng = opening(rules, len(levels), seed), Random(seed)
    while not moment.game.result:
        yield moment
        moment = moment.after(STRATEGIES[levels[moment.game.to_move]](moment.view, moment.clues, rng))
    yield moment


def any_table(seed):
    """Levels and rules, from the whole range of both."""
    rng = Random(seed)
    seats = rng.choice([2, 2, 3, 4, 5, 6])
    rules = Rules(
        hand_size=rng.choice([None, rng.randint(3, min(10, 50 // seats))]),
        giving=rng.choice(["choice", "choice", "all"]),
        hit_again=rng.random() < 0.7,
        early_books=rng.random() < 0.25,
        steal_on_miss=rng.random() < 0.25,
        lucky_draw=rng.random() < 0.3,
        book_size=rng.choice([2, 3, 4, 4, 4]),
        end=rng.choice(["stock", "stock_or_hand", "all_books"]),
    )
    return [rng.choice(["easy", "medium", "hard", "hard"]) for _ in range(seats)], rules


def positions(games):
    """The running positions of many different games."""
    for seed in range(games):
        yield from (moment for moment in moments(*any_table(seed), seed) if not moment.game.result)


def dealt(hands, stock="", **rules):
    """The opening with these hands, written as `8H 3C 4C / 8D 2C 2D`, and these cards atop the stock."""
    cards = [hand.split() for hand in hands.split("/")]
    top = [card for one_each in zip(*cards, strict=True) for card in one_each] + stock.split()
    return opening(Rules(hand_size=len(cards[0]), **rules), len(cards), "cases", tuple(top))
