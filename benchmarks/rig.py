"""The servers under measurement, and their clocks. Linux only."""

import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from statistics import median, quantiles

import psutil

from benchmarks.wire import Connection
from tests.support.processes import ROOT, Instance, RedisServer, Server
from tests.support.waiting import eventually


def cpu_seconds(pid):
    """User and system time to the nanosecond; this is the clock that clock_getcpuclockid(3) names."""
    return time.clock_gettime(~pid << 3 | 2)


@dataclass
class Rig:
    """One worker, and a connection to it."""

    server: Server
    redis: RedisServer

    def __post_init__(self):
        (self.worker,) = eventually(psutil.Process(self.server.process.pid).children)
        self.connection = Connection(self.server.port)

    def cost(self, requests):
        """The worker's CPU for each request, in microseconds, and the answers."""
        self.connection.reopen()
        began = cpu_seconds(self.worker.pid)
        answers = [self.connection.exchange(each) for each in requests]
        return (cpu_seconds(self.worker.pid) - began) / len(requests) * 1e6, answers


@contextmanager
def service():
    """With the token check, the rate limit, metrics and the access log all on."""
    with RedisServer() as redis, Instance(redis_url=redis.url, rate_limit=1_000_000) as instance:
        yield Rig(instance, redis)


class Floor(Server):
    def __init__(self, redis):
        super().__init__()
        self._redis = redis

    def command(self):
        options = f"--worker-class gevent --bind 127.0.0.1:{self.port} --keep-alive 10 --no-control-socket"
        return [sys.executable, "-m", "gunicorn", *options.split(), "--pythonpath", ROOT, "benchmarks.floor:app"]

    def env(self):
        return super().env() | {"FLOOR_REDIS_URL": self._redis.url}

    def is_ready(self):
        with suppress(OSError):
            return Connection(self.port).exchange(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")


def spread(values, digits=2):
    low, _, high = quantiles(values, n=4)
    return f"{median(values):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def percentile(values, rank):
    return quantiles(values, n=100)[rank - 1]


def report(name, figure):
    print(f"{name:<58}{figure}", flush=True)
