"""Each operation's page: its parameters, body, answers and refusals."""

import inspect
from itertools import groupby
from typing import Any

from msgspec import json

from gofish.api.errors import KINDS, PROBLEM_JSON, problem_of
from gofish.api.openapi.examples import GAME_ID
from gofish.api.openapi.shapes import Schema, reference_to
from gofish.api.operations import Handler, Operation
from gofish.api.schemas.fields import Field
from gofish.api.sse import EVENT_STREAM
from gofish.api.transport import MAX_KEY
from gofish.errors import Code, ServiceError

HEADERS = {
    "ETag": "A hash of this answer, for `If-None-Match`.",
    "Idempotent-Replayed": "`true` if an earlier call with this key took effect, and this one did nothing.",
    "Location": "The new game's path.",
    "RateLimit": 'What is left of your minute: `"player";r=REQUESTS;t=SECONDS`.',
    "Retry-After": "Seconds to wait.",
    "X-Request-Id": "Names this request in the service's log.",
}
_ANYWHERE: tuple[Code, ...] = (
    *("body_too_large", "unauthenticated", "rate_limited", "malformed_body", "invalid_request"),
    *("internal_error", "unavailable", "unreadable"),
)


def describe(operation: Operation, handler: Handler, tag: str) -> Schema:
    summary, _, more = (inspect.getdoc(handler) or "").partition("\n\n")
    page: Schema = {"operationId": handler.__name__, "tags": [tag], "summary": summary.rstrip(".")}
    if more:
        page["description"] = more.replace("\n", " ")
    if operation.access != "token":
        page["security"] = [{"token": []}, {}]
    page["parameters"] = _parameters(operation)
    if operation.body.fields:
        page["requestBody"] = {
            "required": any(field.required for field in operation.body.fields.values()),
            "content": {"application/json": {"schema": type(operation.body), "example": operation.example or {}}},
        }
    page["responses"] = _answers(operation) | refusals(_codes(operation))
    return page


def refusals(codes: set[Code]) -> dict[str, Schema]:
    ordered = sorted((code for code in KINDS if code in codes), key=lambda code: KINDS[code].status)
    responses = {}
    for status, group in groupby(ordered, key=lambda code: KINDS[code].status):
        named = list(group)
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in named),
            "content": {PROBLEM_JSON: {"schema": reference_to("Problem"), "examples": _examples(*named)}},
        } | (_headers("Retry-After") if status in (429, 503) else {})
    return responses


def problem_examples() -> dict[str, Any]:
    return {code: json.decode(json.encode(problem_of(ServiceError(code, kind.advice)))) for code, kind in KINDS.items()}


def _codes(operation: Operation) -> set[Code]:
    codes = {*_ANYWHERE, *operation.refusals}
    if "{id}" in operation.path:
        codes |= {"not_found", "game_not_found", "not_seated"}
    if operation.takes_key:
        codes.add("idempotency_key_reused")
    if operation.access == "stream":
        codes -= {"rate_limited", "unavailable", "unreadable"}
    return codes


def _parameters(operation: Operation) -> list[Schema]:
    parameters = []
    if "{id}" in operation.path:
        parameters.append(
            _parameter("path", "id", "The game's id, in any case.") | {"required": True, "example": GAME_ID}
        )
    for name, field in operation.query.fields.items():
        assert isinstance(field, Field)
        schema = dict(field.json_schema)
        parameters.append(_parameter("query", name, schema.pop("description"), schema))
    if operation.takes_key:
        about = "Makes the call safe to repeat. Use a new one, such as a UUID, for each new request."
        schema = {"type": "string", "minLength": 1, "maxLength": MAX_KEY}
        parameters.append(_parameter("header", "Idempotency-Key", about, schema))
    if _is_conditional(operation):
        parameters.append(_parameter("header", "If-None-Match", "The `ETag` of the answer that you have."))
    if operation.access == "stream":
        parameters.append(_parameter("header", "Last-Event-ID", "The `id` of the last message that you got."))
    return parameters


def _answers(operation: Operation) -> dict[str, Schema]:
    if operation.answer is None:
        return {str(operation.status): {"description": "Done."}}
    if operation.access == "stream":
        example = f'id: 6\ndata: {{"id": "{GAME_ID}", "version": 6, …}}\n\n'
        content = {EVENT_STREAM: {"schema": {"type": "string"}, "example": example}}
        return {
            "200": {"description": "Messages whose data is a `Game`.", "content": content},
            "204": {"description": "The game is over, and you have every event."},
        }
    name = operation.answer.__name__
    headers = {
        "X-Request-Id": True,
        "RateLimit": operation.access == "token",
        "Idempotent-Replayed": operation.takes_key,
        "Location": operation.status == 201 and name == "Game",
        "ETag": _is_conditional(operation),
    }
    answers = {
        str(operation.status): {
            "description": (inspect.getdoc(operation.answer) or "").partition(". ")[0].rstrip(".") + ".",
            "content": {"application/json": {"schema": reference_to(name), "examples": _examples(name)}},
        }
        | _headers(*(header for header, is_sent in headers.items() if is_sent))
    }
    if _is_conditional(operation):
        answers["304"] = {"description": "The answer that you have is still right."}
    return answers


def _is_conditional(operation: Operation) -> bool:
    return operation.path == "/v1/games/{id}"


def _parameter(place: str, name: str, about: str, schema: Schema | None = None) -> Schema:
    return {"name": name, "in": place, "description": about, "schema": schema or {"type": "string"}}


def _headers(*names: str) -> Schema:
    return {"headers": {name: {"$ref": f"#/components/headers/{name}"} for name in names}}


def _examples(*names: str) -> Schema:
    return {name: {"$ref": f"#/components/examples/{name}"} for name in names}
