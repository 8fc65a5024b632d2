"""Prometheus metrics. Under gunicorn each worker writes its own to a shared directory, and any can sum them."""

import os
from collections.abc import Callable
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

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


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_REGISTRY)
    every_worker = CollectorRegistry()
    MultiProcessCollector(every_worker)
    return generate_latest(every_worker)
