"""Results, totals and ladders. No person's name is stored with them, so today's names are passed in."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from gofish.domain.bots import Level
from gofish.domain.engine.game import EndReason
from gofish.domain.presenters.times import Time, time_at
from gofish.domain.ratings import PROVISIONAL_GAMES, RatedFinish, Rating, Tally, places
from gofish.domain.table.erasure import ERASED_NAME
from gofish.domain.table.finish import ResultOutcome
from gofish.domain.table.state import Table


class ResultSeat(Struct):
    """How one seat did. The ratings are null off a ladder."""

    seat: int
    player_id: str | None
    name: Annotated[str, Meta(description=f"The player's name today, or `{ERASED_NAME}` once they are gone.")]
    bot: Level | None
    books: int
    forfeited: bool
    place: Annotated[int, Meta(description="1 plus the number of seats that did better. Forfeited seats come last.")]
    rating_before: int | None
    rating_after: int | None
    is_deleted: Annotated[bool, Meta(description="Whether the player has been deleted, or has expired.")]


class PlayerResult(Struct):
    """How one of your games ended. It outlives the game."""

    game_id: str
    finished_at: Time
    reason: EndReason
    ladder: Annotated[str | None, Meta(description="The ladder on which the game was rated.")]
    seat: Annotated[int, Meta(description="Yours.")]
    outcome: Annotated[ResultOutcome, Meta(description="Yours. A tie is a win that was shared.")]
    seats: list[ResultSeat]
    has_replay: Annotated[bool, Meta(description="Whether the game is still kept, with its record and replay.")]


class ResultPage(Struct):
    """Results, latest finish first."""

    results: list[PlayerResult]
    next_cursor: str | None


class Standing(Struct):
    """A player on one ladder."""

    ladder: str
    rank: Annotated[int, Meta(description="1 plus the number of listed players whose `rating` is higher.")]
    player_id: str
    name: str
    rating: int
    games: int
    won: int
    tied: int
    lost: int
    provisional: Annotated[bool, Meta(description=f"True under {PROVISIONAL_GAMES} games.")]


class Stats(Struct):
    """Your totals, and your standing on each ladder that you are on."""

    games: int
    won: int
    tied: int
    lost: int
    ladders: list[Standing]


class LadderPage(Struct):
    """Part of a ladder, best first. `size` counts all of its players."""

    ladder: str
    size: int
    standings: list[Standing]
    you: Standing | None
    next_cursor: str | None


def show_result(
    result: RatedFinish, player_id: str, names: Mapping[str, str | None], table: Table | None
) -> PlayerResult:
    """The result as this player sees it. The name of a player who is gone is `None`. `table` has the game's id now."""
    finish = result.finish
    changes = result.changes or [(None, None)] * len(finish.seats)
    seats = [
        ResultSeat(
            number,
            seat.player_id,
            seat.bot_name or names.get(seat.player_id or "") or ERASED_NAME,
            seat.bot,
            seat.books,
            seat.forfeited,
            place,
            rating_before=changes[number][0],
            rating_after=changes[number][1],
            is_deleted=names.get(seat.player_id or "", "") is None,
        )
        for number, (seat, place) in enumerate(zip(finish.seats, places(finish.seats), strict=True))
    ]
    own_seat, outcome = finish.seat_of(player_id), finish.outcome_for(player_id)
    is_kept = table is not None and table.status == "finished" and table.created_at <= finish.at  # An id can recur.
    return PlayerResult(
        finish.game_id, time_at(finish.at), finish.reason, finish.ladder, own_seat, outcome, seats, is_kept
    )


def show_standing(ladder: str, rank: int, player_id: str, name: str, rating: Rating) -> Standing:
    tally = rating.tally
    counts = (tally.games, tally.won, tally.tied, tally.lost)
    return Standing(ladder, rank, player_id, name, round(rating.points), *counts, rating.is_provisional)


def show_stats(tally: Tally, standings: list[Standing]) -> Stats:
    return Stats(tally.games, tally.won, tally.tied, tally.lost, standings)
