"""Each partition's outbox: the notices that commits have stored there, until the relay has copied them to the feed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gofish.store.keys import PARTITIONS
from gofish.store.redis.calls import command
from gofish.store.redis.client import RedisClient
from gofish.store.streams import PartitionStreams, RawEntry, values_in


class OutboxEntry(NamedTuple):
    """The notices of one change, still packed: the relay carries them without reading them."""

    partition: int
    id: bytes
    types: bytes
    to_send: bytes
    summary: bytes


class OutboxRepository(PartitionStreams):
    def __init__(self, client: RedisClient) -> None:
        super().__init__(client, [partition.outbox for partition in PARTITIONS])

    def read(self, partitions: Sequence[int], most: int) -> dict[int, list[OutboxEntry]]:
        """The oldest entries of each partition. A partition that is out of reach is left out."""
        return {
            number: [_parse(number, entry) for entry in entries]
            for number, entries in self._oldest(partitions, most).items()
        }

    def remove(self, entries: Iterable[OutboxEntry]) -> None:
        """Remove entries that have been copied to the feed.

        A failure is only logged. The relay will then read the entries again, and the feed ignores those that it has.
        """
        newest = {entry.partition: entry.id for entry in entries}
        self._client.run(
            [command("XTRIM", PARTITIONS[n].outbox, "MINID", _next_id(last)) for n, last in newest.items()]
        )


def _parse(partition: int, entry: RawEntry) -> OutboxEntry:
    """A damaged entry is carried like any other, so that it holds up none. The feed's readers pass over it."""
    types, to_send, summary = values_in(entry, b"types", b"to_send", b"summary")
    return OutboxEntry(partition, entry[0], types or b"unknown", to_send, summary)


def _next_id(entry_id: bytes) -> bytes:
    millis, _, number = entry_id.partition(b"-")
    return b"%s-%d" % (millis, int(number) + 1)
