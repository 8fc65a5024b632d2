"""A game as Server-Sent Events."""

import socket
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial

from flask import Response, request
from msgspec import json

from gofish.api import errors, inputs
from gofish.api.context import log_line
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.language import Language
from gofish.errors import ServiceError
from gofish.services.commit import GameResult

EVENT_STREAM = "text/event-stream"
SEND_BUFFER_BYTES = 32 * 1024


def resume_point(after: int | None) -> int | None:
    last_id = request.headers.get("Last-Event-ID")
    if not last_id:
        return after
    if not (last_id.isascii() and last_id.isdigit() and len(last_id) < 16):
        raise InvalidRequestError(FieldError("/Last-Event-ID", "Must be the id of the last message that you got."))
    return int(last_id)


def stream(results: Generator[GameResult | None, None, None], player_id: str, language: Language) -> Response:
    if connection := inputs.client_socket():
        # Left alone, the kernel would buffer megabytes for a reader that has stalled.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return _response(_messages(results, player_id, language))


def handle_service_error(error: ServiceError) -> Response:
    """`EventSource` gives up for good on any status but 200, so a passing error only says when to come back."""
    if error.retry_after is None:
        return errors.handle_service_error(error)
    log_line().code = error.code
    return _response([_come_back(error)])


def _messages(results: Generator[GameResult | None, None, None], player_id: str, language: Language) -> Iterator[bytes]:
    try:
        with closing(results):
            yield from map(partial(_message, player_id, language), results)
    except ServiceError as error:
        if error.retry_after is not None:
            yield _come_back(error)


def _message(player_id: str, language: Language, result: GameResult | None) -> bytes:
    if result is None:
        return b": still here\n\n"
    game = show_game(result.table, player_id, result.entries, language)
    return b"id: %d\ndata: %s\n\n" % (game.version, json.encode(game))


def _come_back(error: ServiceError) -> bytes:
    return f": {error.code}\nretry: {(error.retry_after or 1) * 1000}\n\n".encode()


def _response(messages: Iterable[bytes]) -> Response:
    return Response(messages, mimetype=EVENT_STREAM, headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"})
