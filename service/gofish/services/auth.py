"""Who is calling, and whether they have called too often."""

import hmac
import ipaddress
import math
from typing import Any

from msgspec import Struct

from gofish.domain.table.state import Person
from gofish.errors import ServiceError
from gofish.services import credentials
from gofish.services.backend import Backend
from gofish.store import players
from gofish.store.formats import Profile, unpack_profile
from gofish.store.redis.calls import Call, checked

_WRONG_TOKEN = "That token is wrong, replaced or expired. Use your newest, or sign up at POST /v1/players."
_WRONG_TICKET = "That ticket does not open this stream. Get one from POST /v1/games/{id}/ticket."


class Allowance(Struct, frozen=True):
    """What is left of a player's minute."""

    requests: int
    seconds: int


class Caller:
    """Somebody who has shown a token. It is checked in the same round trip as their first read."""

    __slots__ = ("_address", "_profile", "allowance", "backend", "id", "token_hash")

    def __init__(self, backend: Backend, player_id: str, token_hash: bytes, address: str) -> None:
        self.backend = backend
        self.id = player_id
        self.token_hash = token_hash
        self.allowance: Allowance | None = None
        self._address = address
        self._profile: Profile | None = None

    @property
    def is_checked(self) -> bool:
        return self._profile is not None

    def profile(self) -> Profile:
        return self._profile or self._admit(self.backend.link.one(self._check()))

    def person(self) -> Person:
        return Person(self.id, self.profile().name)

    def read(self, call: Call) -> Any:
        """Make a call that changes nothing, and return its reply only if the token is good."""
        if self._profile:
            return self.backend.link.one(call)
        verdict, reply = self.backend.link.run((self._check(), call))
        self._admit(checked(verdict))
        return checked(reply)

    def read_again(self, call: Call) -> Any:
        """As `read`, for a waiter: the token may have died meanwhile, but this is no new request."""
        # The token is looked at second, so nothing that happened after its death can be in the reply.
        reply, player = self.backend.link.run((call, players.profile_and_token(self.id)))
        if checked(player)[1] != self.token_hash:
            raise dead_token()
        return checked(reply)

    def _check(self) -> Call:
        return players.authenticate(self.id, self.token_hash, self.backend.settings.player_ttl_millis)

    def _admit(self, verdict: list[Any] | None) -> Profile:
        if verdict is None:
            raise wrong_credentials(self.backend, self._address, _WRONG_TOKEN)
        stored, requests, millis_left = verdict
        self._profile = unpack_profile(stored)
        if limit := self.backend.settings.rate_limit:
            self.allowance = Allowance(max(limit - requests, 0), math.ceil(millis_left / 1000))
            if requests > limit:
                raise ServiceError(
                    "rate_limited",
                    f"You have made your {limit} requests for this minute. Try again in "
                    f"{self.allowance.seconds} s, and use ?wait= or the stream in place of polling.",
                    retry_after=self.allowance.seconds,
                )
        return self._profile


def caller_with_token(backend: Backend, token: str, address: str) -> Caller:
    player_id = credentials.player_in_token(token)
    if not player_id:
        raise wrong_credentials(backend, address, _WRONG_TOKEN)
    return Caller(backend, player_id, credentials.hash_of(token), address)


def caller_with_ticket(backend: Backend, ticket: str, game_id: str, address: str) -> Caller:
    if player_id := credentials.player_in_ticket(ticket):
        stored, token_hash = backend.link.one(players.profile_and_token(player_id))
        if stored and token_hash:
            expected = credentials.ticket_for(unpack_profile(stored), token_hash, game_id)
            if hmac.compare_digest(ticket, expected):
                return Caller(backend, player_id, token_hash, address)
    raise wrong_credentials(backend, address, _WRONG_TICKET)


def admit_sign_up(backend: Backend, token: str | None, address: str) -> None:
    key = backend.settings.signup_key
    if key is None:
        _count_against(backend, address)
        return
    detail = "This service needs its sign-up key as the bearer token. Ask whoever runs it."
    if token is None:
        raise ServiceError("unauthenticated", detail)
    if not hmac.compare_digest(token.encode(), key.encode()):
        raise wrong_credentials(backend, address, detail)


def wrong_credentials(backend: Backend, address: str, detail: str) -> ServiceError:
    _count_against(backend, address)
    return ServiceError("unauthenticated", detail)


def dead_token() -> ServiceError:
    return ServiceError("unauthenticated", _WRONG_TOKEN)


def _count_against(backend: Backend, address: str) -> None:
    limit = backend.settings.signup_rate_limit
    if not limit:
        return
    tries, millis_left = backend.link.one(players.count_address(_rate_limit_bucket(address)))
    if tries > limit:
        seconds = max(math.ceil(millis_left / 1000), 1)
        raise ServiceError(
            "rate_limited",
            f"Too many sign-ups or wrong tokens from your address. Try again in {seconds} s; "
            "a valid token works meanwhile.",
            retry_after=seconds,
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
