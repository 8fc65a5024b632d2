"""What the routes that change a game have in common."""

from collections.abc import Callable
from typing import Any

from gofish.api.answers import REPLAYED, Answer, Headers, answer
from gofish.api.operations import Handler, Incoming, Resource
from gofish.api.schemas.base import RequestSchema
from gofish.api.schemas.bodies import ChangeBody
from gofish.api.schemas.queries import GameQuery
from gofish.domain.presenters.game import Game, show_game
from gofish.domain.table.commands import Command
from gofish.errors import Code
from gofish.services import games
from gofish.services.reading import Reading


def change(
    resource: Resource, name: str, *refusals: Code, body: type[RequestSchema] = ChangeBody, **details: Any
) -> Callable[[Handler], Handler]:
    """Declare `POST /v1/games/{id}/name`."""
    return resource.operation(
        "POST",
        f"/v1/games/{{id}}/{name}",
        Game,
        body=body(),
        query=GameQuery(),
        refusals=("stale_version", "game_over", *refusals),
        **details,
    )


def act(incoming: Incoming, command: type[Command]) -> Answer:
    """Carry out the command that the body describes."""
    reading = games.act(incoming.caller, incoming.game_id, command(**incoming.body), incoming.key, incoming.after)
    return answer_change(incoming, reading)


def answer_change(incoming: Incoming, reading: Reading, status: int = 200) -> Answer:
    headers: Headers = [REPLAYED] if reading.replayed else []
    if status == 201:
        incoming.exchange.game_id = reading.table.id
        headers.append(("Location", f"/v1/games/{reading.table.id}"))
    return answer(show_game(reading.table, incoming.caller.id, reading.entries, incoming.language), status, headers)
