"""What the routes on games share."""

from flask import g

from gofish.api import inputs
from gofish.api.context import get_backend
from gofish.api.schemas.base import Data
from gofish.domain.presenters.game import Game, show_game
from gofish.domain.table.commands import Command
from gofish.errors import Code
from gofish.services import games
from gofish.services.results import GameResult, paced

GameAndHeaders = tuple[Game, dict[str, str]]

CHANGE_ERRORS: tuple[Code, ...] = ("not_seated", "stale_version", "game_over")


def act(game_id: str, command: Command, query: Data) -> GameAndHeaders:
    """Carry out a command as the caller."""
    result = games.act(get_backend(), g.principal, game_id, command, g.idempotency_key, query.get("after"))
    return present(result, query), replay_headers(result.replayed)


def present(result: GameResult, query: Data) -> Game:
    """The game as the caller may see it."""
    return show_game(result.table, g.principal.player.id, paced(result.entries), inputs.language(query))


def replay_headers(replayed: bool) -> dict[str, str]:
    return {"Idempotent-Replayed": "true"} if replayed else {}
