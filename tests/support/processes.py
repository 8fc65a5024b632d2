"""Real servers on loopback. Each is ended by its own process id."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gofish.server.private_redis.binary import redis_binary
from tests.support.client import Api, over_http
from tests.support.launching import launcher_variables
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
GOFISH = [sys.executable, "-m", "gofish"]


def _ports_of_this_process():
    """From below the ephemeral range, so that no outgoing connection takes one while its server restarts.

    The workers of pytest-xdist share none. The order is random, so that two runs on one machine seldom meet.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(10_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    return random.SystemRandom().sample(ports, len(ports))


_UNUSED_PORTS = _ports_of_this_process()


def free_port():
    """Never the same one twice, since a port looks free until the server that was given it has started."""
    while True:
        port = _UNUSED_PORTS.pop()
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def environment(timers=None, **settings):
    """For a program under test: these settings and no others, seeded deals, and these timers."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GOFISH_")}
    variables = {f"GOFISH_{name.upper()}": str(value) for name, value in settings.items()}
    return inherited | launcher_variables(timers or {}) | variables


@cache
def redis_under_test():
    return os.environ.get("TEST_REDIS_SERVER") or redis_binary()


class Server:
    """A process with a port and a directory, which both survive a restart. A context manager."""

    def __init__(self):
        self.port = free_port()
        self.dir = Path(tempfile.mkdtemp(prefix="gofish-test-"))
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, failure=None, *_):
        self.kill()
        if failure and self.process:  # pytest shows this with the failure.
            notices = [line for line in self.log.splitlines() if '"route":' not in line]
            print(f"--- {type(self).__name__} on port {self.port}", *notices[-15:], sep="\n")
        shutil.rmtree(self.dir, ignore_errors=True)

    @property
    def log(self):
        return (self.dir / "output.log").read_text()

    def start(self):
        with (self.dir / "output.log").open("a") as log:
            self.process = subprocess.Popen(self.command(), env=self.env(), cwd=self.dir, stdout=log, stderr=log)
        eventually(lambda: self.process.poll() is not None or self.is_ready(), seconds=120)
        assert self.process.poll() is None, self.log
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def kill(self):
        """Kill it and all its descendants with -9."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            for child in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self.stop(signal.SIGKILL)

    def env(self):
        return environment()


class RedisServer(Server):
    """Keyword arguments are redis.conf's, with underscores for hyphens."""

    def __init__(self, client_options=None, **config):
        super().__init__()
        self.config = {"port": self.port, "bind": "127.0.0.1", "save": "", "appendonly": "no"} | config
        options = {"password": config.get("requirepass"), "socket_timeout": 10} | (client_options or {})
        self.client = redis.Redis("127.0.0.1", self.port, protocol=2, retry=Retry(NoBackoff(), 1), **options)

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        words = ((f"--{name.replace('_', '-')}", str(value)) for name, value in self.config.items())
        return [redis_under_test(), *(word for pair in words for word in pair)]

    def is_ready(self):
        with suppress(redis.RedisError):
            return self.client.ping()


class Instance(Server):
    """`gofish serve`. Keyword arguments are its settings; without `redis_url` it runs a private Redis.

    `timers` changes constants of the product, as in `timers={"jobs.common.SECONDS_BETWEEN_SCANS": 0.5}`.
    """

    def __init__(self, program=GOFISH, **settings):
        super().__init__()
        self.program = program
        defaults = {"port": self.port, "workers": 1, "data_dir": self.dir / "data", "signup_rate_limit": 0}
        self.settings = defaults | settings
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(over_http(self.port))

    def command(self):
        return [*self.program, "serve"]

    def env(self):
        return environment(**self.settings) | {"TMPDIR": str(self.dir)}

    def is_ready(self):
        with suppress(OSError):
            return self.api.call("GET", "/healthz").status == 200

    def log_entries(self):
        """The log's JSON lines, parsed. A line that is still being written is left out."""
        whole_lines = self.log.split("\n")[:-1]
        return [json.loads(line) for line in whole_lines if line.startswith("{")]

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if _is_worker(child)]

    def metric(self, name):
        lines = self.api.call("GET", "/metrics").text.splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))


def _is_worker(child):
    with suppress(psutil.Error):
        return "serve" in child.cmdline()
