"""Prometheus metrics. Under gunicorn each worker writes its own to a shared directory, and any can sum them."""

import logging
import os
from collections.abc import Callable, Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from gofish.store import health
from gofish.store.redis.client import RedisClient

log = logging.getLogger(__name__)

_REGISTRY = CollectorRegistry()

_REQUESTS = Histogram(
    "gofish_request_seconds",
    "Time until the answer began. Its _count is the number of requests.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 5, 65),
    registry=_REGISTRY,
)
GAMES = Counter("gofish_games", "Games that have reached a status.", ["status"], registry=_REGISTRY)
MOVES = Counter("gofish_moves", "Moves stored, by people, bots and clocks.", registry=_REGISTRY)
LOST_RACES = Counter("gofish_lost_races", "Commits that found the game changed.", registry=_REGISTRY)
WAITERS = Gauge("gofish_open_waiters", "Open streams and held reads.", multiprocess_mode="livesum", registry=_REGISTRY)
DISPLACED_WAITERS = Counter("gofish_displaced_waiters", "Waiters that made way on a full worker.", registry=_REGISTRY)
LIVE_LOADS = Counter("gofish_live_loads", "Loads of a game for those who follow it.", registry=_REGISTRY)
CLOCK_LAG = Histogram(
    "gofish_clock_lag_seconds",
    "How long after its deadline a clock was acted on.",
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
    registry=_REGISTRY,
)


@cache
def request_timer(method: str, route: str, status: int) -> Callable[[float], None]:
    """Looking labels up costs more than observing, so it is done once for each set."""
    return _REQUESTS.labels(method, route, status).observe


def exposition(client: RedisClient | None = None) -> bytes:
    """The body of /metrics. Given a client, it includes Redis's memory, at the cost of one command."""
    if client is None:
        return _workers_metrics()
    registry = CollectorRegistry()
    registry.register(_RedisMemory(client))
    return _workers_metrics() + generate_latest(registry)


def _workers_metrics() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_REGISTRY)
    every_worker = CollectorRegistry()
    try:
        MultiProcessCollector(every_worker)
        return generate_latest(every_worker)
    except (ValueError, FileNotFoundError) as error:
        # The temp folder has just been cleaned. Prometheus takes a gap better than one worker's smaller totals.
        log.warning("The workers' metrics are left out of this scrape: %s", error)
        return b""


class _RedisMemory(Collector):
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def collect(self) -> Iterator[GaugeMetricFamily]:
        if memory := health.memory(self._client):
            yield GaugeMetricFamily("gofish_redis_memory_bytes", "Memory that Redis uses.", memory.used_bytes)
            yield GaugeMetricFamily(
                "gofish_redis_memory_limit_bytes",
                "Past this, Redis refuses changes. 0 is no limit.",
                memory.limit_bytes,
            )
