"""All that is kept of a tournament. Stored as arrays, so the order of fields is part of the format.

No person's name is kept. Names are looked up when they are shown, so a deleted player leaves nothing to erase.
"""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.bots import Level
from gofish.domain.engine.rules import GivePolicy, Rules
from gofish.domain.ids import derived_id
from gofish.domain.table.state import Millis, Status, Viewer

TournamentFormat = Literal["swiss", "round_robin"]
EntrantStatus = Literal["active", "withdrawn", "removed"]
Number = int  # an entrant's number, which they keep

# Points and weights are whole numbers of parts, so that they are compared exactly. A point has 120 parts, because
# that divides by twice any number of opponents.
WHOLE = 120
MAX_ENTRANTS: dict[TournamentFormat, int] = {"swiss": 128, "round_robin": 32}


class Plan(Struct, frozen=True, array_like=True):
    """What the organizer chose, which never changes."""

    name: str
    format: TournamentFormat = "swiss"
    rounds: int = 5  # of a Swiss
    table_size: int = 2
    games: int = 1  # that each table plays in a round
    rules: Rules = Rules()
    turn_seconds: int = 30
    pause_seconds: int = 30
    ladder: str | None = None


class Entrant(Struct, frozen=True, array_like=True):
    """A person or a bot, with their totals so far."""

    player_id: str | None = None
    bot: Level | None = None
    status: EntrantStatus = "active"
    give_policy: GivePolicy = "all"
    has_just_come: bool = False  # they came late, or came back, and no round has been paired since
    points: int = 0
    books: int = 0
    games: int = 0
    first_seats: int = 0
    weights: dict[Number, int] = {}  # how much of each entrant's points goes into this one's `opponents_points`


class Pairing(Struct, frozen=True, array_like=True):
    """One table of one round. Its games are numbered from 0, and are played one after another."""

    entrants: tuple[Number, ...]  # by seat in the first game; one alone has a bye
    points: tuple[int, ...]
    game: int = 0  # the game that is being played, or is next; all before it have been counted
    seats: tuple[Number, ...] = ()  # of that game. They are stored before it is dealt, so every worker deals the same.
    dealt: tuple[int, ...] = ()  # the games that are known to have been dealt

    @property
    def is_dealt(self) -> bool:
        return self.game in self.dealt


class TournamentState(Struct, frozen=True, array_like=True):
    id: str
    secret: bytes  # random bytes from which the draw and the games' ids are derived
    plan: Plan
    organizer_id: str | None  # `None` for the admin
    created_micros: int
    version: int = 0
    status: Status = "waiting"
    is_entry_open: bool = True
    entrants: dict[Number, Entrant] = {}
    next_number: Number = 0
    struck_off: dict[Number, Entrant] = {}  # removed before the start, so they have no standing and take no place
    rounds: tuple[tuple[Pairing, ...], ...] = ()  # those that have begun
    next_round_at: Millis | None = None

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def round_count(self) -> int | None:
        """A round robin's depends on its entrants, so it is unknown until the start."""
        if self.plan.format == "swiss":
            return self.plan.rounds
        return len(self.entrants) - 1 + len(self.entrants) % 2 if self.rounds else None

    @property
    def tables(self) -> tuple[Pairing, ...]:
        """Those of the latest round."""
        return self.rounds[-1] if self.rounds else ()

    @property
    def active(self) -> list[Number]:
        return [number for number, entrant in self.entrants.items() if entrant.status == "active"]

    @property
    def people(self) -> list[str]:
        return [entrant.player_id for entrant in self.entrants.values() if entrant.player_id]

    @property
    def has_active_person(self) -> bool:
        return any(self.entrants[number].player_id for number in self.active)

    def game_id(self, round_number: int, table: int, game: int) -> str:
        return derived_id(self.secret, f"game:{round_number}:{table}:{game}")

    def current_games(self) -> dict[str, int]:
        """The id of each game that has its seats and is not counted yet, with its table's place in `tables`."""
        latest = len(self.rounds)
        return {self.game_id(latest, place, each.game): place for place, each in enumerate(self.tables) if each.seats}

    def entry_of(self, player_id: str | None) -> tuple[Number, Entrant] | None:
        entries = (*self.entrants.items(), *self.struck_off.items()) if player_id else ()
        return next(((number, entrant) for number, entrant in entries if entrant.player_id == player_id), None)

    def is_held_by(self, viewer: Viewer) -> bool:
        """The admin holds only their own. Acting as a player, the admin is that player."""
        return viewer.player_id == self.organizer_id and (viewer.player_id is not None or viewer.is_admin)

    def involves(self, viewer: Viewer) -> bool:
        return self.is_held_by(viewer) or self.entry_of(viewer.player_id) is not None

    def with_entrant(self, number: Number, **fields: Any) -> "TournamentState":
        return replace(self, entrants=self.entrants | {number: replace(self.entrants[number], **fields)})

    def without_entrant(self, number: Number) -> "TournamentState":
        return replace(self, entrants={each: entrant for each, entrant in self.entrants.items() if each != number})

    def with_table(self, place: int, **fields: Any) -> "TournamentState":
        tables = list(self.tables)
        tables[place] = replace(tables[place], **fields)
        return replace(self, rounds=(*self.rounds[:-1], tuple(tables)))
