"""Quick match's pointers: the table that is being filled for each set of choices, and each keyed call's table."""

import threading
from hashlib import sha256

from msgspec import msgpack

from gofish.domain.presenters.record_format import RecordRules
from gofish.domain.table.state import HOUR, Millis, Setup
from gofish.store import keys
from gofish.store.pointers import Pointer
from gofish.store.redis.calls import Script, command
from gofish.store.redis.client import RedisClient

MAX_PINS = 1000  # of one player

_PIN = Script("pin")
_LOCKS = 16


class PoolRepository:
    def __init__(self, client: RedisClient, game_ttl_millis: Millis) -> None:
        self._client = client
        self._game_ttl_millis = game_ttl_millis
        self._locks = [threading.RLock() for _ in range(_LOCKS)]

    def pool(self, setup: Setup) -> Pointer:
        """Points to the table that callers with these choices are sent to.

        The pointer must expire before that table can. Otherwise a caller would create a new game under the old id.
        """
        return Pointer(self._client, keys.of_pool(_digest(setup)), keep=min(self._game_ttl_millis, 12 * HOUR))

    def pinned(self, player_id: str, receipt_name: bytes) -> str:
        """The one table at which this keyed call may seat the player, so that a repeat seats them once."""
        game_id: bytes | None = self._client.one(command("GET", keys.of_pin(player_id, receipt_name.hex())))
        return (game_id or b"").decode()

    def move_pin(self, player_id: str, receipt_name: bytes, expected: str, game_id: str) -> bool:
        """Pin the call to this table, and forget the player's oldest pins. False if another call moved it first."""
        pin = keys.of_pin(player_id, receipt_name.hex())
        call = _PIN((pin, keys.of_pins(player_id)), expected, game_id, self._game_ttl_millis, MAX_PINS)
        is_moved, forgotten = self._client.one(call)
        if forgotten:
            self._client.one(command("UNLINK", *map(bytes.decode, forgotten)))
        return bool(is_moved)

    def forget_pins(self, player_id: str) -> None:
        index = keys.of_pins(player_id)
        self._client.one(command("UNLINK", index, *self._client.one(command("ZRANGE", index, 0, -1))))

    def lock(self, setup: Setup) -> threading.RLock:
        """A lock on the pool, within this worker only.

        Safety does not depend on it. It makes this worker's callers take turns, so that they lose fewer races.
        """
        return self._locks[int(_digest(setup), 16) % _LOCKS]


def _digest(setup: Setup) -> str:
    """The rules are in their frozen form, so that a table which waits during an upgrade is still found after it."""
    return sha256(msgpack.encode((setup.max_seats, RecordRules.of(setup.rules), setup.turn_seconds))).hexdigest()[:24]
