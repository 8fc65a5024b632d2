"""A round robin of two-player games, in which a bot's fault costs that bot a game and stops nothing."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gofish.domain.engine.rules import Rules
from gofish.tools.arena.errors import FaultError
from gofish.tools.arena.game import Entrant, RunningGame
from gofish.tools.arena.limits import TimeLimit
from gofish.tools.arena.own_bot import OwnBot
from gofish.tools.arena.program import ProgramBot, in_a_process
from gofish.tools.arena.records import save_record
from gofish.tools.arena.specs import BotSpec, BuiltIn

MAX_FORFEITS_IN_A_ROW = 3

# A leg is all the deals between two entrants in one order of seats. Each leg has fresh processes. Otherwise a bot
# could remember a deal, and know its rival's hand when that deal is played from the other seat.
Leg = tuple[BotSpec, BotSpec]


@dataclass(frozen=True)
class Outcome:
    """How one game went. `shares`, `books` and `faults` are by seat, and `deal` counts from 0.

    A seat that is in `faults` forfeited the game, which then has no `books`.
    """

    names: tuple[str, str]
    deal: int
    shares: tuple[float, ...]
    books: tuple[int, ...] | None
    faults: Mapping[int, str]


def legs_for(entrants: Sequence[BotSpec]) -> list[Leg]:
    """In rounds, so that everybody has played about as much if the tournament is interrupted."""
    size = len(entrants)
    return [(entrants[first], entrants[(first + gap) % size]) for gap in range(1, size) for first in range(size)]


@dataclass(frozen=True)
class Tournament:
    """What all legs share. Each worker process has a copy of its own, and so of the `limits`, which change in play."""

    rules: Rules
    seeds: range
    limits: Mapping[str, TimeLimit]  # by name, of those who passed their trial
    out: Mapping[str, str]  # by name, the fault of those who failed it
    save_in: Path | None = None

    def play_leg(self, leg: Leg, report: Callable[[Outcome], None]) -> None:
        """Play the deals in order, and report an outcome for every one, played or not."""
        names = leg[0].name, leg[1].name
        deals = range(len(self.seeds))
        if faults := {seat: self.out[name] for seat, name in enumerate(names) if name in self.out}:
            _report_unplayed(names, deals, faults, report)
            return
        with ExitStack() as cleanup:
            seated: list[Entrant] = []
            bots: dict[int, ProgramBot] = {}
            for seat, spec in enumerate(leg):
                if isinstance(spec, BuiltIn):
                    seated.append(spec.level)
                else:
                    bots[seat] = in_a_process(spec, self.limits[spec.name])
                    cleanup.callback(bots[seat].stop)
                    seated.append(OwnBot(spec.name, bots[seat]))
            forfeits_in_a_row = dict.fromkeys(bots, 0)
            for deal in deals:
                outcome = self._play_deal(names, seated, deal)
                report(outcome)
                for seat in outcome.faults:
                    bots[seat].stop()
                forfeits_in_a_row = {
                    seat: forfeits_in_a_row[seat] + 1 if seat in outcome.faults else 0 for seat in bots
                }
                if MAX_FORFEITS_IN_A_ROW in forfeits_in_a_row.values():
                    _report_unplayed(names, deals[deal + 1 :], outcome.faults, report)
                    return

    def _play_deal(self, names: tuple[str, str], seated: Sequence[Entrant], deal: int) -> Outcome:
        # The bots see the id, so the seed has no part in it: they could try seeds until one gave that id.
        game_id = sha256(json.dumps([names, deal]).encode()).hexdigest()[:12]
        game = RunningGame(seated, self.rules, str(self.seeds[deal]), game_id)
        try:
            played = game.play_out()
            outcome = Outcome(names, deal, played.shares, played.books, faults={})
        except FaultError as fault:
            played = game.forfeit(fault.seat)
            outcome = _forfeited(names, deal, {fault.seat: fault.what})
        if self.save_in:
            save_record(self.save_in, played, names)
        return outcome


def _report_unplayed(
    names: tuple[str, str], deals: Iterable[int], faults: Mapping[int, str], report: Callable[[Outcome], None]
) -> None:
    for deal in deals:
        report(_forfeited(names, deal, faults))


def _forfeited(names: tuple[str, str], deal: int, faults: Mapping[int, str]) -> Outcome:
    return Outcome(names, deal, tuple(0.0 if seat in faults else 1.0 for seat in (0, 1)), None, faults)
