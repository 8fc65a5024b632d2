"""One game between bots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gofish.domain.bots import Level
from gofish.domain.engine.rules import Rules
from gofish.domain.table import seating, turns
from gofish.domain.table.checks import finished_game, running_game
from gofish.domain.table.commands import Command
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Entry
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Person, Practice, Setup, Table
from gofish.errors import ServiceError
from gofish.tools.arena.errors import BotError, FaultError


class Guest(Protocol):
    """A bot that is not built in. It sits where a person would, and `news` is the log since it was last called."""

    name: str

    def command(self, table: Table, player_id: str, news: Sequence[Entry]) -> Command:
        """Choose the move that is due."""

    def game_over(self, table: Table, player_id: str, news: Sequence[Entry]) -> None:
        """Look at the finished game."""

    def cause_of_refusal(self) -> str | None:
        """Called when its command was refused. Returns the real fault, if that is another."""


Entrant = Level | Guest


@dataclass(frozen=True)
class PlayedGame:
    table: Table
    log: list[Entry]

    @property
    def shares(self) -> tuple[float, ...]:
        """Each seat's share of the win, which several winners divide."""
        result = finished_game(self.table).result
        assert result
        return tuple(1 / len(result.winners) if seat in result.winners else 0 for seat in range(len(self.table.seats)))

    @property
    def books(self) -> tuple[int, ...]:
        return tuple(map(len, finished_game(self.table).books))


def name_of(entrant: Entrant) -> str:
    return entrant if isinstance(entrant, str) else entrant.name


def player_id_at(seat: int) -> str:
    return f"player{seat:06}"


def play_game(seated: Sequence[Entrant], rules: Rules, seed: int, game_id: str) -> PlayedGame:
    """Play the practice game of this seed to its end. Raises `FaultError` if a guest gives no legal move."""
    return RunningGame(seated, rules, str(seed), game_id).play_out()


class RunningGame:
    """The practice game of a seed. The table makes the built-in bots' moves itself, so only guests are ever to move."""

    def __init__(self, seated: Sequence[Entrant], rules: Rules, seed: str, game_id: str) -> None:
        self._seed = seed
        self._people = [Person(player_id_at(seat), name_of(entrant)) for seat, entrant in enumerate(seated)]
        self._guests = {seat: entrant for seat, entrant in enumerate(seated) if not isinstance(entrant, str)}
        self._seen = dict.fromkeys(self._guests, 0)
        self._log: list[Entry] = []
        setup = Setup(len(seated), rules, practice=Practice(seed))
        draft = Draft(empty_table(game_id, setup, now=0, secret=b"", seed=""), now=0)
        for person, entrant in zip(self._people, seated, strict=True):
            if isinstance(entrant, str):
                seating.seat_bot(draft, entrant)
            else:
                seating.seat_person(draft, person, "decide")
        self._keep(draft)

    @property
    def is_over(self) -> bool:
        return self._table.is_over

    def play_a_move(self) -> None:
        """Make the move that is due, and the built-in bots' replies. Raises `FaultError`, and then changes nothing."""
        seat, draft = running_game(self._table).to_move, Draft(self._table, now=0)
        guest, person = self._guests[seat], self._people[seat]
        try:
            guest.command(self._table, person.id, self._log[self._seen[seat] :]).perform(draft, person)
        except ServiceError as refusal:
            what = guest.cause_of_refusal() or f"made an illegal move ({refusal.code}): {refusal}"
            raise FaultError(person.name, seat, self._seed, BotError(what)) from None
        except BotError as error:
            raise FaultError(person.name, seat, self._seed, error) from error.__cause__
        self._seen[seat] = len(self._log)
        self._keep(draft)

    def play_out(self) -> PlayedGame:
        while not self.is_over:
            self.play_a_move()
        return self._announce_end()

    def forfeit(self, seat: int) -> PlayedGame:
        """End a game of two as if this seat had left and its rival had claimed the win. Only the rival is told."""
        del self._guests[seat]
        rival, draft = 1 - seat, Draft(self._table, now=0)
        if rival not in self._guests:  # Only a person can claim a win, and a table with no person left is abandoned.
            draft.update_seat(rival, bot=None, player_id=self._people[rival].id)
        seating.leave(draft, self._people[seat].id)
        if not draft.table.is_over:  # The stand-in, who finishes the turn, may have finished the game.
            turns.claim(draft)
        self._keep(draft)
        return self._announce_end()

    def _keep(self, draft: Draft) -> None:
        self._table: Table = draft.sealed(keep=DAY)
        self._log += draft.entries

    def _announce_end(self) -> PlayedGame:
        for seat, guest in self._guests.items():
            guest.game_over(self._table, self._people[seat].id, self._log[self._seen[seat] :])
        return PlayedGame(self._table, self._log)
