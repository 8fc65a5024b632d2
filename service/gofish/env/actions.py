"""Every move as a number. Trained agents depend on this numbering, so it must never change.

An ask names its target by `place`, the number of seats after the asker, so that a number means the same in every seat.
"""

import operator
from contextlib import suppress
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gofish.domain.engine.cards import RANKS
from gofish.domain.engine.moves import Amount, Ask, Give, Lay, Move
from gofish.domain.engine.view import SeatView

Action = SupportsIndex | SupportsFloat  # a whole number of any type, or an array or a tensor that holds just one

_AMOUNTS: tuple[Amount, ...] = ("one", "all")
_MOVES: list[Move] = [
    *(Ask(rank, target=place) for place in range(1, 6) for rank in RANKS),
    *(Give(amount) for amount in _AMOUNTS),
    *(Lay(rank, count) for count in (2, 3) for rank in RANKS),
]
_NUMBER_OF = {move: number for number, move in enumerate(_MOVES)}
# Asks are most of the legal moves at every step, so they are looked up without building an `Ask` for each.
_NUMBER_OF_ASK = {(move.rank, move.target): number for move, number in _NUMBER_OF.items() if isinstance(move, Ask)}

ACTION_COUNT = len(_MOVES)


class IllegalActionError(ValueError):
    """The action is in the action space, but its mask forbids it now."""


def action_space() -> "spaces.Discrete[np.int64]":  # In quotes, since older Gymnasiums take no type there.
    return spaces.Discrete(ACTION_COUNT)


def action_mask(view: SeatView) -> NDArray[np.int8]:
    """1 for each action that the seat may take now. The type is the one that Gymnasium's `sample` demands."""
    return np.frombuffer(_legal_flags(view), np.int8)


def move_for(action: Action | None, view: SeatView) -> Move:
    """The move that an action stands for. Raises `IllegalActionError`, or `ValueError` if it is no action at all."""
    number, flags = _number_of(action), _legal_flags(view)
    if not flags[number]:
        legal = [each for each, flag in enumerate(flags) if flag]
        raise IllegalActionError(f"Action {number} is not legal now. The action_mask allows {legal}.")
    match move := _MOVES[number]:
        case Ask(rank, int(place)):
            return Ask(rank, (view.seat + place) % len(view.board.card_counts))
        case _:
            return move


def _number_of(action: Any) -> int:
    """Policies return their choice as whatever their library computes with: often a batch of one, or a float."""
    number = action
    with suppress(TypeError, ValueError, RuntimeError):  # PyTorch raises the last for a tensor of several numbers.
        if hasattr(action, "item"):
            number = action.item()
        elif not isinstance(action, int):
            number = operator.index(action) if isinstance(action, SupportsIndex) else np.asarray(action).item()
    if not isinstance(number, int | float) or number not in range(ACTION_COUNT):
        raise ValueError(f"An action is one whole number from 0 to {ACTION_COUNT - 1}, not {action!r}.")
    return int(number)


def _legal_flags(view: SeatView) -> bytearray:
    flags, can = bytearray(ACTION_COUNT), view.can
    if can.ask:
        for target in can.ask.targets:
            place = (target - view.seat) % len(view.board.card_counts)
            for rank in can.ask.ranks:
                flags[_NUMBER_OF_ASK[rank, place]] = 1
    for amount in can.give or ():
        flags[_NUMBER_OF[Give(amount)]] = 1
    for lay in can.lay or ():
        for count in lay.counts:
            flags[_NUMBER_OF[Lay(lay.rank, count)]] = 1
    return flags
