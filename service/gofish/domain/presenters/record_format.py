"""The types of a record. People keep records for years, so these are frozen, and share no type with a live game.

A key that is added later must default to `UNSET`, so that a record without it still reads, and is written as before.
"""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, fields

from gofish.domain.bots import Level
from gofish.domain.defaults import without_defaults
from gofish.domain.engine.cards import Cards, Rank
from gofish.domain.engine.game import EndReason
from gofish.domain.engine.rules import Ending, Giving, Rules
from gofish.domain.presenters.events import EventFields

RECORD_FORMAT = 4  # the newest


class RecordRules(Struct):
    """The house rules. A rule that came later than these eight is written only if it differs from its default."""

    hand_size: int | None
    giving: Giving
    hit_again: bool
    early_books: bool
    steal_on_miss: bool
    lucky_draw: bool
    book_size: int
    end: Ending

    @classmethod
    def of(cls, rules: Rules) -> "RecordRules":
        always_written = [field.name for field in fields(cls) if field.required]
        return cls(**{name: getattr(rules, name) for name in always_written} | without_defaults(rules))

    @property
    def live(self) -> Rules:
        return Rules(**{name: value for name, value in asdict(self).items() if value is not UNSET})


class RecordBook(Struct):
    """Cards that were laid face up."""

    rank: Rank
    cards: Cards


class RecordSeat(Struct):
    """A person (`player_id`) or a bot (`bot`) at the game's end. `stand_in` is true if a bot played for the person."""

    seat: int
    player_id: str | None
    name: str
    bot: Level | None
    stand_in: bool
    card_count: int
    books: list[RecordBook]


class RecordResult(Struct):
    """How the game ended."""

    winners: tuple[int, ...]
    reason: EndReason
    forfeited: tuple[int, ...]


class RecordEvent(EventFields, kw_only=True):
    """An event with every card shown and no text. `started` has `hands`, a list for each seat."""

    hands: tuple[Cards, ...] | UnsetType = UNSET


class PracticeDeck(Struct):
    """The cards that a practice game's creator put on top."""

    deck: Cards


class Record(Struct):
    """All that is needed to check a finished game. `deck` is the 52 cards, top first."""

    format: int
    id: str
    rules: RecordRules
    seats: list[RecordSeat]
    commitment: str | None
    seed: str
    practice: PracticeDeck | None
    deck: Cards
    events: list[RecordEvent]
    result: RecordResult
