"""Waiting for the keyboard and the server at once."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any

from gofish.tools.terminal.keyboard import Keyboard
from gofish.tools.terminal.server import Json, Server

_KEYBOARD = "keyboard"
_WAIT_SECONDS = 25  # under the 30 s after which some proxies hang up


class Inbox:
    def __init__(self, server: Server, keyboard: Keyboard) -> None:
        self._server = server
        self._keyboard = keyboard
        self._arrivals: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._pending: set[str] = set()

    def line(self) -> str | None:
        """The next line, or `None` at the end of input."""
        line: str | None = self._first_of({_KEYBOARD: self._keyboard.read_line})
        return line

    def change(self, game: Json) -> Json:
        changed: Json = self._first_of(self._watch(game))
        return changed

    def line_or_change(self, game: Json) -> str | Json | None:
        arrival: str | Json | None = self._first_of({_KEYBOARD: self._keyboard.read_line} | self._watch(game))
        return arrival

    def _watch(self, game: Json) -> dict[str, Callable[[], Any]]:
        path, version = f"/games/{game['id']}", game["version"]

        def wait() -> Json:
            while (now := self._server.get(path, after=version, wait=_WAIT_SECONDS))["version"] == version:
                pass
            return now

        return {f"{path} after {version}": wait}

    def _first_of(self, sources: dict[str, Callable[[], Any]]) -> Any:
        """A wait that loses stays pending for the next call. One that nobody wants any more is dropped."""
        for name in sources.keys() - self._pending:
            self._pending.add(name)
            Thread(target=self._deliver, args=(name, sources[name]), daemon=True).start()
        while True:
            name, arrival = self._arrivals.get()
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
