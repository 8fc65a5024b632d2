"""A small process that keeps Redis running until its standard input closes.

The server and its workers hold the other end, so Redis stops after the last of them, however they died.
Its arguments are Redis's program, the data directory and the memory limit in bytes.
"""

import ctypes
import logging
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gofish.server.private_redis.disk import DiskGuard
from gofish.server.private_redis.launch import READY, SOCKET
from gofish.server.private_redis.output import RedisOutput
from gofish.telemetry.logs import send_notices_to_stderr

log = logging.getLogger("gofish.server.private_redis.supervisor")  # __name__ is "__main__" here.

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_CHECKS = 0.25
_SECONDS_BETWEEN_STARTS = 1.0
_SECONDS_BETWEEN_WARNINGS = 60
_SECONDS_TO_OPEN_SOCKET = 10
_SECONDS_TO_STOP = 10
_OPTIONS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "repl-diskless-sync-delay": "0",  # A backup is taken as a replica's copy is, and Redis would wait 5 s for others.
}


class Supervisor:
    # These belong to the running Redis, and are set at each start.
    _process: "subprocess.Popen[bytes]"
    _output: RedisOutput
    _options: dict[str, str]
    _started: float

    def __init__(self, binary: Path, data_dir: Path, memory_limit: int) -> None:
        self._binary = binary
        self._data_dir = data_dir
        self._disk = DiskGuard(data_dir, memory_limit)
        self._client = redis.Redis(unix_socket_path=SOCKET, socket_timeout=1, protocol=2, retry=Retry(NoBackoff(), 0))
        self._used_memory = 0
        self._quiet_until = 0.0

    def run(self) -> None:
        try:
            self._start()
        except OSError as error:
            _report(f"The private Redis did not start ({error}). Choose another --data-dir, or set GOFISH_REDIS_URL.")
            return
        try:
            if self._wait_until_ready():
                _report(READY)
                self._keep_running()
        finally:
            self._stop()

    def _wait_until_ready(self) -> bool:
        give_up = time.monotonic() + _SECONDS_TO_OPEN_SOCKET
        while self._process.poll() is None and time.monotonic() < give_up:
            try:
                return bool(self._client.ping())
            except redis.BusyLoadingError:  # Redis is loading its data, which may take any time, so keep waiting.
                give_up = time.monotonic() + _SECONDS_TO_OPEN_SOCKET
            except redis.RedisError as error:
                log.debug("The private Redis does not answer yet: %s", error)
            if _server_has_stopped(within=0.02):
                return False
        self._stop()
        _report(self._output.why_it_did_not_start(self._binary))
        return False

    def _keep_running(self) -> None:
        while not _server_has_stopped(within=_SECONDS_BETWEEN_CHECKS):
            try:
                self._check()
            except redis.BusyLoadingError:
                continue  # It has just been restarted, which the log already says.
            except (OSError, redis.RedisError) as error:
                if time.monotonic() >= self._quiet_until:
                    self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
                    log.warning("The private Redis could not be checked: %s", error)

    def _check(self) -> None:
        if (status := self._process.poll()) is None:
            self._apply_options()
        elif time.monotonic() - self._started > _SECONDS_BETWEEN_STARTS:
            self._output.wait_for_the_end()
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            log.error("The private Redis %s. Starting it again.", how)
            self._start()

    def _apply_options(self) -> None:
        """Give Redis the disk guard's options. Only changed ones are set, so that an operator's CONFIG SET stands."""
        options = self._disk.check(self._used_memory)
        for name, value in options.items() - self._options.items():
            self._client.config_set(name, value)
        self._options = options
        self._used_memory = self._client.info("memory")["used_memory"]

    def _start(self) -> None:
        self._started = time.monotonic()
        self._client.connection_pool.disconnect()
        self._options = self._disk.check(self._used_memory)
        options = _OPTIONS | self._options
        self._process = subprocess.Popen(
            [self._binary, *(word for name, value in options.items() for word in (f"--{name}", value))],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            close_fds=False,  # Redis inherits the data directory's lock.
            preexec_fn=_stop_with_parent,
        )
        assert self._process.stdout
        self._output = RedisOutput(self._process.stdout, self._data_dir)

    def _stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            log.warning("The private Redis did not stop within %d s, and is killed.", _SECONDS_TO_STOP)
            self._process.kill()
        self._output.wait_for_the_end()


def _server_has_stopped(*, within: float) -> bool:
    return bool(select.select([sys.stdin], [], [], within)[0])


def _report(line: str) -> None:
    """Print the one line that the server is waiting for: `READY`, or why Redis did not start."""
    os.write(sys.stdout.fileno(), os.fsencode(f"{line}\n"))


def _stop_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main(binary: str, data_dir: str, memory_limit: str) -> None:
    # Ignore SIGTERM, which a service manager sends to every process at once. The workers need Redis until they exit.
    signal.signal(signal.SIGTERM, lambda *_: None)
    send_notices_to_stderr()
    supervisor = Supervisor(Path(binary).absolute(), Path(data_dir), int(memory_limit))
    os.chdir(data_dir)  # Redis keeps its files here, and from here its socket's path is never too long.
    supervisor.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
