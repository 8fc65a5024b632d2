"""The Game: the one object that reading, moving, waiting and streaming all return."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from gofish.domain.bots import Level
from gofish.domain.engine import cards
from gofish.domain.engine.cards import RANK_OF, Cards, Rank
from gofish.domain.engine.chance import commitment_to
from gofish.domain.engine.game import Result
from gofish.domain.engine.rules import GivePolicy, Rules
from gofish.domain.engine.view import NO_MOVES, Board, Can, SeatView, board_of, view_of
from gofish.domain.presenters.events import Event, show_events
from gofish.domain.presenters.labels import labels_for
from gofish.domain.presenters.language import Language
from gofish.domain.presenters.narration import Narrator
from gofish.domain.presenters.times import Time, optional_time, time_at
from gofish.domain.table.checks import seat_for
from gofish.domain.table.erasure import ERASED_NAME
from gofish.domain.table.events import Entry
from gofish.domain.table.state import TIMEOUTS_TO_LOSE_SEAT, Organizer, Sitter, Status, Table, Viewer, Visibility


class Book(Struct):
    """Cards laid face up. Each book scores one."""

    rank: Rank
    cards: Cards


class Seat(Struct):
    """A person (`player_id`) or a bot (`bot`). `stand_in` is true while a bot plays for the person."""

    seat: int
    player_id: str | None
    name: str
    bot: Level | None
    stand_in: bool
    card_count: int
    books: list[Book]
    label: Annotated[str, Meta(description="The name, made unlike any other here: `Ada (2)`.")]
    is_deleted: Annotated[bool, Meta(description=f"Whether the player was deleted, and `name` is `{ERASED_NAME}`.")]
    timeouts_left: Annotated[
        int | None,
        Meta(description="This many time-outs in a row cost the seat. Null unless a person plays it against a clock."),
    ]


class Turn(Struct):
    """Who must move, and by when. While a give is awaited, `asker` and `rank` say what was asked."""

    seat: int
    action: Literal["ask", "give"]
    asker: int | None
    rank: Rank | None
    deadline: Time | None


class You(Struct):
    """What only you see."""

    seat: int
    hand: Cards
    give_policy: GivePolicy
    can: Can
    can_claim: Annotated[bool, Meta(description="Whether you may claim the win, since everybody else has gone.")]
    can_return: Annotated[bool, Meta(description="Whether a stand-in holds your seat, and `join` would take it back.")]
    wins_by_leaving: Annotated[
        bool, Meta(description="Whether leaving, or losing your seat on time, would claim the win for you.")
    ]


class Game(Struct):
    """Your view of a game now, with the events that led there. What does not apply is null."""

    id: str
    status: Status
    version: Annotated[int, Meta(description="The `seq` of the latest event.")]
    visibility: Visibility
    is_practice: bool
    max_seats: int
    host: Annotated[int | None, Meta(description="The lowest seat that a person plays.")]
    turn_seconds: Annotated[int, Meta(description="0 when there is no clock.")]
    hints: bool
    rules: Rules
    seats: list[Seat]
    stock_count: int | None
    turn: Turn | None
    you: You | None
    result: Result | None
    commitment: Annotated[str | None, Meta(description="The SHA-256 of the seed that the record reveals.")]
    rematch_id: str | None
    created_at: Time
    updated_at: Annotated[Time, Meta(description="The time of the latest event.")]
    expires_at: Time
    organizer: Annotated[Organizer, Meta(description="The `host` has a host's powers only under `player`.")]
    invited: Annotated[
        tuple[str, ...] | None,
        Meta(description="Null if anybody may join. Else the players who alone may, or empty if you are not one."),
    ]
    metadata: Annotated[dict[str, str] | None, Meta(description="The admin's own labels; null for everybody else.")]
    starts_at: Annotated[Time | None, Meta(description="When bots will fill a quick match that waits.")]
    ladder: Annotated[str | None, Meta(description="The ladder that this game counts for.")]
    is_removed: Annotated[bool, Meta(description="Whether you were removed from this game, and so cannot join it.")]
    tournament_id: Annotated[str | None, Meta(description="The tournament that dealt this game.")]
    events: list[Event]


class GamePage(Struct):
    """Games, newest first and without events. `next_cursor` is null on the last page."""

    games: list[Game]
    next_cursor: str | None


def show_game(table: Table, viewer: Viewer, entries: Iterable[Entry], language: Language) -> Game:
    """The game as this viewer may see it now, or a refusal if they may not. `entries` must be the end of its log."""
    seat = seat_for(table, viewer)
    game, setup, organization, labels = table.game, table.setup, table.organization, labels_of(table)
    view = view_of(game, seat) if game and seat is not None else None
    board = view.board if view else board_of(game) if game else None
    result = game.result if game else None
    events = []
    if entries:
        narrator, has_stand_in = Narrator(language, labels, seat), seat is not None and table.seats[seat].stand_in
        events = show_events(entries, narrator, is_dealt=game is not None, has_stand_in=has_stand_in)
    return Game(
        id=table.id,
        status=table.status,
        version=table.version,
        visibility=setup.visibility,
        is_practice=setup.practice is not None,
        max_seats=setup.max_seats,
        host=table.host,
        turn_seconds=setup.turn_seconds,
        hints=setup.hints,
        rules=board.rules if board else setup.rules,
        seats=show_seats(table.seats, board, labels, has_clock=bool(setup.turn_seconds) and not table.is_over),
        stock_count=board.stock_count if board else None,
        turn=_turn(table, board) if board and not result else None,
        you=None if seat is None else _you(table, seat, view),
        result=result,
        commitment=commitment_of(table),
        rematch_id=table.rematch_id,
        created_at=time_at(table.created_at),
        updated_at=time_at(table.changed_at),
        expires_at=time_at(table.expires_at),
        organizer=organization.organizer,
        invited=table.invited if _sees_invitations(table, viewer) else (),
        metadata=organization.metadata if viewer.is_admin else None,
        starts_at=None if table.game or table.cancelled else optional_time(organization.starts_at),
        ladder=organization.ladder,
        is_removed=viewer.player_id in table.removed,
        tournament_id=organization.tournament_id,
        events=events,
    )


def view_key(table: Table, viewer: Viewer) -> object:
    """All that `show_game` takes from a viewer. Viewers with equal keys are shown the same Game."""
    return seat_for(table, viewer), viewer.is_admin, _sees_invitations(table, viewer), viewer.player_id in table.removed


def _sees_invitations(table: Table, viewer: Viewer) -> bool:
    return table.setup.invited is None or viewer.is_admin or viewer.player_id in (table.invited or ())


def labels_of(table: Table) -> tuple[str, ...]:
    return labels_for(tuple([sitter.name for sitter in table.seats]))


def show_seats(sitters: Sequence[Sitter], board: Board | None, labels: Sequence[str], *, has_clock: bool) -> list[Seat]:
    return [
        Seat(
            seat,
            sitter.player_id,
            sitter.name,
            sitter.bot,
            sitter.stand_in,
            card_count=board.card_counts[seat] if board else 0,
            books=show_books(board.books[seat]) if board else [],
            label=labels[seat],
            is_deleted=sitter.is_deleted,
            timeouts_left=TIMEOUTS_TO_LOSE_SEAT - sitter.timeouts if has_clock and not sitter.played_by else None,
        )
        for seat, sitter in enumerate(sitters)
    ]


def show_books(books: Sequence[Cards]) -> list[Book]:
    return [Book(RANK_OF[book[0]], book) for book in books]


def commitment_of(table: Table) -> str | None:
    return None if table.setup.practice else commitment_to(table.seed)


def _turn(table: Table, board: Board) -> Turn:
    deadline = optional_time(table.deadline)
    if board.awaited:
        return Turn(board.awaited.giver, "give", board.asker, board.awaited.rank, deadline)
    return Turn(board.asker, "ask", None, None, deadline)


def _you(table: Table, seat: cards.Seat, view: SeatView | None) -> You:
    hand, can = (view.hand, view.can) if view else ((), NO_MOVES)
    policy = table.seats[seat].give_policy
    return You(seat, hand, policy, can, table.can_claim(seat), table.can_return(seat), table.wins_by_leaving(seat))
