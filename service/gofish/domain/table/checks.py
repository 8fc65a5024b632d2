"""Who may do what at a table, and when."""

from gofish.domain.engine.cards import Seat
from gofish.domain.engine.game import GameState
from gofish.domain.table.state import MAX_RETURNS, Table, Viewer
from gofish.errors import ServiceError

MAX_CHANGES_PER_PLAYER = 100
MAX_JOINS = 500

_ONLY_THE_BACKEND = "The service's backend opened this game, so only it can open the next."
_ONLY_THE_TOURNAMENT = "A tournament's game has no rematch. The tournament's you.game_id names your next one."


def viewer_seat(table: Table, player_id: str) -> Seat | None:
    """The seat from which this player sees the game, `None` for a watcher, or a refusal."""
    seat = table.seat_of(player_id)
    if seat is None and table.game and table.setup.visibility == "private":
        raise ServiceError("not_seated", "This private game began without you. Open or join another game.")
    return seat


def seat_for(table: Table, viewer: Viewer) -> Seat | None:
    """As `viewer_seat`, except that the admin alone may watch any game, and a guest never a private one."""
    if viewer.player_id is None:
        if viewer.is_guest and table.setup.visibility == "private":
            raise ServiceError("game_not_found", "There is no such game for a guest.")
        return None
    return viewer_seat(table, viewer.player_id)


def own_seat(table: Table, player_id: str) -> Seat:
    seat = viewer_seat(table, player_id)
    if seat is None:
        advice = "Join it first." if table.status == "waiting" else "It is too late to join, so open another."
        raise ServiceError("not_seated", f"You have no seat in this game. {advice}")
    return seat


def check_host(table: Table, player_id: str) -> None:
    seat = own_seat(table, player_id)
    if table.organization.organizer != "player":
        raise ServiceError("not_host", "No player runs this table: the service does. You can wait, or leave.")
    if seat != table.host:
        raise ServiceError("not_host", "Only the player in the host seat may do that, and only before the deal.")


def check_invited(table: Table, player_id: str) -> None:
    seat = viewer_seat(table, player_id)
    check_not_removed(table, player_id)
    if seat is None and table.invited is not None and player_id not in table.invited:
        raise ServiceError("not_invited", "This game is for those who are invited. Open or join another.")
    if seat is not None and table.seats[seat].stand_in and not (table.is_over or table.can_return(seat)):
        detail = f"You have taken this seat back {MAX_RETURNS} times, which is this game's limit. Open or join another."
        raise ServiceError("not_invited", detail)


def check_not_removed(table: Table, player_id: str) -> None:
    if player_id in table.removed:
        raise ServiceError("not_invited", "You were removed from this game. Open or join another.")


def check_no_stand_in(table: Table, seat: Seat) -> None:
    if (sitter := table.seats[seat]).stand_in:
        why = "You were removed" if sitter.player_id in table.removed else "You cannot take it back again"
        advice = "Join the game to take it back." if table.can_return(seat) else f"{why}, so open or join another game."
        raise ServiceError("not_your_turn", f"A stand-in plays your seat. {advice}")


def check_may_claim(table: Table, seat: Seat) -> None:
    if table.can_claim(seat):
        return
    if table.seats[seat].stand_in:
        why = "A stand-in plays your own seat."
    elif any(sitter.bot for sitter in table.seats):
        why = "A bot never leaves, so play this game to its end."
    else:
        why = "Somebody else is still playing, so play on."
    raise ServiceError("cannot_claim", f"You can claim the win only when everybody else has gone. {why}")


def check_may_rematch(table: Table, player_id: str) -> None:
    if table.organization.organizer == "admin":
        raise ServiceError("admin_only", _ONLY_THE_BACKEND)
    if table.organization.organizer == "tournament":
        raise ServiceError("game_over" if table.is_over else "game_not_finished", _ONLY_THE_TOURNAMENT)
    check_not_removed(table, player_id)


def check_version(table: Table, if_version: int | None) -> None:
    if if_version is not None and if_version != table.version:
        raise ServiceError(
            "stale_version",
            f"The game is at version {table.version}, not {if_version}. Read it again, then decide.",
        )


def check_not_over(table: Table) -> None:
    if table.cancelled:
        raise ServiceError("game_over", "This game was cancelled before it started. Open a new game.")
    if table.is_over:
        without_rematch = {"admin": _ONLY_THE_BACKEND, "tournament": _ONLY_THE_TOURNAMENT}
        advice = without_rematch.get(table.organization.organizer, "Its players can ask for a rematch.")
        raise ServiceError("game_over", f"The game is over. {advice}")


def check_waiting(table: Table) -> None:
    check_not_over(table)
    if table.game:
        raise ServiceError("game_already_started", "The cards are dealt, so seats are fixed. Open another game.")


def running_game(table: Table) -> GameState:
    check_not_over(table)
    if not table.game:
        sooner = {
            "player": ", or when the host starts it",
            "admin": ", or when the service's backend starts it",
            "match": ", or at starts_at" if table.organization.starts_at else "",
        }[table.organization.organizer]
        raise ServiceError("game_not_started", f"The cards are not dealt yet. The game starts when it is full{sooner}.")
    return table.game


def finished_game(table: Table) -> GameState:
    if not table.game or not table.game.result:
        advice = "It was cancelled, so open a new one." if table.cancelled else "Try again once it has."
        raise ServiceError("game_not_finished", f"This game has not finished. {advice}")
    return table.game
