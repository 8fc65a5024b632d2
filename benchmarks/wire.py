"""A keep-alive HTTP client that is light enough to share two cores with what it measures."""

import selectors
import socket
import time
from itertools import islice
from uuid import uuid4

from msgspec import json


def request(method, path, token=None, body=None):
    """A POST always has an Idempotency-Key."""
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n"
    if token:
        head += f"Authorization: Bearer {token}\r\n"
    content = b"" if body is None else json.encode(body)
    if method == "POST":
        head += f"Idempotency-Key: {uuid4()}\r\nContent-Type: application/json\r\nContent-Length: {len(content)}\r\n"
    return f"{head}\r\n".encode() + content


class Connection:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self._received = b""

    def call(self, *arguments, **options):
        return json.decode(self.exchange(request(*arguments, **options)))

    def exchange(self, prepared):
        self.socket.sendall(prepared)
        while (body := self.receive()) is None:
            pass
        return body

    def receive(self):
        """Read once, and return the answer's body if it is now whole."""
        data = self.socket.recv(1 << 20)
        assert data, "the server closed the connection"
        self._received += data
        head, blank, body = self._received.partition(b"\r\n\r\n")
        if not blank or len(body) < int(head.partition(b"Content-Length: ")[2].partition(b"\r\n")[0]):
            return None
        assert head.startswith(b"HTTP/1.1 20"), self._received
        self._received = b""
        return body


def send_all(connections, requests):
    """Keep every connection busy. Returns the answers in order, and how many milliseconds each took."""
    answers, waits, due = {}, [], enumerate(requests)
    with selectors.DefaultSelector() as selector:

        def send_next(connection):
            for place, prepared in islice(due, 1):
                selector.register(connection.socket, selectors.EVENT_READ, (connection, place, time.perf_counter()))
                connection.socket.sendall(prepared)

        for connection in connections:
            send_next(connection)
        while len(answers) < len(requests):
            for ready, _ in selector.select():
                connection, place, sent = ready.data
                if (answer := connection.receive()) is not None:
                    answers[place] = answer
                    waits.append((time.perf_counter() - sent) * 1000)
                    selector.unregister(connection.socket)
                    send_next(connection)
    return [answers[place] for place in range(len(requests))], waits
