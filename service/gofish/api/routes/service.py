"""The routes that need no player: health, metrics, the reference and the web table."""

import re
from functools import partial
from io import BytesIO
from pathlib import Path

import flask_swagger_ui
import segno
from flask import Blueprint, Response, abort, jsonify, render_template, request, send_from_directory
from prometheus_client import CONTENT_TYPE_LATEST

from gofish.api.auth import network_or_metrics_key, public
from gofish.api.context import services
from gofish.api.converters import NO_SUCH_ID
from gofish.api.native_thread import in_native_thread
from gofish.api.openapi.served import document_response, path_prefix
from gofish.errors import KINDS
from gofish.telemetry.metrics import exposition

_API = Path(__file__).parents[1]
_WEB = _API.parent / "web"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
_OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors {}"
)
# The ETag is all the caching that small files need, and Werkzeug overflows on a wild date.
_DATES_AND_RANGES = ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_UNMODIFIED_SINCE", "HTTP_IF_RANGE", "HTTP_RANGE")
_ORIGIN = re.compile(r"https?://[A-Za-z0-9_.:\[\]-]{1,100}/")

blueprint = Blueprint("service", __name__, template_folder=_API / "reference")


@blueprint.before_request
def ignore_dates_and_ranges() -> None:
    for header in _DATES_AND_RANGES:
        request.environ.pop(header, None)


@blueprint.after_request
def allow_own_files_only(response: Response) -> Response:
    # Swagger UI styles its elements directly.
    more_styles = " 'unsafe-inline'" if request.endpoint == "service.reference" else ""
    # The embedded page is always a guest and changes nothing, so a site that frames it can trick nobody into anything.
    framers = "*" if request.endpoint == "service.embedded_table" else "'none'"
    response.headers["Content-Security-Policy"] = _OWN_FILES_ONLY.format(more_styles, framers)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@blueprint.get("/healthz")
@public
def health() -> Response:
    return Response('{"status":"ok"}', headers={"Cache-Control": "no-store"}, content_type="application/json")


@blueprint.get("/readyz")
@public
def readiness() -> Response:
    services().monitor.check_ready()
    return health()


@blueprint.get("/metrics")
@network_or_metrics_key
def metrics() -> Response:
    monitor = services().monitor
    text = in_native_thread(partial(exposition, monitor.memory(), monitor.backlog()))
    return Response(text, content_type=CONTENT_TYPE_LATEST)


@blueprint.get("/openapi.json")
@public
def openapi_json() -> Response:
    return document_response("json")


@blueprint.get("/openapi.yaml")
@public
def openapi_yaml() -> Response:
    return document_response("yaml")


@blueprint.get("/docs")
@public
def reference() -> str:
    return render_template("index.html", kinds=KINDS, prefix=path_prefix())


@blueprint.get("/docs/<name>")
@public
def reference_file(name: str) -> Response:
    return send_from_directory(_API / "reference" if name.startswith("reference.") else _SWAGGER_UI, name)


@blueprint.get("/web/site.json")
@public
def web_site() -> Response:
    """What the web table must know before it shows anything."""
    auth = services().auth
    return jsonify(
        languages=sorted(catalogue.stem for catalogue in (_WEB / "languages").glob("*.json")),
        lets_guests_in=auth.admits_guests,
        needs_signup_key=auth.needs_sign_up_key,
    )


@blueprint.get("/web/tournaments/<tournament_id:tournament_id>/qr.svg")
@public
def tournament_qr_code(tournament_id: str) -> Response:
    """The link to a tournament's page. Nothing is looked up, so this does not tell whether the tournament exists."""
    # A proxy may change the scheme and the host, but the page's referrer has them as the browser sees them.
    origin = _ORIGIN.match(request.referrer or request.host_url)
    if not origin or tournament_id == NO_SUCH_ID:
        abort(404)
    # Trying all eight masks would be most of the work, and any of them can be scanned.
    code = segno.make_qr(f"{origin[0]}#/tournaments/{tournament_id}", error="m", mask=2)
    image = BytesIO()
    code.save(image, kind="svg", light="white", omitsize=True)
    # Browsers refuse the image to other sites, so it only ever shows a link to this one.
    headers = {"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "private, max-age=3600"}
    return Response(image.getvalue(), mimetype="image/svg+xml", headers=headers)


@blueprint.get("/")
@public
def web_table() -> Response:
    return send_from_directory(_WEB, "index.html")


@blueprint.get("/embed")
@public
def embedded_table() -> Response:
    return web_table()


@blueprint.get("/web/<path:name>")
@public
def web_file(name: str) -> Response:
    return send_from_directory(_WEB, name)
