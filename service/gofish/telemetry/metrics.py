"""Prometheus metrics. Under gunicorn each worker writes its own to a shared directory, and any can sum them."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from gofish.store.health import Memory
from gofish.version import VERSION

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
WEBHOOK_ATTEMPTS = Counter("gofish_webhook_attempts", "POSTs to the webhook.", ["outcome"], registry=_REGISTRY)
DROPPED_DELIVERIES = Counter("gofish_webhook_dropped", "Notices that the webhook gave up on.", registry=_REGISTRY)


class Backlog(NamedTuple):
    """The work that waits in Redis, for the whole service. The last two are `None` if no notices are written."""

    results_seconds: float
    outbox_seconds: float | None = None
    deliveries: int | None = None


@cache
def request_timer(method: str, route: str, status: int) -> Callable[[float], None]:
    """Looking labels up costs more than observing, so it is done once for each set."""
    return _REQUESTS.labels(method, route, status).observe


def exposition(memory: Memory | None = None, backlog: Backlog | None = None) -> bytes:
    """The body of /metrics: what the workers have counted, and what has just been read from Redis."""
    now = CollectorRegistry()
    now.register(_Readings(memory, backlog))
    return _workers_metrics() + generate_latest(now)


def _workers_metrics() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_REGISTRY)
    every_worker = CollectorRegistry()
    text = b""
    with suppress(ValueError, FileNotFoundError):  # The directory, or a file in it, has gone.
        MultiProcessCollector(every_worker)
        text = generate_latest(every_worker)
    if not text:
        log.warning("The workers' metrics were deleted from the temp folder. Send the server SIGHUP to count again.")
    return text


class _Readings(Collector):
    def __init__(self, memory: Memory | None, backlog: Backlog | None) -> None:
        self._memory = memory
        self._backlog = backlog

    def collect(self) -> Iterator[GaugeMetricFamily]:
        build = GaugeMetricFamily("gofish_build_info", "Always 1. Its label names the release.", labels=["version"])
        build.add_metric([VERSION], 1)
        yield build
        if memory := self._memory:
            yield GaugeMetricFamily("gofish_redis_memory_bytes", "Memory that Redis uses.", memory.used_bytes)
            about = "Past this, Redis refuses changes. 0 is no limit."
            yield GaugeMetricFamily("gofish_redis_memory_limit_bytes", about, memory.limit_bytes)
        if backlog := self._backlog:
            about = "Age of the oldest finished game whose results are not recorded yet."
            yield GaugeMetricFamily("gofish_results_lag_seconds", about, backlog.results_seconds)
        if backlog and backlog.outbox_seconds is not None:
            about = "Age of the oldest notice that is not in the feed yet."
            yield GaugeMetricFamily("gofish_feed_lag_seconds", about, backlog.outbox_seconds)
            yield GaugeMetricFamily("gofish_webhook_backlog", "Notices yet to be delivered.", backlog.deliveries)
