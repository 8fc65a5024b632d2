"""Join and leave, and as the host fill or start the table."""

from flask import Blueprint

from gofish.api.auth import player_or_admin
from gofish.api.operations import operation
from gofish.api.routes.common import CHANGE_ERRORS, GameAndHeaders, act
from gofish.api.schemas.base import Data
from gofish.api.schemas.bodies import BotBody, ChangeBody, JoinBody, PolicyBody, RemoveBody
from gofish.api.schemas.queries import GameQuery
from gofish.domain.presenters.game import Game
from gofish.domain.table import commands
from gofish.errors import Code

blueprint = Blueprint("seats", __name__, url_prefix="/v1/games/<game_id:game_id>")

_HOST_ERRORS: tuple[Code, ...] = (*CHANGE_ERRORS, "not_host", "game_already_started")


@blueprint.post("/join")
@operation(
    body=JoinBody,
    query=GameQuery,
    response=Game,
    idempotent=True,
    errors=(*CHANGE_ERRORS, "not_invited", "game_already_started", "too_many_games", "too_many_changes"),
    example={"give_policy": "all"},
)
def join_game(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Take the next seat.

    The last seat taken starts the game. If you are seated already, that is fine, and a stand-in gives your seat back.
    In a rated game or a tournament's it does so twice at most.
    """
    return act(game_id, commands.Join(**body), query)


@blueprint.post("/decline")
@operation(
    body=ChangeBody,
    query=GameQuery,
    response=Game,
    idempotent=True,
    errors=(*CHANGE_ERRORS, "not_invited", "game_already_started"),
)
def decline_game(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Say no to an invitation.

    You leave `invited`, and can no longer join. The event names nobody.
    """
    return act(game_id, commands.Decline(**body), query)


@blueprint.patch("/seats/me")
@operation(
    body=PolicyBody,
    query=GameQuery,
    response=Game,
    errors=("not_seated", "game_over", "too_many_changes"),
    example={"give_policy": "decide"},
)
def set_give_policy(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Change what you give when asked.

    There is no event, and nothing changes for anybody else. It does not answer a give that is already awaited.
    """
    return act(game_id, commands.SetPolicy(**body), query)


@blueprint.post("/leave")
@operation(body=ChangeBody, query=GameQuery, response=Game, idempotent=True, errors=CHANGE_ERRORS)
def leave_game(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Leave.

    Before the deal your seat is freed. After it a stand-in plays for you; join again before the end, or forfeit.
    In a rated game or a tournament's, if you have made a move and everybody else has gone, this claims the win.
    """
    return act(game_id, commands.Leave(**body), query)


@blueprint.post("/bots")
@player_or_admin
@operation(
    body=BotBody,
    query=GameQuery,
    response=Game,
    idempotent=True,
    errors=(*_HOST_ERRORS, "too_many_changes"),
    example={"level": "hard"},
)
def add_bot(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Seat a bot.

    For the host or the admin key alone, while the game waits.
    """
    return act(game_id, commands.AddBot(**body), query)


@blueprint.post("/remove")
@player_or_admin
@operation(
    body=RemoveBody,
    query=GameQuery,
    response=Game,
    idempotent=True,
    errors=(*_HOST_ERRORS, "invalid_target"),
    example={"target": 1},
)
def remove_player(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Remove a player or a bot.

    For the host, while the game waits. The admin key alone may remove anybody, and in a running game hands their seat
    to a stand-in. A removed player cannot join again.
    """
    return act(game_id, commands.Remove(**body), query)


@blueprint.post("/start")
@player_or_admin
@operation(body=ChangeBody, query=GameQuery, response=Game, idempotent=True, errors=(*_HOST_ERRORS, "too_few_players"))
def start_game(game_id: str, body: Data, query: Data) -> GameAndHeaders:
    """Start with those who are seated.

    For the host or the admin key alone, with two or more at the table.
    """
    return act(game_id, commands.Start(**body), query)
