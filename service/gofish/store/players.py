"""Players, their tokens' hashes, and the counters behind the rate limits.

A player is one Redis hash. Each token has a few fields in it, named like `token:ID` and `expires:ID`. The fields of the
token from signing up have no `:ID`.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from gofish.domain.players import Profile, Token
from gofish.domain.table.state import Millis
from gofish.store import formats, keys
from gofish.store.pointers import Pointer
from gofish.store.redis.calls import Argument, Call, Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable

Validity = Literal["valid", "dead", "suspended"]

_AUTHENTICATE = Script("authenticate")
_COUNT_ADDRESS = Script("count_address", durable=False)
_COUNT_GUEST = Script("count_guest", durable=False)
_CREATE = Script("create_player")
_CREATE_MANAGED = Script("create_managed_player")
_EDIT = Script("edit_player", repeatable=False)
_OFFER_TOKEN = Script("offer_token")
_DELETE = Script("delete_player")
_TOKEN_FIELDS = ("token", "next_token", "expires", "about")


class Credential(Struct, frozen=True):
    """What a caller has shown in order to act as a player."""

    player_id: str
    token_hash: bytes = b""  # empty for the admin
    token_id: str = ""  # empty for the sign-up token
    expires_at: Millis | None = None


class Usage(Struct, frozen=True):
    """How much of a rate limit's minute is used."""

    requests: int
    seconds_left: int


class Account(Struct, frozen=True):
    """A player with their tokens, oldest first, at one instant by Redis's clock."""

    profile: Profile
    tokens: list[Token]
    now: Millis
    edits: bytes


class _NumberedToken(Struct, frozen=True, array_like=True):
    number: int  # tells which of two tokens from one millisecond is the older
    token: Token


