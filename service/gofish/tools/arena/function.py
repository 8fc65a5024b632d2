"""What a user's bot is to the rest of the code, and the kind that is a Python function in this process."""

import json
import operator
import reprlib
import sys
import traceback
from typing import Any, NamedTuple, Protocol

from gofish.tools.arena.errors import BotError
from gofish.tools.arena.folders import Folders
from gofish.tools.arena.importing import Source, described, import_bot

Json = dict[str, Any]

ACTIONS = ("ask", "give", "lay")
_EXAMPLE = """Return ask, give or lay with a JSON body, as in ("ask", {"rank": "8", "target": 1})."""


class Move(NamedTuple):
    """One of `ACTIONS`, and the body to post to it. The body can be written as JSON, but is not checked further."""

    action: str
    body: Any


class Bot(Protocol):
    """A user's function or program. It knows only the Game as JSON, so it can play here or on a server."""

    def choose(self, game: Json) -> Move:
        """Raises `BotError` if the bot gives no move."""

    def game_over(self, game: Json) -> None:
        """Never raises `BotError`: the result stands."""

    def cause_of_refusal(self) -> str | None:
        """Called when its move was refused, which ends its game. Returns the real fault, if that is another."""


class FunctionBot:
    """Imports the module at once, or raises `UnusableBotError`."""

    def __init__(self, source: Source, folders: Folders) -> None:
        self._folder = source.folder
        self._folders = folders
        self._has_failed_at_an_end = False
        folders.enter(source.folder)
        module = import_bot(source)
        self._choose = getattr(module, source.function)
        self._game_over = getattr(module, "game_over", None)

    def choose(self, game: Json) -> Move:
        self._folders.enter(self._folder)
        try:
            answer = self._choose(game)
        except (Exception, SystemExit) as error:
            raise BotError(f"raised {described(error, self._folder.path)}") from error
        return move_from(answer)

    def game_over(self, game: Json) -> None:
        """The game's result already stands, so an exception here is only printed, and only the first time."""
        if not callable(self._game_over):
            return
        self._folders.enter(self._folder)
        try:
            self._game_over(game)
        except (Exception, SystemExit):
            if not self._has_failed_at_an_end:
                traceback.print_exc()
                print("That exception in game_over changes no result. Later ones are not shown.", file=sys.stderr)
            self._has_failed_at_an_end = True

    def cause_of_refusal(self) -> None:
        pass


def move_from(answer: Any) -> Move:
    """Raises `BotError` if what a bot's function returned is not a move."""
    try:
        action, body = answer
        body = json.loads(json.dumps(body, default=operator.index))  # NumPy's whole numbers are not `int`s.
    except Exception:  # The answer's own methods run here, and may raise anything.
        action = None
    if not isinstance(action, str) or action not in ACTIONS:
        raise BotError(f"returned {reprlib.repr(answer)}. {_EXAMPLE}")
    return Move(action, body)
