"""Writing an answer."""

from collections.abc import Iterable
from hashlib import sha256
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from msgspec import Struct, json

Headers = list[tuple[str, str]]

REPLAYED = ("Idempotent-Replayed", "true")

encode = json.Encoder().encode

_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


class Answer(Struct):
    """A WSGI callable, which Flask takes in place of a `Response`: that one checks and copies its headers twice."""

    status: int
    headers: Headers
    body: Iterable[bytes] = ()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_response(_STATUS_LINES[self.status], self.headers)
        return () if environ["REQUEST_METHOD"] == "HEAD" else self.body


def answer(body: object, status: int = 200, headers: Headers | None = None, kind: str = "application/json") -> Answer:
    return _whole(encode(body), status, [("Cache-Control", "no-store"), *(headers or ())], kind)


def no_content() -> Answer:
    return Answer(204, [])


def conditional_answer(body: object, environ: WSGIEnvironment) -> Answer:
    """With an `ETag`, or as a 304 if the caller has this very answer."""
    encoded = encode(body)
    tag = f'"{sha256(encoded).hexdigest()[:24]}"'
    headers = [("Cache-Control", "private, no-cache"), ("ETag", tag)]
    known = environ.get("HTTP_IF_NONE_MATCH", "")
    if tag in known or known == "*":
        return Answer(304, headers)
    return _whole(encoded, 200, headers, "application/json")


def _whole(content: bytes, status: int, headers: Headers, kind: str) -> Answer:
    headers += (("Content-Type", kind), ("Content-Length", str(len(content))))
    return Answer(status, headers, (content,))
