"""Waiting on conditions."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def eventually(condition, seconds=30):
    """The first true value of `condition`."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"still false after {seconds} s"
        time.sleep(0.02)
    return value


def at_once(calls):
    """Release the calls together, each on a thread of its own, and return their results."""
    calls = list(calls)
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
