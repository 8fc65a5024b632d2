"""Small values that are changed by compare-and-set, on which racing callers agree."""

from gofish.domain.table.state import Millis
from gofish.store.redis.calls import Script
from gofish.store.redis.client import RedisClient

_SWAP = Script("swap")


class Pointer:
    """One such value in Redis. The empty string stands for no value."""

    def __init__(self, client: RedisClient, key: str, keep: Millis = 0) -> None:
        self._client = client
        self._key = key
        self._keep = keep

    def swap(self, expected: str, new: str) -> str:
        """Store `new` if the value is `expected`. Either way, return what the value is afterwards."""
        reply: bytes = self._client.one(_SWAP((self._key,), expected, new, self._keep, is_change=bool(new)))
        return reply.decode()

    def get_or_set(self, new: str) -> str:
        return self.swap("", new)

    def get(self) -> str:
        return self.swap("", "")
