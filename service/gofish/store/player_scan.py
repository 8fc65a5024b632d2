"""Going through every player with SCAN, a primary at a time. No index is kept, so none can miss a player."""

from typing import NamedTuple

from gofish.store import keys
from gofish.store.redis.calls import Call, command
from gofish.store.redis.client import RedisClient

KEYS_A_STEP = 1000


class ScanPosition(NamedTuple):
    primary: int = 0  # the number in the name of a probe key that this primary owns
    cursor: int = 0  # SCAN's own


class PlayerScan:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def step(self, at: ScanPosition) -> tuple[list[str], ScanPosition | None]:
        """The ids of some players, and where to go on. That is `None` once every primary has been gone through."""
        ahead = sorted((number, key) for key in self._client.probe_keys if (number := _number_in(key)) >= at.primary)
        if not ahead:
            return [], None
        (primary, probe), *later = ahead
        if self._client.address.cluster:  # SCAN has no key, so it is not redirected. This finds the key's owner first.
            self._client.one(command("EXISTS", probe, durable=False))
        words = ("SCAN", at.cursor if primary == at.primary else 0, "MATCH", keys.PLAYER_PATTERN, "COUNT", KEYS_A_STEP)
        cursor, names = self._client.one(Call(probe, words))
        following = ScanPosition(primary, int(cursor)) if int(cursor) else ScanPosition(later[0][0]) if later else None
        return [keys.player_id_in(name) for name in names], following


def _number_in(probe_key: str) -> int:
    ending = probe_key.rpartition(":")[2]
    return int(ending) if ending.isdigit() else 0
