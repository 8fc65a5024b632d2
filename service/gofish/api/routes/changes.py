"""What the routes that change a game have in common."""

from collections.abc import Callable
from typing import Any

from gofish.actions import playing
from gofish.actions.reading import Reading
from gofish.api.answers import REPLAYED, Answer, Headers, answer
from gofish.api.input.bodies import ChangeBody
from gofish.api.input.queries import GameQuery
from gofish.api.input.strict import Strict
from gofish.api.operations import Handler, Incoming, Resource
from gofish.refusal import Code
from gofish.table.commands import Command
from gofish.views.game import Game, show_game


def change(
    resource: Resource, name: str, *refusals: Code, body: type[Strict] = ChangeBody, **details: Any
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
    reading = playing.act(incoming.caller, incoming.game_id, command(**incoming.body), incoming.key, incoming.after)
    return answer_change(incoming, reading)


def answer_change(incoming: Incoming, reading: Reading, status: int = 200) -> Answer:
    headers: Headers = [REPLAYED] if reading.replayed else []
    if status == 201:
        incoming.exchange.game_id = reading.table.id
        headers.append(("Location", f"/v1/games/{reading.table.id}"))
    return answer(show_game(reading.table, incoming.caller.id, reading.entries, incoming.language), status, headers)
