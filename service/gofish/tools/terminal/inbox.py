"""Waiting for the keyboard and the server at once."""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from gofish.tools.terminal.keyboard import Keyboard
from gofish.tools.terminal.server import WAIT_SECONDS, Json, Server

_KEYBOARD = "keyboard"


class Inbox:
    """Use one for the whole run: a thread of an earlier one could still be waiting, and would swallow a line."""

    def __init__(self, server: Server, keyboard: Keyboard) -> None:
        self._server = server
        self._keyboard = keyboard
        self.is_live = keyboard.is_live
        self._arrivals: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._pending: set[str] = set()

    def line(self) -> str | None:
        """The next line, or `None` at the end of input."""
        line: str | None = self._first_of({_KEYBOARD: self._keyboard.read_line})
        return line

    def change(self, game: Json, timeout: float | None = None) -> Json:
        changed: Json = self._first_of(self._watch(game), timeout)
        return changed

    def line_or_change(self, game: Json, timeout: float | None = None) -> str | Json | None:
        sources = {_KEYBOARD: self._keyboard.read_line} | self._watch(game)
        arrival: str | Json | None = self._first_of(sources, timeout)
        return arrival

    def line_or(self, name: str, source: Callable[[], Json]) -> str | Json | None:
        """The next line, or the answer of another source, which is started only if none of this name is pending."""
        arrival: str | Json | None = self._first_of({_KEYBOARD: self._keyboard.read_line, name: source})
        return arrival

    def _watch(self, game: Json) -> dict[str, Callable[[], Any]]:
        path, version = f"/games/{game['id']}", game["version"]

        def wait() -> Json:
            while (now := self._server.get(path, after=version, wait=WAIT_SECONDS))["version"] == version:
                pass
            return now

        return {f"{path} after {version}": wait}

    def _first_of(self, sources: dict[str, Callable[[], Any]], timeout: float | None = None) -> Any:
        """Run each source on a thread, and return the first answer. Raises `TimeoutError` after `timeout` seconds.

        The other threads keep waiting, and a later call that names the same source takes up their answer. An answer
        from a source that is no longer named is dropped.
        """
        for name in sources.keys() - self._pending:
            self._pending.add(name)
            Thread(target=self._deliver, args=(name, sources[name]), daemon=True).start()
        while True:
            try:
                name, arrival = self._arrivals.get(timeout=timeout)
            except Empty:
                raise TimeoutError from None
            self._pending.remove(name)
            if name in sources:
                if isinstance(arrival, Exception):
                    raise arrival
                return arrival

    def _deliver(self, name: str, source: Callable[[], Any]) -> None:
        try:
            self._arrivals.put((name, source()))
        except Exception as error:
            self._arrivals.put((name, error))
