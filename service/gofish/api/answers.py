"""Writing an answer."""

from hashlib import blake2b
from wsgiref.types import WSGIEnvironment

from flask import Response
from msgspec import json

Headers = list[tuple[str, str]]

encode = json.Encoder().encode


def answer(body: object, status: int = 200, headers: Headers | None = None, kind: str = "application/json") -> Response:
    return Response(encode(body), status, [("Cache-Control", "no-store"), *(headers or ())], content_type=kind)


def no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response


def conditional_answer(body: object, environ: WSGIEnvironment) -> Response:
    """With an `ETag`, or as a 304 if the caller has this very answer."""
    encoded = encode(body)
    tag = f'"{blake2b(encoded, digest_size=12).hexdigest()}"'
    headers = [("Cache-Control", "private, no-cache"), ("ETag", tag)]
    known = environ.get("HTTP_IF_NONE_MATCH", "")
    if tag in known or known == "*":
        return Response(status=304, headers=headers)
    return Response(encoded, headers=headers, content_type="application/json")
