"""gunicorn's gevent worker, extended to drop a client that stops reading, and to shut down promptly."""

import os
import socket
from contextlib import suppress
from typing import Any

import gevent
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

STALL_SECONDS = 12  # for a write to go through


class Worker(GeventWorker):
    metrics_slot: int  # set by the master before it forks

    def init_process(self) -> None:
        self._idle: set[socket.socket] = set()
        super().init_process()

    def run(self) -> None:
        gevent.spawn(self._watch_for_shutdown)
        super().run()
        self.app.finish()  # type: ignore[attr-defined]
        self.notify()  # A last repair, so that what this worker counted outlives it.

    def notify(self) -> None:
        """gunicorn calls this heartbeat about once a second."""
        super().notify()
        self.app.metrics_files.repair()  # type: ignore[attr-defined]

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        client.settimeout(STALL_SECONDS)
        self._idle.add(client)
        try:
            if self.alive:
                AsyncWorker.handle(self, listener, client, addr)  # GeventWorker's own would clear the time-out.
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> Any:
        self._idle.discard(sock)
        try:
            super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:
            raise StopIteration from None  # gunicorn's word for "close this connection"
        if not self.alive:
            raise StopIteration
        self._idle.add(sock)

    def handle_quit(self, sig: Any, frame: Any) -> None:
        """Ctrl-C is as orderly as SIGTERM: gunicorn's own way exits in mid-request, with a traceback."""
        self.alive = False

    def _watch_for_shutdown(self) -> None:
        """Streams and idle connections would each hold up the exit, so end them."""
        while self.alive and os.getppid() == self.ppid:
            gevent.sleep(0.1)
        self.alive = False
        for connection in list(self._idle):
            # Through a copy, so that the greenlet which is reading meets an ordinary end of input.
            # An OSError means that the client has closed it already.
            with suppress(OSError), connection.dup() as copy:
                copy.shutdown(socket.SHUT_RD)
        self.app.wind_down()  # type: ignore[attr-defined]
