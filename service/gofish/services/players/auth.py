"""Who is calling, and whether they have called too often."""

import hmac
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from msgspec.structs import replace

from gofish.domain.ids import read_id
from gofish.domain.players import Profile
from gofish.errors import ServiceError
from gofish.services.players import credentials
from gofish.services.principal import WRONG_TOKEN, Guest, Principal, no_such_player, suspended, token_needed
from gofish.store.players import Credential, PlayerRepository

_WRONG_TICKET = "That ticket does not open this stream. Get one from POST /v1/games/{id}/ticket."
_WRONG_ADMIN_KEY = "That is not an admin key of this service. Send one that its GOFISH_ADMIN_KEY lists."
_WRONG_SIGN_UP_KEY = "This service needs its sign-up key as the bearer token. Ask whoever runs it."
_PRIVATE_METRICS = (
    "Read the metrics from the service's own network, through no proxy, "
    "or send its GOFISH_METRICS_KEY as the bearer token."
)


class Authenticator:
    """A limit of 0 means none. Finding a player counts the request against their limit, which `admit` then checks."""

    def __init__(
        self,
        players: PlayerRepository,
        *,
        admin_keys: Sequence[str],
        sign_up_key: str | None,
        metrics_key: str | None,
        admits_guests: bool,
        player_limit: int,
        address_limit: int,
    ) -> None:
        self._players = players
        self._admin_key_hashes = [credentials.hash_of(key) for key in admin_keys]
        self._sign_up_key = sign_up_key
        self._metrics_key = metrics_key
        self.admits_guests = admits_guests
        self._player_limit = player_limit
        self._address_limit = address_limit

    @property
    def needs_sign_up_key(self) -> bool:
        return self._sign_up_key is not None

    def by_token(self, token: str, address: str, *, meant_as_key: bool = False) -> Principal:
        """A wrong admin key is also passed here, and counts against its address as a wrong token does."""
        shown = credentials.read_token(token)
        if not shown or not (principal := self._find(shown)):
            raise self._wrong_credentials(address, _WRONG_ADMIN_KEY if meant_as_key else WRONG_TOKEN)
        return principal

    def by_ticket(self, ticket: str, game_id: str, address: str) -> Principal:
        if (ids := credentials.ids_in_ticket(ticket)) and (found := self._players.with_token_hash(*ids)):
            profile, token_hash = found
            token = Credential(profile.id, token_hash, ids[1])
            is_right = hmac.compare_digest(ticket, credentials.ticket_for(profile, token, game_id))
            if is_right and (principal := self._find(token)):
                return principal
        raise self._wrong_credentials(address, _WRONG_TICKET)

    def as_guest(self, address: str) -> Principal:
        if not self.admits_guests:
            raise token_needed()
        bucket = _rate_limit_bucket(address)
        return Principal(Guest(bucket), usage=self._players.count_guest(bucket) if self._player_limit else None)

    def is_admin_key(self, token: str) -> bool:
        """Compares hashes, and with every key, so that the time taken tells neither a key's length nor its place."""
        is_right = False
        for key_hash in self._admin_key_hashes:
            is_right |= hmac.compare_digest(credentials.hash_of(token), key_hash)
        return is_right

    def acting_as(self, typed_id: str) -> Principal:
        """The player whom the admin wants to act as. The caller must have shown the admin key."""
        player_id = read_id(typed_id)
        if not player_id or not (principal := self._find(Credential(player_id))):
            raise no_such_player(player_id)
        return principal

    def admit(self, principal: Principal, *, even_if_suspended: bool = False) -> None:
        """Refuse a player or a guest who is over their rate limit, or a player who is suspended."""
        if (usage := principal.usage) and 0 < self._player_limit < usage.requests:
            raise ServiceError(
                "rate_limited",
                f"You have made your {self._player_limit} requests for this minute. "
                f"Try again in {usage.seconds_left} s, and use ?wait= or the stream in place of polling.",
                retry_after=usage.seconds_left,
            )
        if isinstance(principal.who, Profile) and principal.who.suspended and not even_if_suspended:
            raise suspended(principal.id)

    def admit_sign_up(self, token: str | None, address: str) -> None:
        if self._sign_up_key is None:
            self._count_against(address)
            return
        is_right = _is_key(token, self._sign_up_key)
        self._limit_sign_up_keys(address, is_wrong=token is not None and not is_right)
        if not is_right:
            raise ServiceError("unauthenticated", _WRONG_SIGN_UP_KEY)

    def admit_to_metrics(self, token: str | None, address: str, *, is_proxied: bool) -> None:
        """A proxy calls from a private address on anybody's behalf, so a proxied request always needs the key."""
        parsed = _parse_address(address)  # `None` on a Unix socket
        is_from_outside = is_proxied or (parsed is not None and parsed.is_global)
        if is_from_outside and not _is_key(token, self._metrics_key):
            raise ServiceError("unauthenticated", _PRIVATE_METRICS)

    def _find(self, shown: Credential) -> Principal | None:
        if not (found := self._players.authenticate(shown)):
            return None
        profile, usage, expires_at = found
        credential = replace(shown, expires_at=expires_at) if expires_at else shown
        return Principal(profile, credential, usage, is_admin=not shown.token_hash)

    def _wrong_credentials(self, address: str, detail: str) -> ServiceError:
        self._count_against(address)
        return ServiceError("unauthenticated", detail)

    def _count_against(self, address: str) -> None:
        limit = self._address_limit
        if limit and (usage := self._players.count_address(_rate_limit_bucket(address))).requests > limit:
            raise ServiceError(
                "rate_limited",
                f"Too many sign-ups or wrong tokens from your address. Try again in {usage.seconds_left} s; "
                "a valid token works meanwhile.",
                retry_after=usage.seconds_left,
            )

    def _limit_sign_up_keys(self, address: str, *, is_wrong: bool) -> None:
        """At the limit the right key is refused too. Otherwise a guesser could go on, and tell it by its answer.

        Wrong tokens are counted apart, so that one client with a stale token cannot stop its neighbours signing up.
        """
        if not self._address_limit:
            return
        usage = self._players.count_sign_up_key(_rate_limit_bucket(address), is_wrong=is_wrong)
        earlier_wrong_keys = usage.requests - 1 if is_wrong else usage.requests
        if earlier_wrong_keys >= self._address_limit:
            raise ServiceError(
                "rate_limited",
                f"Too many wrong sign-up keys from your address. Try again in {usage.seconds_left} s.",
                retry_after=usage.seconds_left,
            )


def _is_key(token: str | None, key: str | None) -> bool:
    return token is not None and key is not None and hmac.compare_digest(token.encode(), key.encode())


def _parse_address(address: str) -> IPv4Address | IPv6Address | None:
    """A listener on `::` sees an IPv4 caller as `::ffff:1.2.3.4`, which is read here as the IPv4 address."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return None
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed


def _rate_limit_bucket(address: str) -> str:
    """One IPv6 customer has a whole /64, so that counts as one address."""
    parsed = _parse_address(address)
    if isinstance(parsed, IPv6Address):
        return str(IPv6Network((int(parsed), 64), strict=False))
    return str(parsed or "unknown")
