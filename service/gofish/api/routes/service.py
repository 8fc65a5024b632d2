"""The routes that need no token: health, metrics, the reference and the web table."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, render_template, request, send_from_directory
from prometheus_client import CONTENT_TYPE_LATEST

from gofish.api.answers import encode
from gofish.api.errors import KINDS
from gofish.api.exchange import exchange_of
from gofish.api.openapi.document import as_yaml, openapi_document
from gofish.store.health import check_ready
from gofish.telemetry.metrics import exposition

_View = Callable[..., Response]

_API = Path(__file__).parents[1]
_WEB = _API.parent / "web"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
_OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# The ETag is all the caching that small files need, and Werkzeug overflows on a wild date.
_DATES_AND_RANGES = ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_UNMODIFIED_SINCE", "HTTP_IF_RANGE", "HTTP_RANGE")

blueprint = Blueprint("service", __name__, template_folder=_API / "reference")


def _page(*paths: str, more_styles: str = "") -> Callable[[_View], _View]:
    """Declare a GET route, whose answer a browser may combine with this host's own files only."""

    def register(view: _View) -> _View:
        def confined(**arguments: str) -> Response:
            exchange_of(request.environ).route = str(request.url_rule)
            for header in _DATES_AND_RANGES:
                request.environ.pop(header, None)
            response = view(**arguments)
            response.headers["Content-Security-Policy"] = _OWN_FILES_ONLY.format(more_styles)
            response.headers["X-Content-Type-Options"] = "nosniff"
            response.headers["Referrer-Policy"] = "no-referrer"
            return response

        for path in paths:
            blueprint.add_url_rule(path, view.__name__, confined)
        return view

    return register


@_page("/healthz")
def health() -> Response:
    return _all_is_well()


@_page("/readyz")
def readiness() -> Response:
    check_ready(exchange_of(request.environ).backend.link)
    return _all_is_well()


@_page("/metrics")
def metrics() -> Response:
    return Response(exposition(), content_type=CONTENT_TYPE_LATEST)


@_page("/openapi.json")
def openapi_json() -> Response:
    return Response(_spec(yaml=False), content_type="application/json")


@_page("/openapi.yaml")
def openapi_yaml() -> Response:
    return Response(_spec(yaml=True), content_type="application/yaml; charset=utf-8")


@_page("/docs", more_styles=" 'unsafe-inline'")  # Swagger UI styles its elements directly.
def reference() -> Response:
    return Response(render_template("index.html", kinds=KINDS))


@_page("/docs/<name>")
def reference_file(name: str) -> Response:
    return send_from_directory(_API / "reference" if name.startswith("reference.") else _SWAGGER_UI, name)


@_page("/web/languages.json")
def web_languages() -> Response:
    codes = sorted(catalogue.stem for catalogue in (_WEB / "languages").glob("*.json"))
    return Response(encode(codes), content_type="application/json")


@_page("/", "/web/<path:name>")
def web_file(name: str = "index.html") -> Response:
    return send_from_directory(_WEB, name)


def _all_is_well() -> Response:
    return Response(encode({"status": "ok"}), headers={"Cache-Control": "no-store"}, content_type="application/json")


@cache
def _spec(*, yaml: bool) -> bytes:
    return as_yaml().encode() if yaml else encode(openapi_document())
