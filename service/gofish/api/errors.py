"""Errors as RFC 9457 problem documents."""

import logging
from typing import Annotated, cast

from flask import Flask, Response, has_request_context, request
from msgspec import UNSET, Meta, Struct, UnsetType, json
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed, NotFound

from gofish.api.auth import as_told_to_caller, challenge
from gofish.api.context import LOG_LINE, log_line
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.errors import KINDS, Code, ServiceError, one_of

PROBLEM_JSON = "application/problem+json"


class Problem(Struct):
    """Why a request was refused. Programs look at `code`; `detail` tells a person what to do next."""

    type: Annotated[str, Meta(description="Where the code is explained.")]
    title: str
    status: int
    code: Code
    detail: str
    errors: list[FieldError] | UnsetType = UNSET


def problem_of(error: ServiceError) -> Problem:
    kind = KINDS[error.code]
    fields = error.errors if isinstance(error, InvalidRequestError) else UNSET
    return Problem(f"/docs#{error.code}", kind.title, kind.status, error.code, error.detail, fields)


def init_app(app: Flask) -> None:
    app.register_error_handler(ServiceError, handle_service_error)
    app.register_error_handler(HTTPException, _handle_http_error)
    app.logger.addFilter(_name_the_request)


def handle_service_error(error: ServiceError) -> Response:
    error = as_told_to_caller(error)
    response = _respond(problem_of(error))
    if error.retry_after is not None:
        response.headers["Retry-After"] = str(error.retry_after)
    if error.code == "unauthenticated":
        response.headers["WWW-Authenticate"] = challenge()
    if error.code == "unsupported_media_type":
        response.headers["Accept-Encoding"] = "identity"
    return response


def _handle_http_error(error: HTTPException) -> Response:
    """Answer a routing error, an `abort` or a bug. Flask has already logged a bug, and sent its signal for it."""
    match error:
        case InternalServerError():
            logged = f"A bug, logged as request {log_line().request_id}."
            detail = f"{logged} The call may have taken effect: repeat it with the same key."
            return handle_service_error(ServiceError("internal_error", detail))
        case NotFound() if error.description == NotFound.description:
            detail = "There is no such route. The API is under /v1, and /docs lists it."
            return handle_service_error(ServiceError("not_found", detail))
        case MethodNotAllowed() if error.valid_methods:
            methods = sorted(error.valid_methods)
            useful = [method for method in methods if method not in ("HEAD", "OPTIONS")]
            detail = f"Use {one_of(*useful or methods)} here."
            response = handle_service_error(ServiceError("method_not_allowed", detail))
            response.headers["Allow"] = ", ".join(methods)
            return response
    # A view's own `abort` may have any status. Clients are told to expect new codes, so make one from its name.
    code = cast(Code, error.name.lower().replace(" ", "_"))
    response = _respond(Problem("about:blank", error.name, error.code or 500, code, error.description or error.name))
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _respond(problem: Problem) -> Response:
    log_line().code = problem.code
    return Response(json.encode(problem), problem.status, {"Cache-Control": "no-store"}, content_type=PROBLEM_JSON)


def _name_the_request(record: logging.LogRecord) -> bool:
    """Add the request's id to a log record, and replace its path with its route.

    Flask logs a bug under the request's path, into which a caller may have put a token.
    """
    if has_request_context() and (line := request.environ.get(LOG_LINE)):
        record.request_id = line.request_id
        if record.exc_info:
            record.msg, record.args = record.getMessage().replace(f" {request.path} ", f" {line.route} "), ()
    return True
