"""When each game next needs attention, and since when the service has been up.

The deadlines are only read and leased here. commit.lua writes a game's deadline together with the game.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from gofish.domain.table.state import Millis
from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.keys import PARTITIONS, SortKey
from gofish.store.redis.calls import Call, Script, command
from gofish.store.redis.client import RedisClient

_LEASE = Script("lease", durable=False)
_EARLIEST = Script("earliest", durable=False)
_HEARTBEAT = Script("heartbeat")
_ACCEPTS_CHANGES = Script("accepts_changes")

Delays = dict[int, Millis]  # the time until each partition's next deadline, by the partition's number


class Uptime(Struct, frozen=True):
    """By Redis's clock: the service has been up since `since`, and counts as up until `until`."""

    since: Millis
    now: Millis
    until: Millis


class DeadlineRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def earliest(self) -> Delays:
        return self._client.survey(_EARLIEST, [each.deadlines for each in PARTITIONS], skip={"unreadable"})

    def lease(self, partitions: Sequence[int], most: int, lease: Millis) -> tuple[list[SortKey], Delays]:
        """Lease up to `most` overdue games from each of these partitions."""
        replies = self._run([_LEASE((PARTITIONS[number].deadlines,), most, lease) for number in partitions])
        leased = [key for reply in replies if reply for key in keys.sort_keys_in(reply[0])]
        pairs = zip(partitions, replies, strict=True)
        return leased, {number: reply[1] for number, reply in pairs if reply and reply[1] is not None}

    def due_by(self, time: Millis) -> list[SortKey]:
        replies = self._run(command("ZRANGE", each.deadlines, "-inf", time, "BYSCORE") for each in PARTITIONS)
        return [key for reply in replies for key in keys.sort_keys_in(reply or [])]

    def check_serving(self) -> None:
        """Raise unless every primary takes changes. While one does not, some players cannot move, or even sign in."""
        self._client.run_on_every_primary(_ACCEPTS_CHANGES)

    def heartbeat(self, next_within: Millis, *, after_outage: bool = False) -> Uptime:
        """Record that the service is up, and that a worker will say so again within `next_within`.

        The primaries are checked first, because a heartbeat that replicas fail to confirm is stored all the same.
        """
        self.check_serving()
        now, since = self._client.one(_HEARTBEAT((keys.UPTIME,), next_within, int(after_outage)))
        return Uptime(since, now, now + next_within)

    def _run(self, calls: Iterable[Call]) -> list[Any]:
        """Run one call for each partition. A damaged partition gives `None`, so that the others' clocks go on."""
        replies = self._client.run(list(calls))
        for reply in replies:
            if isinstance(reply, ServiceError) and reply.code != "unreadable":
                raise reply
        return [None if isinstance(reply, ServiceError) else reply for reply in replies]
