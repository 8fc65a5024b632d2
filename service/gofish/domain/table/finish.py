"""What is kept of a finished game once the game itself has expired. It holds no person's name, and no card."""

from typing import Literal

from msgspec import Struct

from gofish.domain.bots import Level
from gofish.domain.engine.cards import Seat
from gofish.domain.engine.game import EndReason
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import Millis, Table

ResultOutcome = Literal["won", "tied", "lost"]


class FinalSeat(Struct, frozen=True, array_like=True):
    """Stored as an array, so the order of fields is part of the format."""

    player_id: str | None
    bot: Level | None
    bot_name: str | None
    books: int
    forfeited: bool


class Finish(Struct, frozen=True, array_like=True):
    """A game's id can recur once that game has expired, so a finish is known by its id and its time together.

    Stored as an array, so the order of fields is part of the format.
    """

    game_id: str
    at: Millis
    reason: EndReason
    ladder: str | None
    winners: tuple[Seat, ...]
    seats: tuple[FinalSeat, ...]

    @property
    def people(self) -> list[str]:
        return [seat.player_id for seat in self.seats if seat.player_id]

    def seat_of(self, player_id: str) -> Seat:
        return [seat.player_id for seat in self.seats].index(player_id)

    def outcome_for(self, player_id: str) -> ResultOutcome:
        if self.seat_of(player_id) not in self.winners:
            return "lost"
        return "won" if len(self.winners) == 1 else "tied"

    def was_against(self, player_id: str, opponent: str) -> bool:
        """`opponent` is another player's id, or a bot's level."""
        return opponent != player_id and any(opponent in (seat.player_id, seat.bot) for seat in self.seats)


def finish_in(draft: Draft) -> Finish | None:
    """The finish that this change brings about, if the game is one that gives results."""
    table, game = draft.table, draft.table.game
    if not game or not (result := game.result) or draft.before.is_over:
        return None
    if table.setup.practice or result.reason == "ended" or all(sitter.bot for sitter in table.seats):
        return None
    ladder = table.organization.ladder if result.winners else None
    return Finish(table.id, draft.entries[-1].at, result.reason, ladder, result.winners, final_seats(table))


def final_seats(table: Table) -> tuple[FinalSeat, ...]:
    assert table.game and table.game.result
    forfeited = table.game.result.forfeited
    return tuple(
        FinalSeat(sitter.player_id, sitter.bot, sitter.bot and sitter.name, len(books), seat in forfeited)
        for seat, (sitter, books) in enumerate(zip(table.seats, table.game.books, strict=True))
    )
