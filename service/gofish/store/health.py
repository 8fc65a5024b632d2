"""Whether Redis answers, and whether it is set up to keep games."""

from gofish.store.keys import PARTITIONS, Partition
from gofish.store.redis.calls import Call, checked, command
from gofish.store.redis.client import RedisClient


def check_ready(link: RedisClient) -> None:
    """Refuse unless every partition answers."""
    for reply in link.run([command("EXISTS", partition.deadlines) for partition in _reaching_every_server(link)]):
        checked(reply)


def risks(link: RedisClient) -> list[str]:
    """A sentence for each way in which a primary may lose games."""
    check_ready(link)  # In a cluster, this also finds each partition's owner.
    found: set[str] = set()
    for reply in link.run([Call(partition.deadlines, ("INFO",)) for partition in _reaching_every_server(link)]):
        info = dict(line.split(":", 1) for line in checked(reply).decode().splitlines() if ":" in line)
        if int(info.get("redis_version", "7").split(".")[0]) < 7:
            found.add(f"Redis {info['redis_version']} cannot run this service. Use Redis 7 or newer.")
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            found.add(f"Redis may evict live games ({policy}). Set maxmemory-policy to noeviction.")
        if info.get("aof_enabled") == "0":
            found.add("Redis keeps no append-only file on disk, so a crash loses games. Set appendonly to yes.")
        if info.get("cluster_enabled") == "1" and not link.address.cluster:
            found.add("This Redis is part of a cluster. Start GOFISH_REDIS_URL with redis+cluster://.")
    return sorted(found)


def _reaching_every_server(link: RedisClient) -> tuple[Partition, ...]:
    return PARTITIONS if link.address.cluster else PARTITIONS[:1]
