"""The check before a tournament that each entrant can make one legal move.

Without it, bots that cannot even start would win games from each other, and a hung one would be waited for in each.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice

from gofish.domain.engine.rules import Rules
from gofish.tools.arena.errors import FaultError
from gofish.tools.arena.game import RunningGame
from gofish.tools.arena.limits import TimeLimit
from gofish.tools.arena.own_bot import OwnBot
from gofish.tools.arena.program import FLUSH_ADVICE, LateError, SilentError, in_a_process
from gofish.tools.arena.specs import Function, Program

TRIES = 3


@dataclass(frozen=True)
class Trial:
    spec: Function | Program
    rules: Rules
    move_seconds: float


@dataclass(frozen=True)
class Passed:
    name: str
    limit: TimeLimit


@dataclass(frozen=True)
class Failed:
    """`fault` is that of the first try."""

    name: str
    fault: str


def run_trial(trial: Trial, report: Callable[[Passed | Failed], None]) -> None:
    """Each try has a fresh process and a deal of its own. One that runs out of time is the last."""
    name, faults = trial.spec.name, []
    bot = in_a_process(trial.spec, TimeLimit(trial.move_seconds))
    for game in islice(_openings(OwnBot(name, bot), trial.rules), TRIES):
        began = time.monotonic()
        try:
            game.play_a_move()
        except FaultError as fault:
            faults.append(f"{fault.what} {FLUSH_ADVICE}" if isinstance(fault.error, SilentError) else fault.what)
            if isinstance(fault.error, LateError):
                break
        else:
            # The margin is for a machine that is busier during the games than it is now.
            report(Passed(name, TimeLimit(trial.move_seconds, reduced_start_seconds=3 * (time.monotonic() - began))))
            return
        finally:
            bot.stop()
    report(Failed(name, faults[0]))


def _openings(entrant: OwnBot, rules: Rules) -> Iterator[RunningGame]:
    """Games in which the entrant is to move. A tournament's seeds are numbers, so these give none of its deals away."""
    games = (RunningGame([entrant, "medium"], rules, f"trial {number}", f"trial{number:07}") for number in count())
    return (game for game in games if not game.is_over)  # Under some rules, the deal itself can end a game.
