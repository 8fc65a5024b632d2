"""Who sits at a table."""

from gofish.api.answers import Answer
from gofish.api.operations import Incoming, Resource
from gofish.api.routes.changes import act, change
from gofish.api.schemas.bodies import BotBody, JoinBody, PolicyBody, RemoveBody
from gofish.api.schemas.queries import GameQuery
from gofish.domain.presenters.game import Game
from gofish.domain.table import commands

resource = Resource("Seats", "Join and leave, and as the host fill or start the table.")


@change(
    resource,
    "join",
    *("not_invited", "game_already_started", "too_many_games", "too_many_changes"),
    body=JoinBody,
    example={"give_policy": "all"},
)
def join_game(incoming: Incoming) -> Answer:
    """Take the next seat.

    The last seat taken starts the game. If you are seated already, that is fine, and a stand-in gives your seat back.
    """
    return act(incoming, commands.Join)


@resource.operation(
    "PATCH",
    "/v1/games/{id}/seats/me",
    Game,
    body=PolicyBody(),
    query=GameQuery(),
    example={"give_policy": "decide"},
    refusals=("game_over", "too_many_changes"),
)
def set_give_policy(incoming: Incoming) -> Answer:
    """Change what you give when asked.

    There is no event, and nothing changes for anybody else. It does not answer a give that is already awaited.
    """
    return act(incoming, commands.SetPolicy)


@change(resource, "leave")
def leave_game(incoming: Incoming) -> Answer:
    """Leave.

    Before the deal your seat is freed. After it a stand-in plays for you; join again before the end, or forfeit.
    """
    return act(incoming, commands.Leave)


@change(
    resource, "bots", "not_host", "game_already_started", "too_many_changes", body=BotBody, example={"level": "hard"}
)
def add_bot(incoming: Incoming) -> Answer:
    """Seat a bot.

    For the host, while the game waits.
    """
    return act(incoming, commands.AddBot)


@change(
    resource, "remove", "not_host", "game_already_started", "invalid_target", body=RemoveBody, example={"target": 1}
)
def remove_player(incoming: Incoming) -> Answer:
    """Remove a player or a bot.

    For the host, while the game waits. A removed player cannot join again.
    """
    return act(incoming, commands.Remove)


@change(resource, "start", "not_host", "game_already_started", "too_few_players")
def start_game(incoming: Incoming) -> Answer:
    """Start with those who are seated.

    For the host, with two or more at the table.
    """
    return act(incoming, commands.Start)
