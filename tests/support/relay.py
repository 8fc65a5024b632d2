"""A TCP relay on loopback that misbehaves on request, to stand between the service and Redis."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, target_port):
        self._target_port = target_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self.pipes = []
        self.requests = []  # each write of any client
        self.replies_dropped = 0
        self.marker = None
        self._drop_armed = False
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        close(self._listener)
        for pipe in self.pipes:
            pipe.cut()

    def point_at(self, server):
        """Like a provider's host name after a failover: only new connections reach the new primary."""
        self._target_port = server.port

    def drop_the_next_commits_reply(self):
        """Pass the commit on, then cut its connection in place of the reply."""
        self._drop_armed = True

    def freeze_at(self, marker):
        """Freeze each connection from the first request that holds these bytes."""
        self.marker = marker

    def subscribers(self):
        return [pipe for pipe in self.pipes if pipe.subscribed and not (pipe.frozen or pipe.closed)]

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    self.pipes.append(Pipe(self, client, socket.create_connection(("127.0.0.1", self._target_port))))
                except OSError:
                    client.close()

    def dooms(self, request):
        self.requests.append(request)
        is_doomed = self._drop_armed and b"EVAL" in request and b"gofish:changed:" in request
        if is_doomed:
            self._drop_armed = False
        return is_doomed


class Pipe:
    def __init__(self, relay, client, server):
        self._relay, self._client, self._server = relay, client, server
        self.subscribed = self.frozen = self.closed = self._doomed = False
        for work in (self._requests, self._replies):
            threading.Thread(target=work, daemon=True).start()

    def freeze(self):
        """Swallow everything, and never close."""
        self.frozen = True

    def cut(self):
        self.closed = True
        close(self._client)
        close(self._server)

    def _requests(self):
        with suppress(OSError):
            while data := self._client.recv(1 << 20):
                self.subscribed |= b"SUBSCRIBE" in data
                self.frozen |= self._relay.marker is not None and self._relay.marker in data
                self._doomed |= self._relay.dooms(data)
                if not self.frozen:
                    self._server.sendall(data)
        self.cut()

    def _replies(self):
        with suppress(OSError):
            while data := self._server.recv(1 << 20):
                if self._doomed and not data.startswith(b"-NOSCRIPT"):
                    self._relay.replies_dropped += 1
                    break
                if not self.frozen:
                    self._client.sendall(data)
        self.cut()


def close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
