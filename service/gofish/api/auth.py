"""Authentication. It runs before every view of the app, which needs a player's token unless it says otherwise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import Flask, Response, current_app, g, request

from gofish.api.context import get_backend, log_line
from gofish.errors import ServiceError
from gofish.services import auth
from gofish.services.principal import Principal
from gofish.settings import Settings

_View = TypeVar("_View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Access:
    """Who may call a view. It decorates the view, beneath the route."""

    authenticate: Callable[[], Principal | None]
    needs_header: bool = True

    def __call__(self, view: _View) -> _View:
        view.access = self  # type: ignore[attr-defined]
        return view


def _by_token() -> Principal:
    token = _bearer_token()
    if not token:
        raise ServiceError("unauthenticated", "Send Authorization: Bearer TOKEN. POST /v1/players gives you a token.")
    return auth.by_token(get_backend(), token, _address())


def _by_ticket_or_token() -> Principal:
    if ticket := request.args.get("ticket"):
        return auth.by_ticket(get_backend(), ticket, (request.view_args or {})["game_id"], _address())
    return _by_token()


def _by_sign_up_key() -> None:
    auth.admit_sign_up(get_backend(), _bearer_token(), _address())


player_only = Access(_by_token)  # the default
ticket_or_token = Access(_by_ticket_or_token, needs_header=False)
sign_up_key = Access(_by_sign_up_key, needs_header=False)
public = Access(lambda: None, needs_header=False)


def access_to(view: Callable[..., Any]) -> Access:
    return getattr(view, "access", player_only)


def init_app(app: Flask, settings: Settings) -> None:
    app.before_request(_authenticate)
    if not (limit := settings.rate_limit):
        return
    policy = f'"player";q={limit};w=60'

    @app.after_request
    def tell_rate_limit(response: Response) -> Response:
        if principal := g.get("principal"):
            usage = principal.usage
            response.headers.add("RateLimit", f'"player";r={max(limit - usage.requests, 0)};t={usage.seconds_left}')
            response.headers.add("RateLimit-Policy", policy)
        return response


def _authenticate() -> None:
    rule = request.url_rule
    # No view runs for a 404, a 405, or an OPTIONS that Flask answers by itself.
    if rule is None or (request.method == "OPTIONS" and getattr(rule, "provide_automatic_options", False)):
        return
    if principal := access_to(current_app.view_functions[rule.endpoint]).authenticate():
        g.principal = principal
        log_line().player_id = principal.player.id
        auth.check_rate_limit(get_backend(), principal.usage)


def challenge() -> str:
    """`WWW-Authenticate`, by RFC 6750: it names an error only if there was a token to be wrong."""
    was_sent = _bearer_token() or (request.endpoint == "live.stream_game" and request.args.get("ticket"))
    return 'Bearer realm="gofish"' + (', error="invalid_token"' if was_sent else "")


def _bearer_token() -> str | None:
    # Not `request.authorization`, which takes a sign-up key with "=" in it for a list of parameters.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


def _address() -> str:
    return request.remote_addr or ""
