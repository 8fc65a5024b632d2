"""Games written as positions: `position("8H 3C / 8D 2C", stock="4C 5C")`. Cards not named are out of play."""

import pytest

from gofish.domain.engine.cards import in_order
from gofish.domain.engine.chance import key_from
from gofish.domain.engine.game import GameState
from gofish.domain.engine.moves import Ask, Give, Lay
from gofish.domain.engine.play import play
from gofish.domain.engine.rules import Rules
from gofish.errors import ServiceError


def position(hands, stock="", policies=None, **rules):
    dealt = _hands(hands)
    game = GameState(Rules(**rules), key_from("cases"), dealt, ((),) * len(dealt), tuple(stock.split()))
    return Position(game, policies.split() if policies else ["all"] * len(dealt))


class Position:
    def __init__(self, game, policies):
        self.game = game
        self.policies = policies
        self.events = []

    def play(self, *moves):
        """Make moves such as `0 ask 1 8`, `1 give one` or `0 lay 8 2`, and name their events."""
        before = len(self.events)
        for text in moves:
            self.game, events = play(self.game, *_move(text), self.policies)
            self.events += events
        return " ".join(type(event).__name__.lower() for event in self.events[before:])

    def refusal_of(self, move):
        with pytest.raises(ServiceError) as refused:
            self.play(move)
        return refused.value.code

    def holds(self, hands):
        return self.game.hands == _hands(hands)

    @property
    def books(self):
        return [len(books) for books in self.game.books]

    @property
    def to_move(self):
        return None if self.game.result else self.game.to_move

    @property
    def result(self):
        return list(self.game.result.winners), self.game.result.reason


def _hands(text):
    return tuple(in_order(hand.split()) for hand in text.split("/"))


def _move(text):
    match text.split():
        case [seat, "ask", target, rank]:
            return int(seat), Ask(rank, int(target))
        case [seat, "give", amount]:
            return int(seat), Give(amount)
        case [seat, "lay", rank, count]:
            return int(seat), Lay(rank, int(count))
    raise ValueError(text)
