"""Starting and stopping the private Redis."""

import fcntl
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

from gofish.errors import StartupError
from gofish.server.private_redis.binary import redis_binary
from gofish.server.private_redis.memory import memory_limit_bytes
from gofish.server.private_redis.snapshots import make_loadable, starting_snapshot
from gofish.store.redis.address import Address

log = logging.getLogger(__name__)

READY = "ready"  # What the supervisor prints once Redis answers. Any other line is why it did not start.
SOCKET = "redis.sock"  # in the data directory

_MAX_SOCKET_PATH = 100  # bytes: the system's limit is 104 or 108
_SECONDS_FOR_OLD_SERVER = 5
_SECONDS_TO_STOP = 15


class PrivateRedis:
    """A Redis that writes every change to disk, and listens on a socket that only this user can open."""

    def __init__(self, data_dir: Path, memory_mb: int | None) -> None:
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = _lock(data_dir)
            socket_path = _socket_path(data_dir)
            os.close(os.open(data_dir / "redis.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
            snapshot = starting_snapshot(data_dir)
            binary = redis_binary(snapshot)
            if snapshot:
                make_loadable(snapshot)
        except OSError as error:
            raise StartupError(f"Games cannot be kept in {data_dir} ({error}). Choose another --data-dir.") from None
        arguments = (binary, data_dir, memory_limit_bytes(memory_mb))
        # The supervisor and Redis share the lock, so the directory is not free while either lives.
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "gofish.server.private_redis.supervisor", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=(lock,),
            start_new_session=True,
            umask=0o077,
        )
        self.address = Address(socket_path=str(socket_path))
        self._wait_until_ready()

    def stop(self) -> None:
        assert self._supervisor.stdin
        self._supervisor.stdin.close()
        try:
            self._supervisor.wait(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            log.warning("The private Redis is still running. It stops when the last worker has.")

    def _wait_until_ready(self) -> None:
        assert self._supervisor.stdout
        with self._supervisor.stdout as pipe:
            report = os.fsdecode(pipe.readline()).strip()
        if report != READY:
            self.stop()
            raise StartupError(report or "The private Redis's supervisor failed. The lines above say why.")


def _lock(data_dir: Path) -> int:
    lock = os.open(data_dir / "lock", os.O_WRONLY | os.O_CREAT, 0o600)
    give_up = time.monotonic() + _SECONDS_FOR_OLD_SERVER
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return lock
        except BlockingIOError:
            if time.monotonic() > give_up:
                raise StartupError(
                    f"{data_dir} is in use by another gofish serve. Stop it, or choose another --data-dir."
                ) from None
            time.sleep(0.05)


def _socket_path(data_dir: Path) -> Path:
    """A path to Redis's socket that is short enough to connect to, in this process and the workers that it forks."""
    if len(bytes(data_dir / SOCKET)) <= _MAX_SOCKET_PATH:
        return data_dir / SOCKET
    if sys.platform != "linux":
        raise StartupError(f"{data_dir} is too long a path for Redis's socket. Choose a shorter --data-dir.")
    return Path(f"/proc/self/fd/{os.open(data_dir, os.O_RDONLY)}", SOCKET)
