"""The one middleware: all that every request gets, whatever its route and however it ends."""

import ipaddress
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from random import getrandbits
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from gofish.api.answers import Headers
from gofish.api.cors import PREFLIGHT, Cors
from gofish.api.exchange import EXCHANGE, Exchange
from gofish.services.backend import Backend
from gofish.telemetry import metrics
from gofish.telemetry.logs import RequestLine, log_request

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_is_request_id = re.compile("[0-9A-Za-z-]{8,40}").fullmatch


class RequestMiddleware:
    def __init__(self, app: WSGIApplication, backend: Backend) -> None:
        self._app = app
        self._backend = backend
        self._proxies = backend.settings.trusted_proxies
        self._cors = Cors(backend.settings.cors_origins)
        self._rate_policy = ("RateLimit-Policy", f'"player";q={backend.settings.rate_limit};w=60')

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()
        exchange = environ[EXCHANGE] = Exchange(self._backend, self._request_id(environ), self._address(environ))
        environ["PATH_INFO"] = environ["PATH_INFO"].rstrip("/") or "/"
        method = environ["REQUEST_METHOD"]

        def start(status: str, headers: Headers, exc_info: Any = None) -> Any:
            headers += self._cors.headers_for(environ.get("HTTP_ORIGIN", ""))
            headers.append(("X-Request-Id", exchange.id))
            if exchange.caller and (left := exchange.caller.allowance):
                headers += (("RateLimit", f'"player";r={left.requests};t={left.seconds}'), self._rate_policy)
            _report(exchange, method if method in _METHODS else "other", int(status[:3]), perf_counter() - began)
            return start_response(status, headers, exc_info)

        if method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            exchange.route = "preflight"
            start("204 No Content", [*PREFLIGHT])
            return ()
        return self._app(environ, start)

    def _request_id(self, environ: WSGIEnvironment) -> str:
        if self._proxies and _is_request_id(from_proxy := environ.get("HTTP_X_REQUEST_ID", "")):
            return str(from_proxy)
        return f"{getrandbits(64):016x}"

    def _address(self, environ: WSGIEnvironment) -> str:
        """Each proxy appends whom it heard from, so only the last few entries can be believed."""
        if self._proxies:
            hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
            try:
                return str(ipaddress.ip_address(hops[-self._proxies].strip().partition("%")[0]))
            except (IndexError, ValueError):
                pass
        return str(environ.get("REMOTE_ADDR", ""))


def _report(exchange: Exchange, method: str, status: int, seconds: float) -> None:
    metrics.request_timer(method, exchange.route, status)(seconds)
    caller = exchange.caller
    log_request(
        RequestLine(
            time=datetime.now(UTC),
            level="error" if status >= 500 else "info",
            request_id=exchange.id,
            method=method,
            route=exchange.route,
            status=status,
            ms=round(seconds * 1000, 2),
            address=exchange.address,
            player_id=caller.id if caller and caller.is_checked else None,
            game_id=exchange.game_id,
            code=exchange.code,
        )
    )
