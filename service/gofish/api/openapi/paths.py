"""Each operation's page: its parameters, body, answers and errors."""

import inspect
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from apispec.ext.marshmallow.openapi import OpenAPIConverter
from flask import Flask
from marshmallow import missing
from msgspec import json

from gofish.api.auth import Access, access_to
from gofish.api.converters import CONVERTERS, VARIABLE, route_name
from gofish.api.errors import PROBLEM_JSON, problem_of
from gofish.api.inputs import MAX_KEY
from gofish.api.openapi.examples import GAME_ID
from gofish.api.openapi.shapes import Schema, reference_to
from gofish.api.operations import Operation, View, operation_of
from gofish.api.schemas.queries import Query
from gofish.api.sse import EVENT_STREAM
from gofish.errors import KINDS, Code, ServiceError

HEADERS = {
    "ETag": "A hash of this answer, for `If-None-Match`.",
    "Idempotent-Replayed": "`true` if an earlier call with this key took effect, and this one did nothing.",
    "Location": "The path of the new game or tournament.",
    "RateLimit": 'What is left of your minute: `"player";r=REQUESTS;t=SECONDS`.',
    "Retry-After": "Seconds to wait.",
    "X-Request-Id": "Names this request in the service's log.",
}
_ANYWHERE: tuple[Code, ...] = (
    *(
        "body_too_large",
        "unauthenticated",
        "rate_limited",
        "unsupported_media_type",
        "malformed_body",
        "invalid_request",
    ),
    *("internal_error", "unavailable", "unreadable"),
)


@dataclass(frozen=True)
class Route:
    """One method of one URL rule whose view has an `@operation`."""

    rule: str
    method: str
    blueprint: str
    view: View
    operation: Operation
    access: Access

    @property
    def path(self) -> str:
        return VARIABLE.sub(r"{\g<name>}", route_name(self.rule))

    @property
    def tag(self) -> str:
        return self.blueprint.title() or "Other"


_AFTER_A_FAILED_DELIVERY = """\
Tried again for 3 days. A redirect is not followed. Other notices go on, unless your answer pauses them:

- With `Retry-After`, in seconds or as a date, this notice waits at least that long, up to an hour.
- A 429, 502, 503 or 504 with `Retry-After` pauses all deliveries for that long.
- A 429, 502 or 504 without it pauses them for 1 s. The pause doubles, up to 30 s, until one succeeds.
- A 410 pauses them for an hour, or until a restart.

A pause drops no notice, though the 3 days still run. Afterwards deliveries go one at a time, and each success allows
one more at once. Each worker pauses only when it gets such an answer itself."""


def routes_of(app: Flask) -> list[Route]:
    return [
        Route(rule.rule, method, rule.endpoint.rpartition(".")[0], view, operation, access_to(view))
        for rule in app.url_map.iter_rules()
        if (operation := operation_of(view := app.view_functions[rule.endpoint]))
        for method in sorted(set(rule.methods or ()) - {"HEAD", "OPTIONS"})
    ]


def describe(route: Route, field_converter: OpenAPIConverter, with_examples: Container[str]) -> Schema:
    operation = route.operation
    summary, _, more = (inspect.getdoc(route.view) or "").partition("\n\n")
    page: Schema = {"operationId": route.view.__name__, "tags": [route.tag], "summary": summary.rstrip(".")}
    page["description"] = more.replace("\n", " ") or summary
    page["security"] = [{name: [] for name in each.split("+")} if each else {} for each in route.access.schemes]
    page["parameters"] = _parameters(route, field_converter)
    if operation.body:
        page["requestBody"] = {
            "required": any(field.required for field in operation.body().fields.values()),
            "content": {"application/json": {"schema": operation.body, "example": operation.example or {}}},
        }
    elif operation.raw_body:
        page["requestBody"] = {"required": True, "content": _json_of(operation.raw_body, with_examples)}
    page["responses"] = _answers(route, with_examples) | error_responses(_codes(route))
    return page


def describe_webhook() -> Schema:
    headers = {
        "webhook-id": "The notice's `id`. Use it to ignore a repeat.",
        "webhook-timestamp": "When this try was made, in seconds since 1970.",
        "webhook-signature": "`v1,SIGNATURE` for each secret, with spaces between.",
    }
    notice = {"schema": reference_to("Notice"), "examples": _examples("Notice")}
    return {
        "operationId": "receive_notice",
        "tags": ["Webhook"],
        "summary": "Receive a notice",
        "description": "Sent at least once, and in no promised order: `data.version` tells which is newer. Check the "
        "signature with a Standard Webhooks library and your `GOFISH_WEBHOOK_SECRET`.",
        "security": [],
        "parameters": [_parameter("header", name, about) | {"required": True} for name, about in headers.items()],
        "requestBody": {"required": True, "content": {"application/json": notice}},
        "responses": {
            "2XX": {"description": "Accepted, if it comes within 10 s."},
            "default": {"description": _AFTER_A_FAILED_DELIVERY},
        },
    }


