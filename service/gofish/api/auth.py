"""Authentication, which runs before every view. A view needs a player unless a decorator from here says otherwise."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from wsgiref.types import WSGIEnvironment

from flask import Flask, current_app, g, request

from gofish.api.context import USAGE, log_line, services
from gofish.api.schemas.errors import FieldError, InvalidRequestError
from gofish.errors import Code, ServiceError
from gofish.services.players.auth import Authenticator
from gofish.services.principal import ADMIN, Principal, token_needed

_View = TypeVar("_View", bound=Callable[..., Any])

ACTING_HEADER = "Gofish-Player"
_ACTING = "HTTP_GOFISH_PLAYER"
_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_REAL_IP", "HTTP_VIA")
_PLAYER_ERRORS: tuple[Code, ...] = ("suspended", "admin_only", "player_not_found")


@dataclass(frozen=True)
class Access:
    """Who may call a view. Use it as a decorator, beneath the route's own."""

    authenticate: Callable[[Authenticator, WSGIEnvironment], Principal | None]
    authorize: Callable[[Principal], object] = lambda _: None  # raises a `ServiceError` to refuse the caller
    admin_may_act_as_suspended: bool = field(default=False, kw_only=True)
    # The other fields only describe the view in the OpenAPI document. A caller needs any one of the security `schemes`:
    # "a+b" means both a and b, and `None` means that no header is needed.
    schemes: tuple[str | None, ...] = ("token",)
    errors: tuple[Code, ...] = ()
    is_rate_limited: bool = True  # whether answers have the `RateLimit` header

    def __call__(self, view: _View) -> _View:
        view.access = self  # type: ignore[attr-defined]
        return view


def _by_bearer(auth: Authenticator, environ: WSGIEnvironment) -> Principal:
    token = _bearer_token(environ)
    if not token:
        raise token_needed()
    if auth.is_admin_key(token):
        log_line().admin = True
        return auth.acting_as(environ[_ACTING]) if _is_acting(environ) else ADMIN
    return auth.by_token(token, _address(environ), meant_as_key=_is_acting(environ))


def _by_bearer_or_as_guest(auth: Authenticator, environ: WSGIEnvironment) -> Principal:
    """A credential that is wrong, empty or out of place is refused. Taking its sender for a guest would hide that."""
    if "HTTP_AUTHORIZATION" in environ or _ACTING in environ or "ticket" in request.args:
        return _by_bearer(auth, environ)
    return auth.as_guest(_address(environ))


def _by_ticket_or_otherwise(auth: Authenticator, environ: WSGIEnvironment) -> Principal:
    if ticket := request.args.get("ticket"):
        game_id = (request.view_args or {})["game_id"]
        return auth.by_ticket(ticket, game_id, _address(environ))
    return _by_bearer_or_as_guest(auth, environ)


def _by_admin_key(auth: Authenticator, environ: WSGIEnvironment) -> Principal:
    token = _bearer_token(environ)
    if not token:
        raise ServiceError("unauthenticated", "Send Authorization: Bearer KEY, with the service's GOFISH_ADMIN_KEY.")
    if not auth.is_admin_key(token):
        # This is a player's token. Authenticate it, so that the request counts against their rate limit. `_check_admin`
        # then refuses it.
        return auth.by_token(token, _address(environ), meant_as_key=True)
    log_line().admin = True
    if _is_acting(environ):
        raise InvalidRequestError(
            FieldError(f"/{ACTING_HEADER}", "The admin's routes act for no player. Leave it out.")
        )
    return ADMIN


def _by_sign_up_key(auth: Authenticator, environ: WSGIEnvironment) -> None:
    auth.admit_sign_up(_bearer_token(environ), _address(environ))


def _by_network_or_metrics_key(auth: Authenticator, environ: WSGIEnvironment) -> None:
    is_proxied = any(header in environ for header in _PROXY_HEADERS)
    auth.admit_to_metrics(_bearer_token(environ), _address(environ), is_proxied=is_proxied)


