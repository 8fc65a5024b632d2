"""A bot's time at a table on a server. It is given just what the arena would give it."""

import sys
from contextlib import redirect_stdout, suppress

from gofish.tools.arena.errors import BotError
from gofish.tools.arena.function import Bot
from gofish.tools.terminal.game import has_stand_in, is_my_move, is_over, is_waiting_for_match, label_of
from gofish.tools.terminal.results import say_rating_change
from gofish.tools.terminal.screen import Screen
from gofish.tools.terminal.server import WAIT_SECONDS, ApiError, Json, PlayError, Server

_OVERTAKEN = ("stale_version", "game_over")


class BotSession:
    def __init__(self, server: Server, screen: Screen, bot: Bot, game: Json) -> None:
        self._server = server
        self._screen = screen
        self._bot = bot
        self._path = f"/games/{game['id']}"
        self._untold: list[Json] = []  # the events that the bot has not been given yet
        self.game = game

    def play(self) -> None:
        """Play the game to its end. Raises `BotError` at the bot's first fault."""
        me = label_of(self.game["seats"][self.game["you"]["seat"]])
        self._screen.say(f"Game {self.game['id']}, as {me}.", "bold")
        try:
            self._show(self._server.get(self._path, after=0))
            while not is_over(self.game):
                self._step()
        finally:
            self._leave_waiting_match()
        if self.game["result"]:
            with redirect_stdout(sys.stderr):
                self._bot.game_over(self._take_game_for_bot())
            self._screen.table(self.game)
            say_rating_change(self._server, self._screen, self.game)

    def _step(self) -> None:
        if not self.game["you"]:
            raise PlayError("The bot was removed from this table.")
        try:
            if has_stand_in(self.game):
                self._screen.warn("The bot was too slow, and a stand-in took its seat. It takes the seat back.")
                self._show(self._post("join", {}))
            elif self.game["you"].get("can_claim"):
                self._show(self._post("claim", {"if_version": self._version}))
            elif is_my_move(self.game):
                self._move()
            else:
                self._show(self._server.get(self._path, after=self._version, wait=WAIT_SECONDS, until="turn"))
        except ApiError as refusal:
            if refusal.code not in _OVERTAKEN:
                raise
            self._show(self._server.get(self._path, after=self._version))

    def _move(self) -> None:
        with redirect_stdout(sys.stderr):
            action, body = self._bot.choose(self._take_game_for_bot())
        if isinstance(body, dict | None):
            # The bot chose from the game that it was given. Refuse the move if a time-out has changed the game since.
            body = {"if_version": self._version} | (body or {})
        try:
            self._show(self._post(action, body))
        except ApiError as refusal:
            is_own_mistake = refusal.code == "stale_version" and body["if_version"] != self._version
            if refusal.code in (*_OVERTAKEN, "unauthenticated", "suspended", "game_not_found") and not is_own_mistake:
                raise
            what = self._bot.cause_of_refusal() or f"made an illegal move ({refusal.code}): {refusal}"
            raise BotError(what) from None

    @property
    def _version(self) -> int:
        return int(self.game["version"])

    def _take_game_for_bot(self) -> Json:
        events, self._untold = self._untold, []
        return self.game | {"events": events}

    def _post(self, action: str, body: Json) -> Json:
        return self._server.post(f"{self._path}/{action}", body, after=self._version)

    def _show(self, game: Json) -> None:
        self._screen.events(game["events"])
        # After a restore of its Redis, the server sends the whole log again, which replaces what was waiting here.
        resent_from = game["events"][0]["seq"] if game["events"] else game["version"] + 1
        self._untold = [event for event in self._untold if event["seq"] < resent_from] + game["events"]
        self.game = game

    def _leave_waiting_match(self) -> None:
        """Leave a quick match that has not started, so that strangers are not dealt in against an empty seat."""
        if is_waiting_for_match(self.game):
            with suppress(PlayError):
                if is_waiting_for_match(now := self._server.get(self._path)):
                    self._show(self._post("leave", {"if_version": now["version"]}))
