"""What a view takes from its surroundings. The caller is `g.principal`."""

from flask import current_app, request

from gofish.services.registry import Services
from gofish.telemetry.logs import RequestLine

LOG_LINE = "gofish.log_line"
SENT_PATH = "gofish.sent_path"  # the path as it was sent, before the middleware drops a trailing slash
USAGE = "gofish.usage"  # how much of their rate limit the caller has used, for the `RateLimit` header


def services() -> Services:
    found: Services = current_app.extensions["gofish"]
    return found


def log_line() -> RequestLine:
    """This request's line in the access log, which the middleware writes when the answer begins."""
    environ = request.environ
    if LOG_LINE not in environ:  # `app.test_request_context()` does not pass through the middleware.
        environ[LOG_LINE] = RequestLine.begin("none", request.method, request.remote_addr or "")
    line: RequestLine = environ[LOG_LINE]
    return line
