"""An operation is declared once: the declaration checks its requests and writes its page of `openapi.yaml`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal
from wsgiref.types import WSGIEnvironment

from flask import Blueprint, request
from msgspec import Struct

from gofish.api import transport
from gofish.api.answers import Answer
from gofish.api.exchange import Exchange, exchange_of
from gofish.api.parsing import read_body, read_query
from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.queries import Query
from gofish.domain.ids import read_id
from gofish.domain.presenters.language import Language
from gofish.errors import Code, ServiceError
from gofish.services import auth
from gofish.services.auth import Caller
from gofish.services.backend import Backend

_NO_GAME = "none"  # stands for an id that cannot be one, so that it is refused in its proper turn


class Incoming(Struct):
    """A request whose body and query have been checked."""

    environ: WSGIEnvironment
    exchange: Exchange
    game_id: str
    query: dict[str, Any]
    body: dict[str, Any]
    key: str | None

    @property
    def backend(self) -> Backend:
        return self.exchange.backend

    @property
    def caller(self) -> Caller:
        assert self.exchange.caller
        return self.exchange.caller

    @property
    def after(self) -> int | None:
        return self.query.get("after")

    @property
    def language(self) -> Language:
        return self.query.get("lang") or transport.accepted_language(self.environ)


Handler = Callable[[Incoming], Answer]


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    answer: type | None
    status: int = 200
    body: RequestSchema = field(default_factory=RequestSchema)
    query: RequestSchema = field(default_factory=Query)
    example: dict[str, Any] | None = None
    refusals: tuple[Code, ...] = ()
    access: Literal["token", "sign_up", "stream"] = "token"

    @property
    def takes_key(self) -> bool:
        return self.method == "POST" and self.path.startswith("/v1/games")

    def serve(self, handler: Handler, environ: WSGIEnvironment, typed_id: str | None) -> Answer:
        exchange = exchange_of(environ)
        exchange.route = self.path
        exchange.game_id = typed_id and read_id(typed_id)
        raw_body = transport.body_bytes(environ)
        self._identify(exchange, environ)
        try:
            body = self.body.read(read_body(raw_body)) if raw_body or self.body.fields else {}
            raw_query = environ.get("QUERY_STRING")
            query = self.query.read(read_query(raw_query)) if raw_query else {}
            key = transport.idempotency_key(environ) if self.takes_key else None
            answer = handler(Incoming(environ, exchange, exchange.game_id or _NO_GAME, query, body, key))
        except ServiceError as refusal:
            # A token is checked along with the first read, but a wrong one outranks bad input.
            if exchange.caller and refusal.code in ("malformed_body", "invalid_request"):
                exchange.caller.profile()
            raise
        assert not exchange.caller or exchange.caller.is_checked, "the handler never had the token checked"
        return answer

    def _identify(self, exchange: Exchange, environ: WSGIEnvironment) -> None:
        backend, address, token = exchange.backend, exchange.address, transport.bearer_token(environ)
        if self.access == "sign_up":
            auth.admit_sign_up(backend, token, address)
        elif self.access == "stream" and (ticket := request.args.get("ticket")):
            exchange.caller = auth.caller_with_ticket(backend, ticket, exchange.game_id or _NO_GAME, address)
        elif token:
            exchange.caller = auth.caller_with_token(backend, token, address)
        else:
            raise ServiceError(
                "unauthenticated", "Send Authorization: Bearer TOKEN. POST /v1/players gives you a token."
            )


class Resource(Blueprint):
    """A blueprint that remembers its operations. A handler's name is its operation id; its docstring, the text."""

    def __init__(self, name: str, about: str) -> None:
        super().__init__(name, __name__)
        self.about = about
        self.operations: list[tuple[Operation, Handler]] = []

    def operation(self, method: str, path: str, answer: type | None, **details: Any) -> Callable[[Handler], Handler]:
        operation = Operation(method, path, answer, **details)

        def register(handler: Handler) -> Handler:
            def view(game_id: str | None = None) -> Answer:
                return operation.serve(handler, request.environ, game_id)

            self.add_url_rule(path.replace("{id}", "<game_id>"), handler.__name__, view, methods=[method])
            self.operations.append((operation, handler))
            return handler

        return register
