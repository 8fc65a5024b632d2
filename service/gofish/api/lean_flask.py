"""Flask without the work that this service has no use for."""

from typing import Any

from flask import Flask, Request
from flask.sessions import NullSession, SessionInterface
from werkzeug.routing import MapAdapter


class _NoSessions(SessionInterface):
    _session = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._session


class LeanFlask(Flask):
    """Routes, blueprints and error handlers, but no sessions, signals or hooks: `Envelope` is the one hook.

    A view returns a WSGI callable, such as an `Answer` or a `Response`.
    """

    session_interface = _NoSessions()

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Match on path and method alone. The service builds no absolute URL, so the host is not parsed."""
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method) if request else None

    def full_dispatch_request(self) -> Any:
        try:
            return self.dispatch_request()
        except Exception as error:
            return self.handle_user_exception(error)

    def ensure_sync(self, func: Any) -> Any:
        return func

    def do_teardown_request(self, exc: BaseException | None = None) -> None:
        pass

    def do_teardown_appcontext(self, exc: BaseException | None = None) -> None:
        pass
