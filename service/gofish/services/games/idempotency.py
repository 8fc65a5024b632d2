"""`Idempotency-Key`: what is remembered of a call, so that repeating it does nothing."""

from hashlib import blake2b

from msgspec import Struct, msgpack

from gofish.domain.defaults import without_defaults
from gofish.errors import ServiceError
from gofish.store.formats import Receipt
from gofish.store.games import GameRepository, StoredGame

_encode = msgpack.Encoder(order="sorted").encode


class IdempotentRequest(Struct, frozen=True):
    """A call that came with a key. Receipts store both hashes, so the way to compute them must never change."""

    caller_id: str
    name: bytes  # a hash of the key, under which the receipt is stored
    fingerprint: bytes  # a hash of what was asked for


def idempotent_request(key: str | None, caller_id: str, scope: str, meaning: object) -> IdempotentRequest | None:
    """`meaning` is the request after parsing, so a repeat is recognised even if it is spelt another way."""
    if key is None:
        return None
    name = blake2b(f"{caller_id}:{scope}:{key}".encode(), digest_size=12).digest()
    return IdempotentRequest(caller_id, name, blake2b(_encode(_explicit(meaning)), digest_size=8).digest())


def _explicit(value: object) -> object:
    """Only what the caller chose. So a field that a later release adds, with a default, changes no fingerprint."""
    if not isinstance(value, Struct):
        return value
    return value.__struct_config__.tag, {name: _explicit(each) for name, each in without_defaults(value).items()}


def load_with_receipt(
    games: GameRepository, game_id: str, request: IdempotentRequest | None, after: int | None = None
) -> StoredGame:
    """Load a game. It comes with a `receipt` if this very request has taken effect before."""
    stored = games.load(game_id, after, request.name if request else b"")
    check_same_request(request, stored.receipt)
    return stored


def check_same_request(request: IdempotentRequest | None, receipt: Receipt | None) -> None:
    if request and receipt and receipt.fingerprint not in (request.fingerprint, None):
        raise ServiceError(
            "idempotency_key_reused",
            "You used this Idempotency-Key for a different request. Give each new request a new key.",
        )