def _is_acting(environ: WSGIEnvironment) -> bool:
    """Whether the caller names a player to act as, in `Gofish-Player`.

    Some generated clients put their one token into every security header. So a value that only repeats the bearer token
    is treated as if the header were absent.
    """
    return _ACTING in environ and environ[_ACTING].strip() != _bearer_token(environ)


def _check_admin(caller: Principal) -> None:
    if not caller.is_admin:
        raise ServiceError("admin_only", "This route needs the admin key, not a player's token.")


_A_PLAYER = ("token", "admin_key+acting_player")
_ANYBODY = (*_A_PLAYER, "admin_key")

# The default, for a view that has none of these decorators.
player_only = Access(_by_bearer, lambda caller: caller.player, _A_PLAYER, (*_PLAYER_ERRORS, "player_required"))
player_or_admin_as_suspended = replace(player_only, admin_may_act_as_suspended=True)
token_only = Access(_by_bearer, lambda caller: caller.token, errors=(*player_only.errors, "token_required"))
player_or_admin = Access(_by_bearer, schemes=_ANYBODY, errors=_PLAYER_ERRORS)
any_watcher = Access(_by_bearer_or_as_guest, schemes=(*_ANYBODY, None), errors=_PLAYER_ERRORS)
ticket_or_any_watcher = replace(any_watcher, authenticate=_by_ticket_or_otherwise)
admin_only = Access(_by_admin_key, _check_admin, ("admin_key",), ("suspended", "admin_only"), is_rate_limited=False)
sign_up_key = Access(_by_sign_up_key, schemes=("token", None), is_rate_limited=False)
network_or_metrics_key = Access(_by_network_or_metrics_key, schemes=("token", None), is_rate_limited=False)
public = Access(lambda *_: None, schemes=(None,), is_rate_limited=False)


def access_to(view: Callable[..., Any]) -> Access:
    return getattr(view, "access", player_only)


def init_app(app: Flask) -> None:
    app.before_request(_authenticate)
    app.teardown_request(_release_permit)


def challenge() -> str:
    """The value of `WWW-Authenticate`. By RFC 6750, it names an error only if a token was sent."""
    was_sent = _bearer_token(request.environ) or (request.endpoint == "live.stream_game" and request.args.get("ticket"))
    return 'Bearer realm="gofish"' + (', error="invalid_token"' if was_sent else "")


def as_told_to_caller(error: ServiceError) -> ServiceError:
    """A guest gets one answer for what is private and for what does not exist, and so cannot tell the two apart."""
    is_missing = error.code in ("game_not_found", "tournament_not_found")
    if is_missing and "principal" in g and g.principal.viewer.is_guest:
        detail = "A guest finds nothing here. Check the id, or if it is private, send Authorization: Bearer TOKEN."
        return ServiceError("unauthenticated", detail)
    return error


def _authenticate() -> None:
    rule, environ = request.url_rule, request.environ
    # No view runs for a 404, a 405, or an OPTIONS that Flask answers by itself.
    if rule is None or (environ["REQUEST_METHOD"] == "OPTIONS" and getattr(rule, "provide_automatic_options", False)):
        return
    access, used = access_to(current_app.view_functions[rule.endpoint]), services()
    if principal := access.authenticate(used.auth, environ):
        g.principal = principal
        log_line().player_id, environ[USAGE] = principal.viewer.player_id, principal.usage
        used.auth.admit(principal, even_if_suspended=principal.is_admin and access.admin_may_act_as_suspended)
        if not principal.is_admin and _is_acting(environ):
            raise ServiceError("admin_only", f"Only the admin key may send {ACTING_HEADER}. Leave it out.")
        access.authorize(principal)
        if principal is not ADMIN:
            g.permit = used.concurrency.acquire(principal.id)


def _release_permit(_: BaseException | None) -> None:
    if permit := g.pop("permit", None):
        services().concurrency.release(permit)


def _bearer_token(environ: WSGIEnvironment) -> str | None:
    # Not `request.authorization`, which takes a key with "=" in it for a list of parameters.
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


def _address(environ: WSGIEnvironment) -> str:
    return str(environ.get("REMOTE_ADDR", ""))
