"""Each partition's queue of finished games whose results are not yet recorded."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gofish.domain.table.finish import Finish
from gofish.store import formats
from gofish.store.keys import PARTITIONS
from gofish.store.redis.calls import command
from gofish.store.redis.client import RedisClient
from gofish.store.streams import PartitionStreams


class QueuedFinish(NamedTuple):
    partition: int
    id: bytes
    packed: bytes

    def unpacked(self) -> Finish:
        return formats.unpack(Finish, self.packed)


class FinishRepository(PartitionStreams):
    def __init__(self, client: RedisClient) -> None:
        super().__init__(client, [partition.finishes for partition in PARTITIONS])

    def read(self, partitions: Sequence[int], most: int, after: Mapping[int, bytes]) -> dict[int, list[QueuedFinish]]:
        """The oldest finishes of each partition, past its id in `after` if it has one.

        A partition that is out of reach is left out.
        """
        return {
            number: [QueuedFinish(number, entry_id, fields[1]) for entry_id, fields in entries]
            for number, entries in self._oldest(partitions, most, after).items()
        }

    def remove(self, finishes: Iterable[QueuedFinish]) -> None:
        """A failure is logged by the client and otherwise harmless: recording a finish again changes nothing."""
        if calls := [command("XDEL", PARTITIONS[each.partition].finishes, each.id) for each in finishes]:
            self._client.run(calls)