class PlayerRepository:
    def __init__(self, client: RedisClient, keep_millis: int) -> None:
        self._client = client
        self._keep_millis = keep_millis

    def authenticate(self, shown: Credential) -> tuple[Profile, Usage, Millis | None] | None:
        """Check a token, count the request, and put off the player's expiry. Also returns when the token expires."""
        arguments = (shown.token_hash, _suffix(shown.token_id), self._keep_millis)
        call = _AUTHENTICATE(_expiring(shown.player_id), *arguments, is_confirmed=_only_counted)
        if (reply := self._client.one(call)) is None:
            return None
        profile, requests, millis_left, expires_at, _ = reply
        return formats.unpack(Profile, profile), _usage(requests, millis_left), expires_at

    def with_token_hash(self, player_id: str, token_id: str) -> tuple[Profile, bytes] | None:
        """Read the token's hash without counting against the rate limit."""
        profile, token_hash = self._client.one(
            command("HMGET", _key(player_id), "profile", f"token{_suffix(token_id)}")
        )
        return (formats.unpack(Profile, profile), token_hash) if profile and token_hash else None

    def validities(self, credentials: Iterable[Credential], now: Millis) -> dict[Credential, Validity]:
        """Check many in one round trip, without counting against the rate limit."""
        distinct = list(set(credentials))
        calls = [
            command(
                "HMGET",
                _key(each.player_id),
                f"token{_suffix(each.token_id)}" if each.token_hash else "profile",
                "suspended",
                durable=False,
            )
            for each in distinct
        ]
        replies = self._client.run(calls) if calls else []
        return {each: _validity(each, now, *checked(reply)) for each, reply in zip(distinct, replies, strict=True)}

    def get(self, player_id: str) -> Profile | None:
        profile = self._client.one(command("HGET", _key(player_id), "profile"))
        return None if profile is None else formats.unpack(Profile, profile)

    def get_many(self, player_ids: Iterable[str]) -> dict[str, Profile | None]:
        """Each player's profile, or `None` if they are gone. A damaged one is left out, so that the others load."""
        distinct = list(set(player_ids))
        calls = [command("HGET", _key(player_id), "profile") for player_id in distinct]
        profiles: dict[str, Profile | None] = {}
        for player_id, reply in zip(distinct, self._client.run(calls) if calls else (), strict=True):
            with unless_unreadable():
                profiles[player_id] = None if checked(reply) is None else formats.unpack(Profile, reply)
        return profiles

    def account(self, player_id: str) -> Account | None:
        reply = self._client.one(command("HGETALL", _key(player_id)))
        fields = dict(zip(reply[::2], reply[1::2], strict=True))
        if not fields:
            return None
        profile = formats.unpack(Profile, fields.get(b"profile", b""))
        issued = [_token_in(name, value, profile) for name, value in fields.items() if name.startswith(b"about:")]
        extra = [each.token for each in sorted(issued, key=lambda each: each.number)]
        tokens = ([profile.sign_up_token] if b"token" in fields else []) + extra
        return Account(profile, tokens, self.now(player_id), fields.get(b"edits", b"0"))

    def now(self, player_id: str) -> Millis:
        """The time at the server that keeps this player."""
        seconds, micros = map(int, self._client.one(Call(_key(player_id), ("TIME",))))
        return seconds * 1000 + micros // 1000

    def create(self, profile: Profile, token_hash: bytes) -> None:
        self._client.one(_CREATE((_key(profile.id),), formats.pack(profile), token_hash, self._keep_millis))

    def create_managed(self, profile: Profile) -> Profile | None:
        """Returns whichever profile was stored first under this id, or `None` if it has been deleted."""
        call = _CREATE_MANAGED((_key(profile.id), keys.of_deleted(profile.id)), formats.pack(profile))
        return None if (stored := self._client.one(call)) is None else formats.unpack(Profile, stored)

    def external_id(self, external_id: str) -> Pointer:
        """The pointer from this external id to its player's id."""
        return Pointer(self._client, keys.of_external_id(external_id))

    def admin_secret(self) -> Pointer:
        return Pointer(self._client, keys.ADMIN_SECRET)

    def edit(
        self,
        loaded: Account,
        *,
        profile: Profile | None = None,
        add: tuple[Token, bytes] | None = None,
        revoke: Sequence[Token] = (),
    ) -> bool:
        """Change the profile, add a token with its hash, or revoke some. False if somebody else edited first."""
        fields: dict[str, Argument] = {}
        if profile:
            fields |= {"profile": formats.pack(profile), "suspended": "1" if profile.suspended else ""}
        for token in revoke:
            suffix = "" if token == loaded.profile.sign_up_token else _suffix(token.id)
            fields |= {name + suffix: "" for name in _TOKEN_FIELDS}
        if add:
            (token, token_hash), suffix = add, _suffix(add[0].id)
            about = formats.pack(_NumberedToken(int(loaded.edits), token))
            fields |= {
                f"token{suffix}": token_hash,
                f"expires{suffix}": token.expires_at or "",
                f"about{suffix}": about,
            }
        pairs = (word for pair in fields.items() for word in pair)
        is_managed = int(bool(profile and profile.is_managed))
        call = _EDIT(_expiring(loaded.profile.id), loaded.edits, is_managed, *pairs, is_change=bool(profile or add))
        return bool(self._client.one(call))

    def offer_token(self, old: Credential, next_hash: bytes) -> bool:
        """Store a token that replaces `old` when it is first used. False if `old` has been revoked meanwhile."""
        call = _OFFER_TOKEN((_key(old.player_id),), old.token_hash, _suffix(old.token_id), next_hash)
        return bool(self._client.one(call))

    def delete(self, player_id: str) -> Millis:
        """Delete the player, but keep their lists of games for the erasure, which ends with `forget`.

        Returns how long ago the player was first deleted.
        """
        return int(self._client.one(_DELETE((*keys.of_player(player_id), keys.of_deleted(player_id)))))

    def forget(self, player_id: str) -> None:
        names = (
            *keys.of_player(player_id),
            keys.of_invitations(player_id),
            keys.of_pins(player_id),
            keys.of_tournament_list(player_id),
            keys.of_deleted(player_id),
        )
        self._client.one(command("UNLINK", *names))
        self._client.one(command("UNLINK", *keys.of_organizer(player_id)))

    def count_address(self, address: str) -> Usage:
        """Count a sign-up or a wrong token against this address's rate limit."""
        return _usage(*self._client.one(_COUNT_ADDRESS((keys.of_address(address),), 1)))

    def count_guest(self, address: str) -> Usage:
        return _usage(*self._client.one(_COUNT_GUEST((keys.of_guest(address),))))

    def count_sign_up_key(self, address: str, *, is_wrong: bool) -> Usage:
        """How many wrong sign-up keys this address has sent in its minute, this one included."""
        return _usage(*self._client.one(_COUNT_ADDRESS((keys.of_wrong_sign_up_keys(address),), int(is_wrong))))


def _token_in(field: bytes, stored: bytes, owner: Profile) -> _NumberedToken:
    """A token whose description is damaged is still listed by its id, so that it can be revoked."""
    with unless_unreadable():
        return formats.unpack(_NumberedToken, stored)
    return _NumberedToken(0, Token(field.removeprefix(b"about:").decode(), None, owner.created_at, None))


def _only_counted(reply: list[Any] | None) -> bool:
    """Whether authenticate.lua only counted a request, which is not worth a wait for replicas.

    A refusal is: a primary that has been replaced knows no newer token, and its 401 would make a client discard one.
    """
    return reply is not None and not reply[4]


def _key(player_id: str) -> str:
    return keys.of_player(player_id)[0]


def _expiring(player_id: str) -> tuple[str, ...]:
    """The player's own key, then all those that expire with it."""
    return (*keys.of_player(player_id), *keys.of_results(player_id), keys.of_tournament_list(player_id))


def _suffix(token_id: str) -> str:
    return token_id and f":{token_id}"


def _validity(shown: Credential, now: Millis, stored: bytes | None, suspended: bytes | None) -> Validity:
    is_right = stored == shown.token_hash if shown.token_hash else stored is not None
    if not is_right or (shown.expires_at is not None and shown.expires_at <= now):
        return "dead"
    return "suspended" if suspended else "valid"


def _usage(requests: int, millis_left: int) -> Usage:
    return Usage(requests, max(math.ceil(millis_left / 1000), 1))
