"""Who is calling, and whether they have called too often."""

import hmac
import ipaddress

from gofish.errors import ServiceError
from gofish.services import credentials
from gofish.services.backend import Backend
from gofish.services.principal import WRONG_TOKEN, Principal
from gofish.store.players import Usage

_WRONG_TICKET = "That ticket does not open this stream. Get one from POST /v1/games/{id}/ticket."
_WRONG_SIGN_UP_KEY = "This service needs its sign-up key as the bearer token. Ask whoever runs it."


def by_token(backend: Backend, token: str, address: str) -> Principal:
    player_id = credentials.player_in_token(token)
    principal = _checked(backend, player_id, credentials.hash_of(token)) if player_id else None
    if not principal:
        raise _wrong_credentials(backend, address, WRONG_TOKEN)
    return principal


def by_ticket(backend: Backend, ticket: str, game_id: str, address: str) -> Principal:
    player_id = credentials.player_in_ticket(ticket)
    if player_id and (found := backend.players.with_token_hash(player_id)):
        profile, token_hash = found
        is_right = hmac.compare_digest(ticket, credentials.ticket_for(profile, token_hash, game_id))
        if is_right and (principal := _checked(backend, player_id, token_hash)):
            return principal
    raise _wrong_credentials(backend, address, _WRONG_TICKET)


def admit_sign_up(backend: Backend, token: str | None, address: str) -> None:
    key = backend.settings.signup_key
    if key is None:
        _count_against(backend, address)
    elif token is None:
        raise ServiceError("unauthenticated", _WRONG_SIGN_UP_KEY)
    elif not hmac.compare_digest(token.encode(), key.encode()):
        raise _wrong_credentials(backend, address, _WRONG_SIGN_UP_KEY)


def check_rate_limit(backend: Backend, usage: Usage) -> None:
    limit = backend.settings.rate_limit
    if limit and usage.requests > limit:
        raise ServiceError(
            "rate_limited",
            f"You have made your {limit} requests for this minute. Try again in {usage.seconds_left} s, "
            "and use ?wait= or the stream in place of polling.",
            retry_after=usage.seconds_left,
        )


def _checked(backend: Backend, player_id: str, token_hash: bytes) -> Principal | None:
    found = backend.players.authenticate(player_id, token_hash)
    return Principal(found[0], token_hash, found[1]) if found else None


def _wrong_credentials(backend: Backend, address: str, detail: str) -> ServiceError:
    _count_against(backend, address)
    return ServiceError("unauthenticated", detail)


def _count_against(backend: Backend, address: str) -> None:
    limit = backend.settings.signup_rate_limit
    if limit and (usage := backend.players.count_address(_rate_limit_bucket(address))).requests > limit:
        raise ServiceError(
            "rate_limited",
            f"Too many sign-ups or wrong tokens from your address. Try again in {usage.seconds_left} s; "
            "a valid token works meanwhile.",
            retry_after=usage.seconds_left,
        )


def _rate_limit_bucket(address: str) -> str:
    """One IPv6 customer has a whole /64, so that counts as one address."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
