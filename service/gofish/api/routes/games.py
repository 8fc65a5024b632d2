"""Open a table, find one, and see how a game stands."""

from flask import Blueprint, g

from gofish.api.auth import any_watcher
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.routes.common import (
    CHANGE_ERRORS,
    GameAndHeaders,
    hold,
    present,
    present_new,
    present_page,
    repeat_headers,
)
from gofish.api.schemas.base import Data
from gofish.api.schemas.bodies import ChangeBody, NewGameBody
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.api.schemas.queries import GameQuery, ListQuery, ReadQuery
from gofish.domain.presenters.game import Game, GamePage
from gofish.domain.presenters.record import show_record
from gofish.domain.presenters.record_format import Record
from gofish.domain.table.commands import Open
from gofish.services.games.snapshot import paced

blueprint = Blueprint("games", __name__, url_prefix="/v1/games")


@blueprint.post("")
@operation(
    body=NewGameBody,
    query=GameQuery,
    response=Game,
    status=201,
    headers=("Location",),
    idempotent=True,
    errors=("not_seated", "too_many_games"),
    example={"bots": ["medium"]},
)
def create_game(body: Data, query: Data) -> GameAndHeaders:
    """Open a game.

    You take seat 0. Every field is optional: no body at all opens a private table for two. The id is the invitation.

    A game with `invited` cannot be public. Nor can a `practice` game, whose `seed` may have 256 characters.
    """
    return present_new(services().games.create(g.principal, Open(**body), g.idempotency_key, query.get("after")), query)


@blueprint.get("")
@any_watcher
@operation(query=ListQuery, response=GamePage, errors=("player_required",))
def list_games(query: Data) -> GamePage:
    """List your games, those that wait for you, open tables or games to watch.

    Newest first. Pass `next_cursor` as `cursor` until it is null. With `scope=turn&wait=25` the answer comes when
    you must move in any game, so one connection serves them all. `open` and `live` need no token.

    Games that come or go between two pages cause no repeats or gaps. `invited` lists the newest 100 invitations, and at
    most 5 from one player; older ones still stand.
    """
    lists, scope, paging = services().lists, query["scope"], (query["limit"], query.get("cursor"))
    if scope in ("open", "live"):
        return present_page(lists.public(scope, *paging), query)
    if scope in ("turn", "invited"):
        return present_page(services().held_reads.awaiting(g.principal, scope, *paging, hold(query)), query)
    return present_page(lists.of_player(g.principal.player.id, query.get("status"), *paging), query)


@blueprint.get("/<game_id:game_id>")
@any_watcher
@operation(query=ReadQuery, response=Game, etag=True, errors=("not_seated",))
def read_game(game_id: str, query: Data) -> Game:
    """Read a game, or wait for it to change.

    With `wait=25&until=turn` the answer comes when you must move, so a whole client is: wait, move, repeat.
    When time runs out, the answer is the ordinary one. It has events only if you give `after`.
    Without a token you are a guest, and may watch a game that is not private.

    `wait` without `after` is answered at the next event. `until=turn` is also answered if you lose your seat at a
    waiting table, and for a host once the last invited player has declined.
    """
    after = query.get("after")
    if "wait" not in query:
        if "until" in query:
            raise InvalidRequestError(FieldError("/until", "Needs wait, as in wait=25&until=turn."))
        return present(services().games.read(g.principal, game_id, after), query)
    snapshot = services().held_reads.game(g.principal, game_id, after, hold(query), turn="until" in query)
    return present(snapshot, query)


@blueprint.post("/<game_id:game_id>/rematch")
@operation(
    body=ChangeBody,
    query=GameQuery,
    response=Game,
    idempotent=True,
    errors=(
        *CHANGE_ERRORS,
        *("not_invited", "game_already_started", "game_not_finished", "too_many_games", "too_many_changes"),
    ),
)
def rematch(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Play a finished game's table again.

    The first call opens a game with the same rules, clock, hints and bots, and sets `rematch_id` on the old one.
    Later calls join it. The answer is the new game.

    It has fresh cards and the first caller in seat 0, and each player keeps their `give_policy`. It invites only the
    old game's players, except any whom the admin removed. A deleted player's seat stays empty, so the host seats a bot
    or starts without it. It is private if the old game was, and otherwise unlisted. It is never rated.

    If it is cancelled, the next call opens another. A game that the admin or a tournament opened has no rematch.
    """
    if_version, after = body.get("if_version"), query.get("after")
    snapshot = services().rematches.open_or_join(g.principal, game_id, if_version, g.idempotency_key, after)
    return present(snapshot, query), repeat_headers(snapshot.is_repeat)


@blueprint.get("/<game_id:game_id>/record")
@any_watcher
@operation(response=Record, errors=("not_seated", "game_not_finished"))
def read_record(game_id: str) -> Record:
    """Get a finished game's record.

    It reveals the seed and every card, is the same for every reader, and is what `gofish verify` checks.
    """
    snapshot = services().games.read_finished(g.principal, game_id)
    return show_record(snapshot.table, g.principal.viewer, paced(snapshot.entries))
