"""`Idempotency-Key`: what is remembered of a call, so that repeating it does nothing."""

from hashlib import blake2b

from msgspec import Struct, msgpack

from gofish.errors import ServiceError
from gofish.store.formats import Receipt

_encode = msgpack.Encoder().encode


class IdempotentRequest(Struct, frozen=True):
    """A call that came with a key."""

    name: bytes  # of its receipt
    fingerprint: bytes

    def check_against(self, receipt: Receipt) -> None:
        if receipt.fingerprint != self.fingerprint:
            raise ServiceError(
                "idempotency_key_reused",
                "You used this Idempotency-Key for a different request. Give each new request a new key.",
            )


def attempt_of(key: str | None, player_id: str, scope: str, request: object) -> IdempotentRequest | None:
    """`request` is what was meant, not how it was spelt, so a repeat may be written another way."""
    if key is None:
        return None
    name = blake2b(f"{player_id}:{scope}:{key}".encode(), digest_size=12).digest()
    return IdempotentRequest(name, blake2b(_encode(request), digest_size=8).digest())
