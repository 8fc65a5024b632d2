"""A game as Server-Sent Events."""

import socket
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from wsgiref.types import WSGIEnvironment

from flask import request

from gofish.api import errors
from gofish.api.answers import Answer, encode
from gofish.api.exchange import exchange_of
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.language import Language
from gofish.errors import ServiceError
from gofish.services import live
from gofish.services.auth import Caller
from gofish.services.reading import Reading

EVENT_STREAM = "text/event-stream"
SEND_BUFFER_BYTES = 32 * 1024


def resume_point(environ: WSGIEnvironment, after: int | None) -> int | None:
    last_id = environ.get("HTTP_LAST_EVENT_ID")
    if not last_id:
        return after
    if not (last_id.isascii() and last_id.isdigit() and len(last_id) < 16):
        raise InvalidRequestError(FieldError("/Last-Event-ID", "Must be the id of the last message that you got."))
    return int(last_id)


def stream(environ: WSGIEnvironment, caller: Caller, first: Reading, language: Language) -> Answer:
    if connection := environ.get("gunicorn.socket"):
        # Left alone, the kernel would buffer megabytes for a reader that has stalled.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return _as_stream(_messages(live.follow(caller, first), caller.id, language))


def refuse(refusal: ServiceError) -> Answer:
    """`EventSource` gives up for good on any status but 200, so a passing refusal only says when to come back."""
    if refusal.retry_after is None:
        return errors.refuse(refusal)
    exchange_of(request.environ).code = refusal.code
    return _as_stream([_come_back(refusal)])


def _messages(readings: Generator[Reading | None, None, None], player_id: str, language: Language) -> Iterator[bytes]:
    try:
        with closing(readings):
            yield from map(partial(_message, player_id, language), readings)
    except ServiceError as refusal:
        if refusal.retry_after is not None:
            yield _come_back(refusal)


def _message(player_id: str, language: Language, reading: Reading | None) -> bytes:
    if reading is None:
        return b": still here\n\n"
    game = show_game(reading.table, player_id, reading.entries, language)
    return b"id: %d\ndata: %s\n\n" % (game.version, encode(game))


def _come_back(refusal: ServiceError) -> bytes:
    return f": {refusal.code}\nretry: {(refusal.retry_after or 1) * 1000}\n\n".encode()


def _as_stream(messages: Iterable[bytes]) -> Answer:
    kind = ("Content-Type", f"{EVENT_STREAM}; charset=utf-8")
    return Answer(200, [kind, ("Cache-Control", "no-store"), ("X-Accel-Buffering", "no")], messages)
