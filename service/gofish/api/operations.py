"""`@operation`: one declaration loads a view's input, sends its result, and writes its page of `openapi.yaml`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from hashlib import sha256
from typing import Any

from flask import Response, g, make_response, request
from marshmallow import Schema
from msgspec import Struct, json

from gofish.api import inputs
from gofish.api.parsing import read_query
from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.errors import load
from gofish.api.schemas.queries import Query
from gofish.errors import Code

View = Callable[..., Any]

_encode = json.Encoder().encode
_DECLARED_TYPES = (
    ("body", Schema, "Use a marshmallow schema's class, such as a subclass of RequestSchema."),
    ("raw_body", Struct, "Use the msgspec Struct class that describes the body."),
    ("query", Schema, "Use a marshmallow schema's class, such as a subclass of Query."),
    ("response", Struct, "Use a msgspec Struct class, and return an instance of it: marshmallow only loads requests."),
)


@dataclass(frozen=True, kw_only=True)
class Operation:
    """Declares a view. In the OpenAPI document, the view's name is the operation id and its docstring the text."""

    body: type[Schema] | None = None  # loaded into the view's `body` argument
    raw_body: type[Struct] | None = None  # documents a body that the view reads itself, with `inputs.raw_body()`
    max_body: int | None = None  # bytes, in place of the app's MAX_CONTENT_LENGTH
    query: type[Schema] | None = None  # loaded into the view's `query` argument
    response: type[Struct] | None = None  # what the view returns: alone, or in a tuple with a status or headers
    status: int = 200
    other_status: int | None = None  # a second status that the view may give, with the same `response`
    errors: tuple[Code, ...] = ()  # the view's own error codes; those that all routes share are added for it
    example: dict[str, Any] | None = None  # an example of the request's body
    headers: tuple[str, ...] = ()  # the names of headers that the view adds to its answer
    idempotent: bool = False  # reads `Idempotency-Key` into `g.idempotency_key`
    etag: bool = False  # sends an `ETag`, and answers 304 to a matching `If-None-Match`
    stream: bool = False  # sends Server-Sent Events whose data is `response`
    download: str | None = None  # the media type of a file, which the view returns as a Flask `Response`
    download_example: str = ""

    def __post_init__(self) -> None:
        for name, base, advice in _DECLARED_TYPES:
            given = getattr(self, name)
            if given is not None and not (isinstance(given, type) and issubclass(given, base)):
                raise TypeError(f"@operation cannot take {given!r} as `{name}`. {advice}")
        if self.body and self.raw_body:
            raise TypeError("@operation takes `body` or `raw_body`, not both.")

    def __call__(self, view: View) -> View:
        # A view that declares no body or query gets an empty schema, so that a stray field is refused, not ignored.
        body_schema, query_schema = (self.body or RequestSchema)(), (self.query or Query)()

        @wraps(view)
        def serve(**arguments: Any) -> Response:
            if self.body:
                arguments["body"] = load(body_schema, inputs.body(body_schema))
            elif inputs.has_body() and not self.raw_body:
                load(body_schema, inputs.body(body_schema))
            query = load(query_schema, read_query(request.query_string, query_schema))
            if self.query:
                arguments["query"] = query
            if self.idempotent:
                g.idempotency_key = inputs.idempotency_key()
            return self._respond(view(**arguments))

        serve.operation = self  # type: ignore[attr-defined]
        return serve

    def _respond(self, result: Any) -> Response:
        body, *status_and_headers = result if isinstance(result, tuple) else (result,)
        if body is None:
            response = _no_content()
        elif isinstance(body, Response):
            response = body
        else:
            content = _encode(body)
            response = Response(content, self.status, content_type="application/json")
            response.headers.add("Cache-Control", "private, no-cache" if self.etag else "no-store")
            if self.etag:
                _add_etag(response, content)
        return make_response(response, *status_and_headers) if any(status_and_headers) else response


operation = Operation


def operation_of(view: View) -> Operation | None:
    return getattr(view, "operation", None)


def _no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response


def _add_etag(response: Response, content: bytes) -> None:
    # Not `make_conditional`, which would also act on dates, ranges and If-Match.
    tag = sha256(content).hexdigest()[:24]
    response.headers.add("ETag", f'"{tag}"')
    response.headers.add("Vary", "Authorization, Gofish-Player")  # One address has a view for each caller.
    if "HTTP_IF_NONE_MATCH" in request.environ and request.if_none_match.contains_weak(tag):
        response.status_code = 304
