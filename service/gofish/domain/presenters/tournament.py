"""The Tournament, its rounds, and its standings as a spreadsheet."""

from collections.abc import Container
from operator import attrgetter
from typing import Annotated

from msgspec import Meta, Struct

from gofish.domain.bots import Level
from gofish.domain.engine.rules import GivePolicy, Rules
from gofish.domain.presenters.spreadsheet import csv_bytes
from gofish.domain.presenters.times import Time, optional_time
from gofish.domain.table.erasure import ERASED_NAME
from gofish.domain.table.state import Status, Viewer
from gofish.domain.tournament.dealing import Profiles, name_of
from gofish.domain.tournament.standings import standings
from gofish.domain.tournament.state import WHOLE, EntrantStatus, TournamentFormat, TournamentState
from gofish.errors import ServiceError

# Spreadsheets refer to a column by its place, so a new field of a standing must not move them.
_COLUMNS = ("rank", "entrant", "player_id", "name", "bot", "status", "points", "opponents_points", "books", "games")


class TournamentStanding(Struct):
    """A person (`player_id`) or a bot (`bot`). The order is by `points`, then `opponents_points`, then `books`."""

    rank: Annotated[int, Meta(description="1 plus the number who are ahead. Those who were removed come last.")]
    entrant: Annotated[int, Meta(description="A number that the entrant keeps.")]
    player_id: str | None
    name: str
    is_deleted: Annotated[bool, Meta(description=f"Whether the player was deleted, and `name` is `{ERASED_NAME}`.")]
    bot: Level | None
    status: EntrantStatus
    points: Annotated[
        float, Meta(description="Each game gives the share of the other seats that were beaten, and half for a tie.")
    ]
    opponents_points: Annotated[
        float,
        Meta(
            description="For each game played, the mean of the opponents' `points`. The entrant's own stand in for "
            "an opponent who forfeited, and for a game that was won unplayed."
        ),
    ]
    books: Annotated[int, Meta(description="In the games played.")]
    games: Annotated[int, Meta(description="Games played: finished, not forfeited, and not ended by the admin.")]


class TournamentTable(Struct):
    """Those who meet in a round, and their games."""

    entrants: Annotated[tuple[int, ...], Meta(description="By seat in the first game. One alone has a bye.")]
    game_ids: Annotated[list[str], Meta(description="The games that have been dealt, in order.")]
    points: Annotated[list[float], Meta(description="What each of `entrants` has won here so far.")]
    is_done: Annotated[
        bool,
        Meta(
            description="Whether all its games are over. It stays false if the tournament was ended before they were."
        ),
    ]


class TournamentYou(Struct):
    """Your part in a tournament. An organizer who does not play has no `entrant`, `status` or `give_policy`."""

    entrant: int | None
    status: EntrantStatus | None
    is_organizer: bool
    game_id: Annotated[str | None, Meta(description="Your running game, and never one that has finished.")]
    give_policy: GivePolicy | None


class Tournament(Struct):
    """A tournament as it stands now. `you` is null unless you hold it or have joined it."""

    id: str
    name: str
    version: int
    organizer_id: Annotated[str | None, Meta(description="Null if the admin holds it.")]
    status: Status
    format: TournamentFormat
    rounds: Annotated[int | None, Meta(description="Null for a round robin that has not started.")]
    table_size: int
    games: Annotated[int, Meta(description="The games that each table plays in a round.")]
    rules: Rules
    turn_seconds: int
    pause_seconds: int
    ladder: Annotated[str | None, Meta(description="The ladder that its games count for.")]
    is_entry_open: Annotated[bool, Meta(description="As the organizer set it. It may still be full, or too late.")]
    round: Annotated[int, Meta(description="The latest round that has begun; 0 before the start.")]
    next_round_at: Annotated[Time | None, Meta(description="Set during a pause.")]
    standings: list[TournamentStanding]
    tables: Annotated[list[TournamentTable], Meta(description="Those of the latest round.")]
    you: TournamentYou | None


