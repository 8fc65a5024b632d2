"""When each game next needs attention. A commit writes its game's deadline; this reads them."""

from gofish.store import keys
from gofish.store.keys import SortKey
from gofish.store.redis.calls import Script
from gofish.store.redis.client import RedisClient

_CLAIM = Script("claim")


class DeadlineRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def claim(self, most: int, lease_millis: int) -> list[SortKey]:
        """Lease up to `most` overdue games from each partition."""
        replies = self._client.run([_CLAIM((each.deadlines,), most, lease_millis) for each in keys.PARTITIONS])
        return [key for reply in replies if isinstance(reply, list) for key in keys.sort_keys_in(reply)]
