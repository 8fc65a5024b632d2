"""One game between bots."""

import random
from collections.abc import Sequence
from hashlib import sha256
from typing import Protocol

from gofish.domain.bots import Level
from gofish.domain.engine.game import GameState
from gofish.domain.engine.rules import Rules
from gofish.domain.table import seating
from gofish.domain.table.checks import finished_game
from gofish.domain.table.commands import Command
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Entry
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import DAY, Person, Practice, Setup, Table
from gofish.errors import ServiceError


class Guest(Protocol):
    """A bot that is not built in. It sits where a person would."""

    name: str

    def command(self, table: Table, player_id: str, news: Sequence[Entry]) -> Command:
        """Its move, given the log since it last moved."""


Entrant = Level | Guest


class BotError(Exception):
    """A guest crashed or made an illegal move. If it crashed, that exception is the cause."""

    def __init__(self, what: str, seed: int = 0) -> None:
        super().__init__(what)
        self.seed = seed


def name_of(entrant: Entrant) -> str:
    return entrant if isinstance(entrant, str) else entrant.name


def play_game(seated: Sequence[Entrant], rules: Rules, seed: int, rotation: int = 0) -> GameState:
    """Play the practice game of this seed to its end."""
    game_id = sha256(f"{seed}/{rotation}".encode()).hexdigest()[:12]
    # So that a guest that uses `random` plays the same way each time.
    random.seed(game_id)
    setup = Setup(len(seated), rules, practice=Practice(str(seed)))
    draft = Draft(empty_table(game_id, setup, now=0, secret=b"", seed=""), now=0)
    people = [Person(f"player{seat:06}", name_of(entrant)) for seat, entrant in enumerate(seated)]
    for entrant, person in zip(seated, people, strict=True):
        if isinstance(entrant, str):
            seating.seat_bot(draft, entrant)
        else:
            seating.seat_person(draft, person, "decide")
    log: list[Entry] = []
    seen = [0] * len(seated)
    while True:
        table = draft.sealed(keep=DAY)
        log += draft.entries
        if table.is_over:
            return finished_game(table)
        assert table.game
        seat = table.game.to_move
        guest, draft = seated[seat], Draft(table, now=0)
        assert not isinstance(guest, str)  # the table moves for its own bots
        try:
            guest.command(table, people[seat].id, log[seen[seat] :]).perform(draft, people[seat])
        except (BotError, ServiceError) as fault:
            what = f"made an illegal move ({fault.code}): {fault}" if isinstance(fault, ServiceError) else fault
            raise BotError(f"{guest.name}, in seat {seat}, {what}", seed) from fault.__cause__
        seen[seat] = len(log)
