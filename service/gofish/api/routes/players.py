"""A name and a token are all that a player is."""

from flask import Blueprint, g

from gofish.api.auth import sign_up_key, token_only
from gofish.api.context import services
from gofish.api.operations import operation
from gofish.api.schemas.base import Data
from gofish.api.schemas.bodies import NameBody
from gofish.domain.presenters.player import Player, PlayerWithToken, show_player, show_player_with_token

blueprint = Blueprint("players", __name__, url_prefix="/v1/players")


@blueprint.post("")
@sign_up_key
@operation(body=NameBody, response=PlayerWithToken, status=201, example={"name": "Ada"})
def sign_up(body: Data) -> PlayerWithToken:
    """Sign up.

    Needs no token, unless the service has a sign-up key: then send that as the bearer token. Each call makes
    another player, whatever its `Idempotency-Key`.
    """
    return show_player_with_token(*services().accounts.sign_up(body["name"]))


@blueprint.get("/me")
@operation(response=Player)
def read_me() -> Player:
    """Read who you are.

    The player whose token this is.
    """
    return show_player(g.principal.player)


@blueprint.patch("/me")
@operation(body=NameBody, response=Player, example={"name": "Ada L."})
def rename_me(body: Data) -> Player:
    """Change your name.

    Games that you have already joined keep the old one.
    """
    return show_player(services().accounts.rename_self(g.principal, body["name"]))


@blueprint.delete("/me")
@operation(status=204)
def delete_me() -> None:
    """Delete yourself.

    You leave every unfinished game, and your token stops working. Within a minute, all your seats and events say
    `Deleted player`, your results are gone, and you are off every ladder.
    """
    services().accounts.delete_self(g.principal)


@blueprint.post("/me/token")
@token_only
@operation(response=PlayerWithToken)
def renew_token() -> PlayerWithToken:
    """Get a new token.

    The old one, with its tickets and streams, stops when the new one is first used, on any route. Until then the old
    one can ask again, which replaces the new one. So a lost answer loses nothing.
    """
    return show_player_with_token(g.principal.player, services().tokens.renew(g.principal))
