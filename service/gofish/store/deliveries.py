"""The webhook's queue: the notices of the feed that the receiver has yet to accept, each with a time when it is due."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from gofish.domain.table.state import Millis
from gofish.store import keys
from gofish.store.feed import StoredNotice
from gofish.store.redis.calls import Argument, Script, command
from gofish.store.redis.client import RedisClient

_LEASE = Script("lease_deliveries")


class Lease(NamedTuple):
    """A notice that this worker alone may deliver, for a few seconds."""

    id: bytes  # the id of the notice's entry in the feed
    failures: int
    notice: StoredNotice


class Settlement(NamedTuple):
    """How a delivery ended. `failures` counts all of the notice's so far, and 0 means that it was delivered."""

    id: bytes
    failures: int = 0
    retry_in: Millis = 0


class Leases(NamedTuple):
    leased: list[Lease]
    dropped: list[StoredNotice | None]  # given up as too old; `None` if the feed no longer has the notice
    next_due_in: Millis | None


class DeliveryRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def settle_and_lease(self, ended: Sequence[Settlement], most: int, lease: Millis, max_age: Millis) -> Leases:
        names = (keys.WEBHOOK_QUEUE, keys.WEBHOOK_FAILURES, keys.FEED)
        words = cast(list[Argument], [word for settlement in ended for word in settlement])
        leased, dropped, delay = self._client.one(_LEASE(names, most, lease, max_age, *words))
        return Leases(
            [Lease(entry[0], failures, StoredNotice.from_entry(entry)) for entry, failures in leased],
            [StoredNotice.from_entry(entry) if entry else None for entry in dropped],
            delay,
        )

    def backlog(self) -> int:
        return int(self._client.one(command("ZCARD", keys.WEBHOOK_QUEUE)))
