"""Players, their tokens' hashes, and the counters behind the rate limits."""

import math
from collections.abc import Sequence

from msgspec import Struct

from gofish.domain.players import Profile
from gofish.domain.table.state import Millis
from gofish.store import formats, keys
from gofish.store.keys import SortKey
from gofish.store.redis.calls import Call, Script, checked, command
from gofish.store.redis.client import RedisClient

_AUTHENTICATE = Script("authenticate")
_COUNT_ADDRESS = Script("count_address")
_CREATE = Script("create_player", durable=True)
_UPDATE = Script("update_player", durable=True)
_DELETE = Script("delete_player", durable=True)


class Usage(Struct, frozen=True):
    """How much of a rate limit's minute is used."""

    requests: int
    seconds_left: int


class PlayerRepository:
    def __init__(self, client: RedisClient, keep_millis: int) -> None:
        self._client = client
        self._keep_millis = keep_millis

    def authenticate(self, player_id: str, token_hash: bytes) -> tuple[Profile, Usage] | None:
        """Check a token, count the request, and keep the player for another term."""
        reply = self._client.one(_AUTHENTICATE(keys.of_player(player_id), token_hash, self._keep_millis))
        if reply is None:
            return None
        profile, requests, millis_left = reply
        return formats.unpack_profile(profile), _usage(requests, millis_left)

    def with_token_hash(self, player_id: str) -> tuple[Profile, bytes] | None:
        """Read the token's hash without counting against the rate limit."""
        profile, token_hash = self._client.one(command("HMGET", _key(player_id), "profile", "token"))
        return (formats.unpack_profile(profile), token_hash) if profile and token_hash else None

    def still_valid(self, tokens: Sequence[tuple[str, bytes]]) -> list[bool]:
        """Check many (player id, token's hash) pairs in one round trip, without counting against the rate limit."""
        ids = list({player_id for player_id, _ in tokens})
        replies = self._client.run([command("HGET", _key(player_id), "token") for player_id in ids])
        current = dict(zip(ids, map(checked, replies), strict=True))
        return [current[player_id] == token_hash for player_id, token_hash in tokens]

    def exists(self, player_id: str) -> bool:
        return bool(self._client.one(command("EXISTS", _key(player_id))))

    def now(self, player_id: str) -> Millis:
        """The time at the server that keeps this player."""
        seconds, micros = map(int, self._client.one(Call(_key(player_id), ("TIME",))))
        return seconds * 1000 + micros // 1000

    def create(self, profile: Profile, token_hash: bytes) -> None:
        self._client.one(_CREATE((_key(profile.id),), formats.pack(profile), token_hash, self._keep_millis))

    def update(self, profile: Profile, token_hash: bytes) -> bool:
        """False if that token has died meanwhile."""
        return bool(self._client.one(_UPDATE((_key(profile.id),), token_hash, "profile", formats.pack(profile))))

    def offer_token(self, player_id: str, token_hash: bytes, next_hash: bytes) -> bool:
        """Store a token that replaces this one when it is first used. False if this one has died meanwhile."""
        return bool(self._client.one(_UPDATE((_key(player_id),), token_hash, "next_token", next_hash)))

    def delete(self, player_id: str) -> list[SortKey]:
        """Returns the games that were still listed as unfinished."""
        return keys.sort_keys_in(self._client.one(_DELETE(keys.of_player(player_id))))

    def count_address(self, address: str) -> Usage:
        """Count a sign-up or a wrong token."""
        return _usage(*self._client.one(_COUNT_ADDRESS((keys.of_address(address),))))


def _key(player_id: str) -> str:
    return keys.of_player(player_id)[0]


def _usage(requests: int, millis_left: int) -> Usage:
    return Usage(requests, max(math.ceil(millis_left / 1000), 1))
