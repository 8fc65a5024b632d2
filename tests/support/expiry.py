"""Making a new Redis look like one that has kept games for a long time."""

from gofish.store.keys import PARTITIONS


def age_partitions(store):
    """From now on a game that is missing is known to have expired, and not to be on a shard that was emptied."""
    for partition in PARTITIONS:
        store.set(partition.since, 0)
