"""gunicorn's gevent worker, extended to share its time among clients, drop those that stall, and stop promptly."""

import os
import socket
from contextlib import suppress
from typing import Any

import gevent
from gevent.lock import Semaphore
from gunicorn.http import Request, RequestParser
from gunicorn.http.errors import LimitRequestHeaders
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from gofish.server.client_socket import ClientSocket

STALL_SECONDS = 12  # for a write to go through
_MAX_HEADER_LINES = 200  # those that gunicorn drops included
_MAX_HEADER_BYTES = 32 * 1024  # for all lines together, as nginx allows by default


class Worker(GeventWorker):
    def init_process(self) -> None:
        self._idle: set[ClientSocket] = set()  # the connections on which no request is being served
        self._heavy_senders = Semaphore()
        RequestParser.mesg_class = _Request  # gunicorn has no setting for this, so its major version is pinned.
        super().init_process()

    def run(self) -> None:
        gevent.spawn(self._watch_for_shutdown)
        super().run()
        self.app.jobs.finish()  # type: ignore[attr-defined]

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        if not self.alive:
            return
        connection = ClientSocket(client, self._heavy_senders)
        connection.settimeout(STALL_SECONDS)
        self._idle.add(connection)
        try:
            AsyncWorker.handle(self, listener, connection, addr)  # GeventWorker's `handle` would clear the time-out.
        finally:
            self._idle.discard(connection)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> Any:
        """Raising `StopIteration` tells gunicorn to close the connection."""
        self._idle.discard(sock)
        try:
            sock.begin_request()
            super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:  # The client has stopped reading.
            raise StopIteration from None
        finally:
            sock.end_request()
            self._idle.add(sock)
            if not self.alive:
                _stop_reading(sock)
        if not self.alive:
            raise StopIteration

    def handle_quit(self, sig: Any, frame: Any) -> None:
        """Ctrl-C is as orderly as SIGTERM: gunicorn's own way exits in mid-request, with a traceback."""
        self.alive = False

    def _watch_for_shutdown(self) -> None:
        """Streams and idle connections would each hold up the exit, so end them."""
        while self.alive and os.getppid() == self.ppid:
            gevent.sleep(0.1)
        self.alive = False
        for connection in list(self._idle):
            _stop_reading(connection)
        self.app.jobs.stop()  # type: ignore[attr-defined]


class _Request(Request):
    def parse_headers(self, data: bytes, from_trailer: bool = False) -> list[tuple[str, str]]:
        """Refuse too many lines, or too many bytes, before any line is parsed.

        gunicorn drops a header whose name has an underscore without counting it, and takes seconds over the 100,000
        such lines that fit in a request's head, or in the trailers of a chunked body. It also joins the values of a
        repeated header, and Werkzeug takes 0.2 s over an `If-Match` of forty full lines.
        """
        if len(data) > _MAX_HEADER_BYTES or data.count(b"\r\n") >= _MAX_HEADER_LINES:
            raise LimitRequestHeaders("limit request headers fields")
        return super().parse_headers(data, from_trailer)


def _stop_reading(connection: ClientSocket) -> None:
    """Whatever waits to read from the connection meets an ordinary end of input."""
    with suppress(OSError):  # The client has closed the connection already.
        connection.shutdown(socket.SHUT_RD)
