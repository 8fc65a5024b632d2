"""A built-in bot that knows only the Game as JSON, so that it can play on a server as a user's bot does."""

from random import Random

from gofish.domain.bots import STRATEGIES, Level
from gofish.domain.bots.clues import learn, no_clues
from gofish.tools.arena.function import Json, Move
from gofish.tools.arena.game_json import api_move, engine_events, view_in


class LevelBot:
    """Plays one game at a time, and must be given each event once."""

    def __init__(self, level: Level) -> None:
        self._strategy = STRATEGIES[level]
        self._clues = no_clues(0)

    def choose(self, game: Json) -> Move:
        is_new_game = any(event["seq"] == 1 for event in game["events"])
        self._clues = learn(no_clues(len(game["seats"])) if is_new_game else self._clues, engine_events(game["events"]))
        return api_move(self._strategy(view_in(game), self._clues, Random()))

    def game_over(self, game: Json) -> None:
        pass

    def cause_of_refusal(self) -> None:
        pass
