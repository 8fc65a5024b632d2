"""A keep-alive HTTP client that is light enough to share two cores with what it measures."""

import socket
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
        self.port = port
        self.socket = socket.create_connection(("127.0.0.1", port))
        self._received = b""

    def reopen(self):
        """The server closes a connection that has lain idle."""
        self.socket.close()
        self.__init__(self.port)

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
