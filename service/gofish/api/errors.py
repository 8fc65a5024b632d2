"""Refusals as RFC 9457 problem documents."""

import logging
from typing import Annotated, NamedTuple

from flask import Flask, request
from msgspec import UNSET, Meta, Struct, UnsetType
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from gofish.api.answers import Answer, Headers, answer
from gofish.api.exchange import exchange_of
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.errors import Code, ServiceError, one_of

log = logging.getLogger(__name__)

PROBLEM_JSON = "application/problem+json"


class Kind(NamedTuple):
    status: int
    title: str
    advice: str


# In the order in which they are checked.
KINDS: dict[Code, Kind] = {
    "not_found": Kind(404, "No such route", "Check the path against this reference."),
    "method_not_allowed": Kind(405, "Method not allowed", "Use a method that `Allow` names."),
    "body_too_large": Kind(413, "Body too large", "Send at most 16 KiB."),
    "unauthenticated": Kind(401, "Not signed in", "Send `Authorization: Bearer TOKEN`, with your newest token."),
    "rate_limited": Kind(429, "Too many requests", "Wait for `Retry-After` seconds."),
    "malformed_body": Kind(400, "Malformed body", "Send JSON or form fields; `detail` says where it went wrong."),
    "invalid_request": Kind(422, "Invalid request", "Mend each field that `errors` points to."),
    "idempotency_key_reused": Kind(422, "Idempotency-Key reused", "Give each new request a new key."),
    "game_not_found": Kind(404, "No such game", "Check the id; old games expire."),
    "not_seated": Kind(403, "Not seated", "Join first. A private game that began without you is closed to you."),
    "not_host": Kind(403, "Not the host", "Ask the player in the `host` seat."),
    "not_invited": Kind(403, "Not invited", "You were removed, or this is other people's rematch."),
    "hints_off": Kind(403, "Hints are off", "Choose from `you.can`."),
    "stale_version": Kind(409, "The game has moved on", "Read it again, then decide."),
    "game_not_started": Kind(409, "Game not started", "Wait for the table to fill, or for the host to start it."),
    "game_over": Kind(409, "Game over", "Ask for a rematch, or open a new game."),
    "game_already_started": Kind(409, "Game already started", "Seats are fixed once the cards are dealt."),
    "game_not_finished": Kind(409, "Game not finished", "Try again once it has."),
    "too_few_players": Kind(409, "Too few players", "Share the id, or add a bot."),
    "not_your_turn": Kind(409, "Not your turn", "Read the game with `?wait=60&until=turn`."),
    "wrong_action": Kind(409, "Wrong kind of move", "Choose from `you.can`."),
    "too_many_games": Kind(409, "Too many games", "Finish or leave one."),
    "too_many_changes": Kind(409, "Too many changes", "Carry on as you are, or open a new game."),
    "invalid_target": Kind(422, "Invalid target", "Choose one of the seats that `detail` names."),
    "rank_not_held": Kind(422, "Rank not held", "Choose a rank from `you.can`."),
    "too_few_cards": Kind(422, "Too few cards", "Choose a count from `you.can.lay`."),
    "internal_error": Kind(500, "Internal error", "A bug. Report the `X-Request-Id`."),
    "unavailable": Kind(503, "Unavailable", "Repeat the call after `Retry-After`, with the same `Idempotency-Key`."),
    "unreadable": Kind(503, "Stored data unreadable", "It is damaged, or from a newer release. Tell the operator."),
}


class Problem(Struct):
    """Why a request was refused. Programs look at `code`; `detail` tells a person what to do next."""

    type: Annotated[str, Meta(description="Where the code is explained.")]
    title: str
    status: int
    code: Code
    detail: str
    errors: list[FieldError] | UnsetType = UNSET


def problem_of(refusal: ServiceError) -> Problem:
    kind = KINDS[refusal.code]
    faults = refusal.faults if isinstance(refusal, InvalidRequestError) else UNSET
    return Problem(f"/docs#{refusal.code}", kind.title, kind.status, refusal.code, refusal.detail, faults)


def handle_errors(app: Flask) -> None:
    app.register_error_handler(ServiceError, refuse)
    app.register_error_handler(HTTPException, _refuse_route)
    app.register_error_handler(Exception, _report_bug)


def refuse(refusal: ServiceError, *more_headers: tuple[str, str]) -> Answer:
    exchange_of(request.environ).code = refusal.code
    headers: Headers = [*more_headers]
    if refusal.retry_after is not None:
        headers.append(("Retry-After", str(refusal.retry_after)))
    if refusal.code == "unauthenticated":
        headers.append(("WWW-Authenticate", 'Bearer realm="gofish"'))
    problem = problem_of(refusal)
    return answer(problem, problem.status, headers, PROBLEM_JSON)


def _refuse_route(error: HTTPException) -> Answer:
    if isinstance(error, MethodNotAllowed):
        methods = sorted(error.valid_methods or ())
        useful = one_of(*(method for method in methods if method not in ("HEAD", "OPTIONS")))
        return refuse(ServiceError("method_not_allowed", f"Use {useful} here."), ("Allow", ", ".join(methods)))
    if isinstance(error, NotFound):
        return refuse(ServiceError("not_found", "There is no such route. The API is under /v1, and /docs lists it."))
    return refuse(
        InvalidRequestError(FieldError("", f"The request's headers cannot be served ({error.name}). Check them."))
    )


def _report_bug(error: Exception) -> Answer:
    request_id = exchange_of(request.environ).id
    log.error("A request failed.", exc_info=error, extra={"request_id": request_id})
    detail = f"A bug, logged as request {request_id}. The call may have taken effect: repeat it with the same key."
    return refuse(ServiceError("internal_error", detail))
