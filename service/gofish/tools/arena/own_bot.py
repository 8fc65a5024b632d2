"""A user's bot at the arena's table: it gets the Game that the API would send, and answers as it would post."""

import json
from collections.abc import Callable, Sequence

import msgspec

from gofish.api.parsing import read_body
from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.bodies import AskBody, GiveBody, LayBody
from gofish.api.schemas.errors import load
from gofish.domain.presenters.game import show_game
from gofish.domain.presenters.language import ENGLISH
from gofish.domain.table.commands import Ask, Command, Give, Lay
from gofish.domain.table.events import Entry
from gofish.domain.table.state import Table, Viewer
from gofish.tools.arena.function import Bot, Json

_COMMANDS: dict[str, tuple[RequestSchema, Callable[..., Command]]] = {
    "ask": (AskBody(), Ask),
    "give": (GiveBody(), Give),
    "lay": (LayBody(), Lay),
}


class OwnBot:
    """Seats a `Bot` as a `Guest`."""

    def __init__(self, name: str, bot: Bot) -> None:
        self.name = name
        self._bot = bot

    def command(self, table: Table, player_id: str, news: Sequence[Entry]) -> Command:
        action, body = self._bot.choose(_game_as_json(table, player_id, news))
        schema, command = _COMMANDS[action]
        return command(**load(schema, read_body(json.dumps(body).encode(), schema)))

    def game_over(self, table: Table, player_id: str, news: Sequence[Entry]) -> None:
        self._bot.game_over(_game_as_json(table, player_id, news))

    def cause_of_refusal(self) -> str | None:
        return self._bot.cause_of_refusal()


def _game_as_json(table: Table, player_id: str, news: Sequence[Entry]) -> Json:
    game: Json = msgspec.json.decode(msgspec.json.encode(show_game(table, Viewer(player_id), news, ENGLISH)))
    return game