def error_responses(codes: set[Code]) -> dict[str, Schema]:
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


def _codes(route: Route) -> set[Code]:
    codes = {*_ANYWHERE, *route.operation.errors, *route.access.errors}
    for variable in VARIABLE.finditer(route.rule):
        codes.update(getattr(CONVERTERS.get(variable["converter"]), "errors", ()))
    if route.operation.idempotent:
        codes.add("idempotency_key_reused")
    if route.operation.stream:
        codes -= {"rate_limited", "unavailable", "unreadable"}
    return codes


def _parameters(route: Route, field_converter: OpenAPIConverter) -> list[Schema]:
    operation, parameters = route.operation, []
    for variable in VARIABLE.finditer(route.rule):
        if converter := CONVERTERS.get(variable["converter"]):
            kind = "integer" if isinstance(converter.example, int) else "string"
            parameter = _parameter("path", converter.parameter, converter.description, {"type": kind})
            parameters.append(parameter | {"required": True, "example": converter.example})
        else:
            parameters.append(_parameter("path", variable["name"], "") | {"required": True})
    for name, field in (operation.query or Query)().fields.items():
        if not field.metadata.get("listed", True):
            continue
        schema = field_converter.field2property(field)
        if "enum" in schema and field.load_default is not missing:
            schema["default"] = field.load_default  # Without one, Postman picks a value at random.
        parameter = _parameter("query", field.data_key or name, schema.pop("description", ""), schema)
        if schema.get("type") == "array":
            parameter |= {"style": "form", "explode": False}  # That is, with commas: status=waiting,playing.
        parameters.append(parameter | ({"required": True} if field.required else {}))
    if operation.idempotent:
        about = "Makes the call safe to repeat. Use a new one, such as a UUID, for each new request."
        schema = {"type": "string", "minLength": 1, "maxLength": MAX_KEY}
        parameters.append(_parameter("header", "Idempotency-Key", about, schema))
    if operation.etag:
        parameters.append(_parameter("header", "If-None-Match", "The `ETag` of the answer that you have."))
    if operation.stream:
        parameters.append(_parameter("header", "Last-Event-ID", "The `id` of the last message that you got."))
    return parameters


def _answers(route: Route, with_examples: Container[str]) -> dict[str, Schema]:
    operation = route.operation
    if operation.download:
        # NSwag parses a string as JSON unless it may be text/plain, and `format: binary` breaks openapi-python-client.
        text = {"schema": {"type": "string"}, "example": operation.download_example}
        as_text = dict.fromkeys((operation.download, "text/plain"), text)
        return {"200": {"description": "The file.", "content": as_text}}
    if operation.response is None:
        return {str(operation.status): {"description": "Done."}}
    if operation.stream:
        example = f'id: 6\ndata: {{"id": "{GAME_ID}", "version": 6, …}}\n\n'
        content = {EVENT_STREAM: {"schema": {"type": "string"}, "example": example}}
        return {
            "200": {"description": "Messages whose data is a `Game`.", "content": content},
            "204": {"description": "The game is over, and you have every event."},
        }
    headers = {
        "X-Request-Id": True,
        "RateLimit": route.access.is_rate_limited,
        "Idempotent-Replayed": operation.idempotent,
        "ETag": operation.etag,
    }
    about = inspect.getdoc(operation.response) or operation.response.__name__
    answers = {
        str(operation.status): {
            "description": about.partition(". ")[0].rstrip(".") + ".",
            "content": _json_of(operation.response, with_examples),
        }
        | _headers(*(header for header, is_sent in headers.items() if is_sent), *operation.headers)
    }
    if operation.other_status:
        answers[str(operation.other_status)] = dict(answers[str(operation.status)])
    if operation.etag:
        answers["304"] = {"description": "The answer that you have is still right."}
    return answers


def _json_of(struct: type, with_examples: Container[str]) -> Schema:
    name = struct.__name__
    examples = {"examples": _examples(name)} if name in with_examples else {}
    return {"application/json": {"schema": reference_to(name)} | examples}


def _parameter(place: str, name: str, about: str, schema: Schema | None = None) -> Schema:
    return {"name": name, "in": place, "description": about, "schema": schema or {"type": "string"}}


def _headers(*names: str) -> Schema:
    return {"headers": {name: {"$ref": f"#/components/headers/{name}"} for name in names}}


def _examples(*names: str) -> Schema:
    return {name: {"$ref": f"#/components/examples/{name}"} for name in names}
