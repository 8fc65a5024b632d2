"""A clock for bots' deadlines that runs only while a bot is stuck. `python clock.py ARGS` is `gofish ARGS` with it.

So a healthy bot is never late, however busy the machine is, and a stuck one's 30 s pass in a moment. A bot says that
it is stuck through `misbehaving.hang`.
"""

import os
from pathlib import Path

import psutil

from gofish.tools.arena import process


class Clock:
    def __init__(self):
        self.seconds = 0

    def __call__(self):
        stuck = Path(os.environ["ROOM"], f"stuck-under-{os.getpid()}")
        if stuck.exists() and psutil.pid_exists(int(stuck.read_text())):
            self.seconds += 0.25
        return self.seconds


def install(set_attribute=setattr):
    clock = Clock()
    set_attribute(process, "monotonic", clock)
    set_attribute(process, "EXIT_CHECK_SECONDS", 0.002)
    set_attribute(process, "STOP_SECONDS", 30)  # It is real time, in which a healthy bot must be able to exit.
    return clock


if __name__ in ("__main__", "__mp_main__"):  # The latter is a worker, where those are not forked.
    install()
if __name__ == "__main__":
    from gofish.cli import main

    main(prog_name="gofish")
