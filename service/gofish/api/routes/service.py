"""The routes that need no token: health, metrics, the reference and the web table."""

from functools import cache
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, render_template, request, send_from_directory
from prometheus_client import CONTENT_TYPE_LATEST

from gofish.api.answers import answer, encode
from gofish.api.exchange import exchange_of
from gofish.api.openapi.document import as_yaml, openapi_document
from gofish.api.problems import KINDS
from gofish.store.health import check_ready
from gofish.telemetry.metrics import exposition

_API = Path(__file__).parents[1]
_WEB = _API.parent / "web"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
_OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

blueprint = Blueprint("service", __name__, template_folder=_API / "reference")


@blueprint.before_request
def _name_route() -> None:
    exchange_of(request.environ).route = str(request.url_rule)


@blueprint.after_request
def _confine(response: Response) -> Response:
    swagger_needs = " 'unsafe-inline'" if request.endpoint == "service.reference" else ""
    response.headers["Content-Security-Policy"] = _OWN_FILES_ONLY.format(swagger_needs)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@blueprint.get("/healthz")
def health() -> Response:
    return answer({"status": "ok"})


@blueprint.get("/readyz")
def readiness() -> Response:
    check_ready(exchange_of(request.environ).backend.link)
    return answer({"status": "ok"})


@blueprint.get("/metrics")
def metrics() -> Response:
    return Response(exposition(), content_type=CONTENT_TYPE_LATEST)


@blueprint.get("/openapi.json")
def openapi_json() -> Response:
    return Response(_spec(yaml=False), content_type="application/json")


@blueprint.get("/openapi.yaml")
def openapi_yaml() -> Response:
    return Response(_spec(yaml=True), content_type="application/yaml; charset=utf-8")


@blueprint.get("/docs")
def reference() -> str:
    return render_template("index.html", kinds=KINDS)


@blueprint.get("/docs/<name>")
def reference_file(name: str) -> Response:
    return send_from_directory(_API / "reference" if name.startswith("reference.") else _SWAGGER_UI, name)


@blueprint.get("/")
@blueprint.get("/web/<path:name>")
def web_file(name: str = "index.html") -> Response:
    return send_from_directory(_WEB, name)


@cache
def _spec(*, yaml: bool) -> bytes:
    return as_yaml().encode() if yaml else encode(openapi_document())
