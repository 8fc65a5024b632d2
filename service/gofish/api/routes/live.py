"""Server-Sent Events, and who is there. To wait without a stream, read the game with `wait`."""

from flask import Blueprint, Response, g, request

from gofish.api import errors, inputs, sse
from gofish.api.auth import player_or_admin, ticket_or_any_watcher, token_only
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.routes.common import repeat_headers
from gofish.api.schemas.base import Data
from gofish.api.schemas.queries import StreamQuery
from gofish.domain.presenters.game import Game
from gofish.domain.presenters.player import Ticket
from gofish.domain.presenters.presence import Presence
from gofish.errors import ServiceError

blueprint = Blueprint("live", __name__, url_prefix="/v1/games/<game_id:game_id>")


@blueprint.post("/ticket")
@token_only
@operation(response=Ticket, idempotent=True, errors=("not_seated",))
def create_ticket(game_id: str) -> tuple[Ticket, dict[str, str]]:
    """Get a ticket for the stream.

    A browser's `EventSource` cannot set headers, and a token is never accepted in a URL.
    """
    ticket, is_repeat = services().tokens.issue_ticket(g.principal, game_id, g.idempotency_key)
    return Ticket(ticket), repeat_headers(is_repeat)


@blueprint.get("/stream")
@ticket_or_any_watcher
@operation(query=StreamQuery, response=Game, stream=True, errors=("not_seated",))
def stream_game(game_id: str, query: Data) -> Response:
    """Stream a game.

    Each unnamed message is a Game with the events since the last one, and its `id` is the version. One comes on
    connecting and one after every change; a comment comes every 7 s. `Last-Event-ID`, else `after`, says where to
    resume. The stream closes after the game's end, and a reconnect with nothing left to learn gets 204. In place of
    a 429 or a 503 it answers 200, sets `retry` and closes, since `EventSource` gives up on any other status.

    A library that cannot set `Last-Event-ID` may send `?lastEventId=` in its place.
    """
    after = sse.resume_point(query.get("last_event_id", query.get("after")))
    first = services().games.read(g.principal, game_id, after)
    if first.table.is_over and after == first.table.version:
        return Response(status=204, mimetype=sse.EVENT_STREAM)  # Some libraries retry on any other type.
    return sse.stream(first, g.principal, inputs.language(query))


@blueprint.get("/presence")
@player_or_admin
@operation(response=Presence, errors=("not_seated", "game_over"))
def read_presence(game_id: str) -> Presence:
    """See who is there.

    For the game's players and the admin, until it is over. A person is online while they hold any stream or wait, and
    for 20 to 45 s after that or after any request. This is no event, and changes no `version`, so ask now and then.
    """
    return services().presence.at_table(g.principal, game_id)


@blueprint.errorhandler(ServiceError)
def handle_service_error(error: ServiceError) -> Response:
    is_stream = request.endpoint == "live.stream_game"
    return sse.handle_service_error(error) if is_stream else errors.handle_service_error(error)
