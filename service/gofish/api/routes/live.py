"""Following a game as it happens."""

from flask import request
from msgspec import Struct

from gofish.api import sse
from gofish.api.answers import REPLAYED, Answer, answer, no_content
from gofish.api.errors import refuse
from gofish.api.operations import Incoming, Resource
from gofish.api.schemas.queries import StreamQuery
from gofish.domain.presenters.game import Game
from gofish.errors import ServiceError
from gofish.services import games
from gofish.services.reading import read_game

resource = Resource("Live", "Server-Sent Events. To wait without a stream, read the game with `wait`.")


class Ticket(Struct):
    """Opens one game's stream as you, and nothing else, for as long as the game and your token last."""

    ticket: str


@resource.operation("POST", "/v1/games/{id}/ticket", Ticket)
def create_ticket(incoming: Incoming) -> Answer:
    """Get a ticket for the stream.

    A browser's `EventSource` cannot set headers, and a token is never accepted in a URL.
    """
    ticket, replayed = games.issue_ticket(incoming.caller, incoming.game_id, incoming.key)
    return answer(Ticket(ticket), headers=[REPLAYED] if replayed else [])


@resource.operation("GET", "/v1/games/{id}/stream", Game, query=StreamQuery(), access="stream")
def stream_game(incoming: Incoming) -> Answer:
    """Stream a game.

    Each unnamed message is a Game with the events since the last one, and its `id` is the version. One comes on
    connecting and one after every change; a comment comes every 15 s. `Last-Event-ID`, else `after`, says where to
    resume. The stream closes after the game's end, and a reconnect with nothing left to learn gets 204. In place of
    a 429 or a 503 it answers 200, sets `retry` and closes, since `EventSource` gives up on any other status.
    """
    after = sse.resume_point(incoming.environ, incoming.after)
    reading = read_game(incoming.caller, incoming.game_id, after)
    if reading.table.is_over and after == reading.table.version:
        return no_content()
    return sse.stream(incoming.environ, incoming.caller, reading, incoming.language)


@resource.errorhandler(ServiceError)
def _refuse(refusal: ServiceError) -> Answer:
    return sse.refuse(refusal) if request.endpoint == "Live.stream_game" else refuse(refusal)
