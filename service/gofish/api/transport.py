"""What is taken from the raw request: its body's bytes, and the headers that matter."""

import socket
from contextlib import suppress
from functools import lru_cache
from wsgiref.types import WSGIEnvironment

import gevent
from werkzeug.http import parse_accept_header

from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.api.schemas.fields import language_tagged
from gofish.domain.presenters.language import ENGLISH, Language
from gofish.errors import ServiceError

MAX_BODY_BYTES = 16 * 1024
BODY_SECONDS = 5
MAX_KEY = 255


def body_bytes(environ: WSGIEnvironment) -> bytes:
    declared = int(environ.get("CONTENT_LENGTH") or 0)
    # One byte past the limit tells a chunked body that is too large from one that just fits.
    wanted = MAX_BODY_BYTES + 1 if "HTTP_TRANSFER_ENCODING" in environ else declared
    if not wanted:
        return b""
    raw = b"" if declared > MAX_BODY_BYTES else _receive(environ, wanted)
    if max(declared, len(raw)) > MAX_BODY_BYTES:
        raise ServiceError("body_too_large", f"The body is over {MAX_BODY_BYTES // 1024} KiB. Send less.")
    if len(raw) < declared:
        raise ServiceError("malformed_body", f"The body ends at byte {len(raw)} of {declared}. Send it again.")
    return raw


def bearer_token(environ: WSGIEnvironment) -> str | None:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


def idempotency_key(environ: WSGIEnvironment) -> str | None:
    key: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not 0 < len(key) <= MAX_KEY:
        raise InvalidRequestError(FieldError("/Idempotency-Key", f"Must be 1 to {MAX_KEY} characters, such as a UUID."))
    return key


def accepted_language(environ: WSGIEnvironment) -> Language:
    return _best_language(environ.get("HTTP_ACCEPT_LANGUAGE", "")[:200])


@lru_cache(maxsize=256)
def _best_language(header: str) -> Language:
    for tag, quality in parse_accept_header(header):
        if quality and (language := language_tagged(tag)):
            return language
    return ENGLISH


def _receive(environ: WSGIEnvironment, count: int) -> bytes:
    try:
        # For the whole body: a time-out on the socket would let it drip in for hours.
        with gevent.Timeout(BODY_SECONDS, TimeoutError):
            raw: bytes = environ["wsgi.input"].read(count)
            return raw
    except TimeoutError:
        fault = f"did not arrive within {BODY_SECONDS} s"
    except Exception:  # Each server has its own errors for broken framing.
        fault = "breaks off, or its chunks are wrongly framed"
    with suppress(KeyError, OSError):
        environ["gunicorn.socket"].shutdown(socket.SHUT_RD)
    raise ServiceError("malformed_body", f"The body {fault}. Send it again.")
