"""Streams that commits append to. Each partition has its own, so that a commit stays within one cluster slot."""

from collections.abc import Mapping, Sequence

from gofish.domain.table.state import Millis
from gofish.errors import ServiceError
from gofish.store.redis.calls import Script, command
from gofish.store.redis.client import RedisClient

_OLDEST = Script("oldest_entries", durable=False)

RawEntry = tuple[bytes, list[bytes]]  # an id, then field names and values in turn


def values_in(entry: RawEntry, *names: bytes) -> list[bytes]:
    """The values of these fields. One that a damaged entry lacks is empty."""
    fields = dict(zip(entry[1][::2], entry[1][1::2], strict=True))
    return [fields.get(name, b"") for name in names]


class PartitionStreams:
    def __init__(self, client: RedisClient, names: Sequence[str]) -> None:
        """`names` has the stream's key for each partition."""
        self._client = client
        self._names = names

    def ages(self, *, partial: bool = True) -> dict[int, Millis]:
        """The age of the oldest entry, for each partition whose stream is not empty.

        A partition that is out of reach is left out if `partial` is true, and raises otherwise.
        """
        return self._client.survey(_OLDEST, self._names, skip={"unavailable", "unreadable"} if partial else set())

    def _oldest(
        self, partitions: Sequence[int], most: int, after: Mapping[int, bytes] | None = None
    ) -> dict[int, list[RawEntry]]:
        """The oldest entries of each partition, or those `after` its id. One that is out of reach is left out."""
        starts = {number: b"(" + entry_id for number, entry_id in (after or {}).items()}
        calls = [command("XRANGE", self._names[n], starts.get(n, "-"), "+", "COUNT", most) for n in partitions]
        return {
            number: reply
            for number, reply in zip(partitions, self._client.run(calls), strict=True)
            if not isinstance(reply, ServiceError)
        }