class TournamentPage(Struct):
    """Tournaments, newest first, with `standings` and `tables` empty. `next_cursor` is null on the last page."""

    tournaments: list[Tournament]
    next_cursor: str | None


class TournamentRound(Struct):
    """The tables of one round."""

    round: int
    tables: list[TournamentTable]


def show_summary(state: TournamentState, you: TournamentYou | None) -> Tournament:
    """The tournament without its standings and tables."""
    plan = state.plan
    return Tournament(
        id=state.id,
        name=plan.name,
        version=state.version,
        organizer_id=state.organizer_id,
        status=state.status,
        format=plan.format,
        rounds=state.round_count,
        table_size=plan.table_size,
        games=plan.games,
        rules=plan.rules,
        turn_seconds=plan.turn_seconds,
        pause_seconds=plan.pause_seconds,
        ladder=plan.ladder,
        is_entry_open=state.is_entry_open,
        round=len(state.rounds),
        next_round_at=optional_time(state.next_round_at),
        standings=[],
        tables=[],
        you=you,
    )


def show_you(state: TournamentState, viewer: Viewer, running: Container[str]) -> TournamentYou | None:
    """`running` has the ids of the games that were running when they were last read."""
    if not (entry := state.entry_of(viewer.player_id)):
        return TournamentYou(None, None, True, None, None) if state.is_held_by(viewer) else None
    (number, entrant), game_id = entry, game_of(state, viewer)
    game_id = game_id if game_id and game_id in running else None
    return TournamentYou(number, entrant.status, state.is_held_by(viewer), game_id, entrant.give_policy)


def game_of(state: TournamentState, viewer: Viewer) -> str | None:
    """The viewer's game that has been dealt and not counted yet. It may have finished."""
    if (entry := state.entry_of(viewer.player_id)) and entry[1].status != "removed":
        for place, table in enumerate(state.tables):
            if entry[0] in table.seats and table.is_dealt:
                return state.game_id(len(state.rounds), place, table.game)
    return None


def show_standings(state: TournamentState, profiles: Profiles) -> list[TournamentStanding]:
    gone = {player_id for player_id, profile in profiles.items() if profile is None}
    return [
        TournamentStanding(
            each.rank,
            each.number,
            entrant.player_id,
            name_of(state, each.number, profiles),
            is_deleted=entrant.player_id in gone,
            bot=entrant.bot,
            status=entrant.status,
            points=_shown(entrant.points),
            opponents_points=_shown(each.opponents_points / WHOLE),
            books=entrant.books,
            games=entrant.games,
        )
        for each in standings(state)
        for entrant in [state.entrants[each.number]]
    ]


def show_round(state: TournamentState, number: int) -> TournamentRound:
    if number not in range(1, len(state.rounds) + 1):
        advice = f"Ask for one from 1 to {len(state.rounds)}." if state.rounds else "This tournament has not started."
        raise ServiceError("round_not_found", f"No such round has begun. {advice}")
    tables = [
        TournamentTable(
            table.entrants,
            [state.game_id(number, place, game) for game in table.dealt],
            [_shown(points) for points in table.points],
            is_done=table.game == state.plan.games,
        )
        for place, table in enumerate(state.rounds[number - 1])
    ]
    return TournamentRound(number, tables)


def standings_csv(state: TournamentState, shown: list[TournamentStanding]) -> bytes:
    """Each standing's columns, then its points in each round that has begun. A round that it missed is empty."""
    rounds = [
        {
            number: _shown(points)
            for table in tables
            for number, points in zip(table.entrants, table.points, strict=True)
        }
        for tables in state.rounds
    ]
    header = [*_COLUMNS, *(f"round_{number + 1}" for number in range(len(rounds)))]
    rows = ([*attrgetter(*_COLUMNS)(row), *(points.get(row.entrant) for points in rounds)] for row in shown)
    return csv_bytes([header, *rows])


def _shown(parts: float) -> float:
    return round(parts / WHOLE, 2)
