"""Whether games can be played on this Redis, whether it is set up to keep them, and how full it is."""

from typing import NamedTuple

from gofish.store.redis.calls import Call, Script, checked, command, parse_info
from gofish.store.redis.client import PROBE_KEY, CommandRefusedError, RedisClient

_READY = Script("ready", durable=False)


class Memory(NamedTuple):
    used_bytes: int
    limit_bytes: int  # 0 if there is none


def check_ready(client: RedisClient) -> None:
    """Raise a `ServiceError` unless games can be played on every primary. A full Redis passes: it serves reads."""
    client.run_on_every_primary(_READY)
    client.check_safe()


def risks(client: RedisClient) -> list[str]:
    """A sentence for each way in which a primary may lose games, or cannot serve them."""
    keys = client.probe_keys
    # INFO has no key, so a cluster would not redirect it to a key's owner. Find the owners first, with EXISTS.
    if client.address.cluster:
        for reply in client.run([command("EXISTS", key, durable=False) for key in keys]):
            checked(reply)
    found: set[str] = set()
    for reply in client.run([Call(key, ("INFO",), optional=True) for key in keys]):
        if isinstance(reply, CommandRefusedError):
            return [
                f"Redis refuses INFO ({reply.reason}), so its set-up and its replicas are unknown. See that appendonly "
                "is yes and maxmemory-policy is noeviction, and set GOFISH_WAIT_REPLICAS to the number of its replicas."
            ]
        info = parse_info(checked(reply))
        if int(info.get("redis_version", "7").split(".")[0]) < 7:
            found.add(f"Redis {info['redis_version']} cannot run this service. Use Redis 7 or newer.")
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            found.add(f"Redis may evict live games ({policy}). Set maxmemory-policy to noeviction.")
        if info.get("aof_enabled") == "0":
            found.add("Redis keeps no append-only file on disk, so a crash loses games. Set appendonly to yes.")
        if info.get("cluster_enabled") == "1" and not client.address.cluster:
            found.add("This Redis is part of a cluster. Start GOFISH_REDIS_URL with redis+cluster://.")
        if "sentinel_masters" in info:
            found.add("This is a sentinel. Set GOFISH_REDIS_URL to redis+sentinel://HOST:PORT,HOST:PORT/NAME.")
        if info.get("role") == "slave" and not (client.address.cluster or client.address.sentinels):
            found.add("This Redis is a replica. Point GOFISH_REDIS_URL at its primary.")
    return sorted(found)


def memory(client: RedisClient) -> Memory | None:
    """Redis's use of memory. `None` for a cluster, where each node has its own, or if Redis does not say."""
    if client.address.cluster:
        return None
    (reply,) = client.run([Call(PROBE_KEY, ("INFO", "memory"), optional=True)])
    info = parse_info(reply) if isinstance(reply, bytes) else {}
    return Memory(int(info["used_memory"]), int(info.get("maxmemory", 0))) if "used_memory" in info else None
