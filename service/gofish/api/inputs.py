"""What is taken from the request beside its fields: the body's bytes, and the headers that matter."""

import re
import socket
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Any

import gevent
from flask import Flask, request
from gevent.monkey import is_module_patched
from gunicorn.http.errors import ParseException
from marshmallow import Schema
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge
from werkzeug.http import parse_accept_header

from gofish.api.parsing import read_body
from gofish.api.schemas.base import Data
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.api.schemas.fields import language_tagged
from gofish.domain.presenters.language import ENGLISH, Language
from gofish.errors import ServiceError

MAX_BODY_BYTES = 16 * 1024
BODY_SECONDS = 5
MAX_KEY = 255

_GZIP_MAGIC = b"\x1f\x8b"
_is_compression = re.compile(r"\b(br|compress|deflate|gzip|zstd)\b", re.IGNORECASE).search


def init_app(app: Flask) -> None:
    # Werkzeug cuts a chunked body off at this length, so one more byte tells too large from just fitting.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.before_request(_receive_body)


def has_body() -> bool:
    environ = request.environ
    return environ.get("CONTENT_LENGTH", "") not in ("", "0") or "HTTP_TRANSFER_ENCODING" in environ


def body(schema: Schema) -> Any:
    """The body as plain data. One that reads as it is is not compressed, whatever its header says."""
    raw = request.get_data()
    try:
        return read_body(raw, schema, request.environ.get("CONTENT_TYPE", ""))
    except ServiceError:
        if raw.startswith(_GZIP_MAGIC) or _is_compression(request.headers.get("Content-Encoding", "")):
            raise ServiceError("unsupported_media_type", "The body is compressed. Send it uncompressed.") from None
        raise


def idempotency_key() -> str | None:
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not 0 < len(key) <= MAX_KEY:
        raise InvalidRequestError(FieldError("/Idempotency-Key", f"Must be 1 to {MAX_KEY} characters, such as a UUID."))
    return key


def language(query: Data) -> Language:
    """The language of `lang`, or else of `Accept-Language`."""
    return query.get("lang") or best_language(request.environ.get("HTTP_ACCEPT_LANGUAGE", "")[:200])


@lru_cache(maxsize=256)
def best_language(header: str) -> Language:
    for tag, quality in parse_accept_header(header):
        if quality and (found := language_tagged(tag)):
            return found
    return ENGLISH


def client_socket() -> socket.socket | None:
    return request.environ.get("gunicorn.socket") or request.environ.get("werkzeug.socket")


def _receive_body() -> None:
    """Read the whole body, which Flask then keeps, so that no view acts on a part of one."""
    if not has_body() or request.url_rule is None:
        return
    declared = request.content_length or 0
    try:
        # For the whole body: a time-out on the socket would let it drip in for hours.
        with gevent.Timeout(BODY_SECONDS) if is_module_patched("socket") else nullcontext():
            size = len(request.get_data())
    except RequestEntityTooLarge:
        size = declared
    except gevent.Timeout:
        raise _broken_body(f"did not arrive within {BODY_SECONDS} s") from None
    except (ClientDisconnected, ParseException):
        raise _broken_body("breaks off, or its chunks are wrongly framed") from None
    if max(size, declared) > MAX_BODY_BYTES:
        raise ServiceError("body_too_large", f"The body is over {MAX_BODY_BYTES // 1024} KiB. Send less.")
    if size < declared:
        raise ServiceError("malformed_body", f"The body ends at byte {size} of {declared}. Send it again.")


def _broken_body(fault: str) -> ServiceError:
    """Also stops reading from the client, since the server would wait for the rest."""
    if connection := client_socket():
        with suppress(OSError):  # It has hung up already.
            connection.shutdown(socket.SHUT_RD)
    return ServiceError("malformed_body", f"The body {fault}. Send it again.")
