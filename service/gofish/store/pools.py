"""Quick match: which table is being filled for each set of choices, and where each keyed call was sent."""

import threading
from hashlib import sha256

from msgspec import msgpack

from gofish.domain.table.state import HOUR, Millis, Setup
from gofish.store import keys
from gofish.store.pointers import Pointer
from gofish.store.redis.client import RedisClient

_LOCKS = 16


class PoolRepository:
    def __init__(self, client: RedisClient, game_ttl_millis: Millis) -> None:
        self._client = client
        self._game_ttl_millis = game_ttl_millis
        self._locks = [threading.RLock() for _ in range(_LOCKS)]

    def pool(self, setup: Setup) -> Pointer:
        """Holds the id of the table to fill. It expires before that table can, or the id would be used again."""
        return Pointer(self._client, keys.of_pool(_digest(setup)), keep=min(self._game_ttl_millis, 12 * HOUR))

    def pin(self, player_id: str, receipt_name: bytes) -> Pointer:
        """Holds the id of the only table at which this call can take effect."""
        return Pointer(self._client, keys.of_pin(player_id, receipt_name.hex()), keep=self._game_ttl_millis)

    def lock(self, setup: Setup) -> threading.RLock:
        """This worker's own. It is not needed for safety: callers who queue lose fewer races."""
        return self._locks[int(_digest(setup), 16) % _LOCKS]


def _digest(setup: Setup) -> str:
    return sha256(msgpack.encode((setup.max_seats, setup.rules, setup.turn_seconds))).hexdigest()[:24]
