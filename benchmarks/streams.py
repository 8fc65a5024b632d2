"""10,000 open streams on one worker, which also serves 200 moves a second: python -m benchmarks.streams"""

import gc
import resource
import selectors
import socket
import time
from collections import deque
from random import Random

from msgspec import json

from benchmarks.rig import cpu_seconds, percentile, report, service
from benchmarks.tables import Tables
from benchmarks.wire import Connection, request
from tests.support.games import any_move

STREAMS = 10_000
SEATS = 4
MOVES_A_SECOND = 200
SECONDS = 40  # long enough for every game to be audited once


class Listener:
    """One seat's stream. It keeps its table's Game up to date whenever it is that seat's move."""

    def __init__(self, port, table, seat):
        self.table, self._seat, self._received = table, seat, b""
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.sendall(request("GET", f"{table.path}/stream", table.tokens[seat]))
        while not self.receive():
            pass

    def receive(self):
        """Read once, and say how many messages came."""
        data = self.socket.recv(1 << 16)
        assert data, "the stream closed"
        *blocks, self._received = (self._received + data).split(b"\n\n")
        games = [json.decode(block.partition(b"\ndata: ")[2]) for block in blocks if b"\ndata: " in block]
        if games and games[-1]["turn"]["seat"] == self._seat:
            self.table.game = games[-1]
        return len(games)


def play(port, tables, listeners):
    """The milliseconds from when each move was due to be sent until each of its listeners had it."""
    rng, due_at, delays = Random(0), {}, []
    movers, total = deque(Connection(port) for _ in range(32)), MOVES_A_SECOND * SECONDS
    with selectors.DefaultSelector() as selector:
        for each in (*listeners, *movers):
            selector.register(each.socket, selectors.EVENT_READ, each)
        began, sent = time.perf_counter(), 0
        while len(delays) < total * SEATS:
            due = began + sent / MOVES_A_SECOND
            assert time.perf_counter() < began + 2 * SECONDS, "some messages never came"
            if sent < total and movers and time.perf_counter() >= due:
                table = tables[sent % len(tables)]
                action, body = any_move(table.game, rng)
                movers.popleft().socket.sendall(request("POST", f"{table.path}/{action}", table.mover, body))
                due_at[table.path], sent = due, sent + 1
            for ready, _ in selector.select(0.001):
                if isinstance(ready.data, Listener):
                    delays += [
                        (time.perf_counter() - due_at.get(ready.data.table.path, 0)) * 1000
                    ] * ready.data.receive()
                elif ready.data.receive() is not None:
                    movers.append(ready.data)
    return delays


def main():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * STREAMS), most))
    gc.disable()
    with service() as rig:
        tables = Tables(rig, STREAMS // SEATS, SEATS).tables
        before = rig.worker.memory_info().rss
        listeners = [Listener(rig.server.port, table, seat) for table in tables for seat in range(SEATS)]
        report("open streams", f"{rig.server.metric('gofish_open_waiters'):.0f}")

        cpu = cpu_seconds(rig.worker.pid)
        delays = play(rig.server.port, tables, listeners)
        report("the worker's share of a core", f"{(cpu_seconds(rig.worker.pid) - cpu) / SECONDS:.0%}")
        report("memory for each stream, in KiB", f"{(rig.worker.memory_info().rss - before) / STREAMS / 1024:.1f}")
        report("Redis connections", len(rig.redis.client.client_list()) - 1)
        figures = f"{percentile(delays, 50):.1f}, {percentile(delays, 99):.1f}, {max(delays):.1f}"
        report("ms from a move to its listeners: p50, p99, most", figures)

        began = time.perf_counter()
        rig.server.stop()
        report("seconds from SIGTERM to exit", f"{time.perf_counter() - began:.1f}")
        report("streams that were told to reconnect", sum(b"retry:" in each.socket.recv(1 << 16) for each in listeners))


if __name__ == "__main__":
    main()
