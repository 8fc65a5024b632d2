"""Pausing long work, so that it does not keep the worker from its other requests."""

import time

_SECONDS_BETWEEN_PAUSES = 0.005


class Pacer:
    """Lets other requests run after every few milliseconds of work, however often `pause` is called."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_BETWEEN_PAUSES

    def pause(self) -> None:
        if time.monotonic() >= self._due:
            time.sleep(0.001)  # gevent's sleep(0) would not always look at the sockets.
            self._due = time.monotonic() + _SECONDS_BETWEEN_PAUSES
