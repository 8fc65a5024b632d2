"""All that is kept of a game but its log. Stored as arrays, so the order of fields is part of the format."""

from typing import Literal

from msgspec import Struct

from gofish.domain.bots import Level
from gofish.domain.bots.clues import Clues
from gofish.domain.engine.cards import Cards, Seat
from gofish.domain.engine.game import GameState
from gofish.domain.engine.rules import GivePolicy, Rules

Millis = int
Status = Literal["waiting", "playing", "finished", "cancelled"]
Visibility = Literal["private", "unlisted", "public"]
Organizer = Literal["player", "admin", "match", "tournament"]

HOUR: Millis = 3_600_000
DAY: Millis = 24 * HOUR

PUBLIC_TURN_SECONDS = 120  # the clock of a public game, unless its creator chooses another
MATCH_LADDER = "match"
TIMEOUTS_TO_LOSE_SEAT = 3
MAX_RETURNS = 2  # to one seat of a competitive game; each return would otherwise buy three more clocks of stalling


class Person(Struct, frozen=True):
    id: str
    name: str


class Viewer(Struct, frozen=True):
    """Whoever looks at a table: a player, the admin acting as one, the admin alone, or a guest."""

    player_id: str | None
    is_admin: bool = False

    @property
    def is_guest(self) -> bool:
        return self.player_id is None and not self.is_admin


class Practice(Struct, frozen=True, array_like=True):
    """A practice game's seed and top cards, which its creator chose."""

    seed: str | None = None
    deck: Cards = ()


class Setup(Struct, frozen=True, array_like=True):
    """What the creator chose, which never changes."""

    max_seats: int = 2
    rules: Rules = Rules()
    visibility: Visibility = "private"
    turn_seconds: int = 0
    hints: bool = True
    practice: Practice | None = None
    invited: tuple[str, ...] | None = None  # the only players who may join


class Sitter(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Whoever has a seat: a person or a bot."""

    name: str
    player_id: str | None = None
    bot: Level | None = None
    give_policy: GivePolicy = "all"
    stand_in: bool = False
    timeouts: int = 0  # since the player's last move; TIMEOUTS_TO_LOSE_SEAT of them cost the seat
    has_moved: bool = False  # the person has made a move of their own
    is_deleted: bool = False
    returns: int = 0  # times that the person has taken the seat back from a stand-in

    @property
    def played_by(self) -> Level | None:
        """The bot that makes this seat's moves, if no person does."""
        return "medium" if self.stand_in else self.bot


class Organization(Struct, frozen=True, omit_defaults=True):
    """Who runs a table, and what they have arranged for it. Stored as a map, so fields may be left out."""

    organizer: Organizer = "player"
    metadata: dict[str, str] = {}
    declined: tuple[str, ...] = ()
    is_refereed: bool = False  # the admin has ended the game, or removed somebody whom no host could
    starts_at: Millis | None = None  # when bots fill a quick match
    ladder: str | None = None  # the ladder that this game counts for
    tournament_id: str | None = None


class Table(Struct, frozen=True, array_like=True):
    id: str
    secret: bytes  # random bytes from which a rematch's id is derived; unlike the seed, never published
    seed: str
    setup: Setup
    created_at: Millis
    tiebreak: int = 0  # microseconds past created_at, which order the games of one millisecond
    changed_at: Millis = 0  # the time of the latest event
    expires_at: Millis = 0
    deadline: Millis | None = None  # when the move that is due, or the wait for players, runs out
    version: int = 0
    seats: tuple[Sitter, ...] = ()
    game: GameState | None = None
    clues: Clues | None = None
    cancelled: bool = False
    rematch_id: str | None = None
    removed: tuple[str, ...] = ()
    joins: int = 0
    changes: dict[str, int] = {}  # joins and policy changes, by player
    organization: Organization = Organization()

    @property
    def is_competitive(self) -> bool:
        """Whether more than this game is at stake, so that leaving and stalling must not pay."""
        return self.organization.ladder is not None or self.organization.tournament_id is not None

    @property
    def invited(self) -> tuple[str, ...] | None:
        """The only players who may join now, or `None` if anybody may."""
        if self.setup.invited is None:
            return None
        return tuple(each for each in self.setup.invited if each not in (*self.organization.declined, *self.removed))

    @property
    def awaited_guests(self) -> list[str]:
        """The invited players who may still sit down, and never have."""
        guests = self.invited or () if self.status == "waiting" else ()
        return [each for each in guests if self.seat_of(each) is None and each not in self.changes]

    @property
    def waits_in_vain(self) -> bool:
        """Whether a guest has declined and no other is still to come, so that the table cannot fill by waiting."""
        return self.status == "waiting" and bool(self.organization.declined) and not self.awaited_guests

    @property
    def people(self) -> list[str]:
        """The players who play their own seats."""
        return [sitter.player_id for sitter in self.seats if sitter.player_id and not sitter.stand_in]

    @property
    def player_to_move(self) -> str | None:
        """Whose turn it is, if the game is running. It is never a bot's: a bot moves as soon as it gets the turn."""
        return self.seats[self.game.to_move].player_id if self.game and not self.game.result else None

    @property
    def status(self) -> Status:
        if self.game:
            return "finished" if self.game.result else "playing"
        return "cancelled" if self.cancelled else "waiting"

    @property
    def is_over(self) -> bool:
        return self.game.result is not None if self.game else self.cancelled

    @property
    def host(self) -> Seat | None:
        for seat, sitter in enumerate(self.seats):
            if not sitter.played_by:
                return seat
        return None

    @property
    def stand_ins(self) -> tuple[Seat, ...]:
        return tuple([seat for seat, sitter in enumerate(self.seats) if sitter.stand_in])

    def seat_of(self, player_id: str) -> Seat | None:
        for seat, sitter in enumerate(self.seats):
            if sitter.player_id == player_id:
                return seat
        return None

    def can_claim(self, seat: Seat) -> bool:
        """Whether this seat's player may claim the win: they are still playing, and a stand-in holds every other."""
        if self.status != "playing":
            return False
        return all(sitter.stand_in != (place == seat) for place, sitter in enumerate(self.seats))

    def can_return(self, seat: Seat) -> bool:
        """Whether this seat's player may take it back from its stand-in."""
        sitter = self.seats[seat]
        if not sitter.stand_in or self.is_over or sitter.player_id in self.removed:
            return False
        return not self.is_competitive or sitter.returns < MAX_RETURNS

    def wins_by_leaving(self, seat: Seat) -> bool:
        """Whoever leaves a competitive game first loses it. So the last one to go claims the win, if they ever came."""
        return self.is_competitive and self.seats[seat].has_moved and self.can_claim(seat)

    def occupies(self, player_id: str) -> bool:
        """Whether this is one of the player's unfinished games."""
        seat = self.seat_of(player_id)
        return seat is not None and not self.is_over and not self.seats[seat].stand_in
