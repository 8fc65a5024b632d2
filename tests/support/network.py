"""A network on loopback whose links can be cut, without root.

Each Redis connects from an address of its own in 127.0.0.0/8, and announces the ports of relays in place of its own. So
a relay knows both ends of each connection. A server's `client` goes to its real port, and is never cut off.
"""

import socket
import threading
from contextlib import suppress
from itertools import product

from tests.support.relay import close

SERVICE = "the service"  # whatever connects from 127.0.0.1


class Network:
    def __init__(self):
        self._members = {"127.0.0.1": SERVICE}
        self._cut = set()
        self._listeners = []
        self._pipes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in (*self._listeners, *(end for _, *ends in self._pipes for end in ends)):
            close(each)

    def join(self, server):
        """Call this before the server starts. Returns the port that all others must use to reach it."""
        source = f"127.0.0.{len(self._members) + 1}"
        self._members[source] = server
        port = self._relay(server, server.port)
        server.config |= {"bind_source_addr": source, "replica_announce_ip": "127.0.0.1", "replica_announce_port": port}
        if bus := server.config.get("cluster_port"):
            server.config |= {"cluster_announce_ip": "127.0.0.1", "cluster_announce_port": port}
            server.config["cluster_announce_bus_port"] = self._relay(server, bus)
        return port

    def cut(self, some, others):
        """Drop all that passes between these two groups, and close nothing, as a real split does."""
        self._cut |= {frozenset(pair) for pair in product(some, others)}

    def isolate(self, *side):
        self.cut(side, [each for each in self._members.values() if each not in side])

    def heal(self):
        cut, self._cut = self._cut, set()
        for link, *ends in list(self._pipes):
            if link in cut:
                for end in ends:
                    close(end)

    def _relay(self, server, port):
        listener = socket.create_server(("127.0.0.1", 0))
        self._listeners.append(listener)
        threading.Thread(target=self._accept, args=(listener, server, port), daemon=True).start()
        return listener.getsockname()[1]

    def _accept(self, listener, server, port):
        with suppress(OSError):
            while True:
                near, (source, _) = listener.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", port))
                except OSError:
                    near.close()
                    continue
                link = frozenset((self._members[source], server))
                self._pipes.append((link, near, far))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=(link, *ends), daemon=True).start()

    def _pump(self, link, source, sink):
        has_dropped = False
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                has_dropped |= link in self._cut
                if not has_dropped:
                    sink.sendall(data)
        if link not in self._cut:
            close(source)
            close(sink)


def announced_port(server):
    return server.config.get("replica_announce_port", server.port)
