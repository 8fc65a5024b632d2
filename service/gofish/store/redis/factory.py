"""Choosing the client for an address."""

from gofish.store.redis.address import Address
from gofish.store.redis.client import RedisClient, SingleClient
from gofish.store.redis.cluster import ClusterClient
from gofish.store.redis.primary import Safety
from gofish.store.redis.sentinel import SentinelClient


def create_client(
    address: Address, wait_replicas: int | None, max_connections: int, allow_eviction: bool = False
) -> RedisClient:
    safety = Safety(wait_replicas, allow_eviction)
    if address.sentinels:
        return SentinelClient(address, address.sentinels, safety, max_connections)
    return (ClusterClient if address.cluster else SingleClient)(address, safety, max_connections)
