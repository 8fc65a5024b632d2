"""Flask without the work that this service has no use for."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from flask import Flask, Request
from flask.sessions import NullSession, SessionInterface
from werkzeug.routing import Map, Rule

_in_a_game = re.compile("/v1/games/([^/]+)(.*)", re.DOTALL).fullmatch


class _NoSessions(SessionInterface):
    _session = NullSession()

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._session


class _Router:
    """Stands in for Werkzeug's adapter. All games share one match for each route, since only the id differs."""

    __slots__ = ("_map", "_method", "_path")

    def __init__(self, url_map: Map, path: str, method: str) -> None:
        self._map, self._path, self._method = url_map, path, method

    def match(self, return_rule: bool) -> tuple[Rule, Mapping[str, Any]]:
        if found := _in_a_game(self._path):
            return _rule_in_a_game(self._map, found[2], self._method), {"game_id": found[1]}
        return self._map.bind("").match(self._path, self._method, return_rule=True)

    def allowed_methods(self) -> Iterable[str]:
        return self._map.bind("").allowed_methods(self._path)


@lru_cache(maxsize=64)
def _rule_in_a_game(url_map: Map, rest: str, method: str) -> Rule:
    return url_map.bind("").match(f"/v1/games/id{rest}", method, return_rule=True)[0]


class LeanFlask(Flask):
    """Routes, blueprints and error handlers, but no sessions, signals or hooks: `RequestMiddleware` is the one hook.

    A view returns a WSGI callable, such as an `Answer` or a `Response`.
    """

    session_interface = _NoSessions()

    def create_url_adapter(self, request: Request | None) -> Any:
        """Match on path and method alone. The service builds no absolute URL, so the host is not parsed."""
        return _Router(self.url_map, request.path, request.method) if request else None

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
