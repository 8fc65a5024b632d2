"""Starting and stopping the private Redis."""

import fcntl
import os
import socket
import stat
import subprocess
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gofish.errors import StartupError
from gofish.server.private_redis import supervisor
from gofish.server.private_redis.binary import redis_binary
from gofish.store.redis.address import Address

_MAX_SOCKET_PATH = 100  # bytes: the system's limit is 104 or 108
_SECONDS_FOR_OLD_SERVER = 5
_SECONDS_TO_OPEN_SOCKET = 10


class PrivateRedis:
    """Reachable only through a socket that this user alone can open, and writing every change to disk."""

    def __init__(self, data_dir: Path) -> None:
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = _lock(data_dir)
            self._socket = _socket_path(data_dir)
            self._log = data_dir / "redis.log"
            log = os.open(self._log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o600)
        except OSError as error:
            raise StartupError(
                f"Games cannot be kept in {data_dir} ({error.strerror}). Choose another --data-dir."
            ) from None
        options = {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        command = [redis_binary(), *(word for name, value in options.items() for word in (f"--{name}", value))]
        # The supervisor and Redis share the lock, so the directory is not free while either lives.
        self._supervisor = subprocess.Popen(
            [sys.executable, "-I", supervisor.__file__, *command],
            cwd=data_dir,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=(lock,),
            start_new_session=True,
            umask=0o077,
        )
        os.close(log)
        self.address = Address(socket_path=str(self._socket))
        self._wait_until_ready()

    def stop(self) -> None:
        assert self._supervisor.stdin
        self._supervisor.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._supervisor.wait(timeout=15)

    def _wait_until_ready(self) -> None:
        give_up = time.monotonic() + _SECONDS_TO_OPEN_SOCKET
        while (reply := _ping(self._socket)) != b"+PONG":
            if reply:  # It is loading its data, for as long as that takes.
                give_up = time.monotonic() + _SECONDS_TO_OPEN_SOCKET
            if time.monotonic() > give_up:
                self.stop()
                raise StartupError(f"The private Redis did not start. Read {self._log}, or choose another --data-dir.")
            time.sleep(0.02)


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
    beside_the_data = data_dir / "redis.sock"
    if len(bytes(beside_the_data)) <= _MAX_SOCKET_PATH:
        return beside_the_data
    short = Path(f"/tmp/gofish-{os.getuid()}")
    short.mkdir(mode=0o700, exist_ok=True)
    found = short.lstat()
    if found.st_uid != os.getuid() or found.st_mode != stat.S_IFDIR | 0o700:
        raise StartupError(f"{short} is not this user's alone. Remove it, or choose a --data-dir with a shorter path.")
    elsewhere = short / f"{sha256(bytes(data_dir.resolve())).hexdigest()[:16]}.sock"
    beside_the_data.unlink(missing_ok=True)
    beside_the_data.symlink_to(elsewhere)
    return elsewhere


def _ping(path: Path) -> bytes:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        connection.connect(str(path))
        connection.sendall(b"PING\r\n")
        return connection.recv(5)
    return b""
