"""A small process that keeps Redis running until its standard input closes.

The server and its workers hold the other end, so Redis stops after the last of them, however they died.
"""

import ctypes
import select
import signal
import subprocess
import sys
import time

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BETWEEN_STARTS = 1.0


def keep(command: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # Whoever stops the server must not take Redis from under it.
    redis, started = _start(command), time.monotonic()
    while not select.select([sys.stdin], [], [], _SECONDS_BETWEEN_LOOKS)[0]:
        if redis.poll() is not None and time.monotonic() - started > _SECONDS_BETWEEN_STARTS:
            redis, started = _start(command), time.monotonic()
    redis.terminate()
    try:
        redis.wait(timeout=10)
    except subprocess.TimeoutExpired:
        redis.kill()


def _start(command: list[str]) -> "subprocess.Popen[bytes]":
    # Redis inherits the data directory's lock.
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, close_fds=False, preexec_fn=_stop_with_parent)


def _stop_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


if __name__ == "__main__":
    keep(sys.argv[1:])
