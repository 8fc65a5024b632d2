"""Players and their tokens."""

from typing import Annotated

from msgspec import Meta, Struct

from gofish.api.answers import Answer, answer, no_content
from gofish.api.operations import Incoming, Resource
from gofish.api.schemas.bodies import NameBody
from gofish.domain.presenters.times import Time, time_at
from gofish.services import players
from gofish.store.formats import Profile

resource = Resource("Players", "A name and a token are all that a player is.")


class Player(Struct):
    """You. Others see your id and your name at a table."""

    id: str
    name: str
    created_at: Time


class PlayerWithToken(Player):
    """You, with a new token."""

    token: Annotated[str, Meta(description="Shown once: only its hash is stored.")]


@resource.operation(
    "POST", "/v1/players", PlayerWithToken, status=201, body=NameBody(), example={"name": "Ada"}, access="sign_up"
)
def sign_up(incoming: Incoming) -> Answer:
    """Sign up.

    Needs no token, unless the service has a sign-up key: then send that as the bearer token.
    """
    return answer(_with_token(*players.sign_up(incoming.backend, incoming.body["name"])), 201)


@resource.operation("GET", "/v1/players/me", Player)
def read_me(incoming: Incoming) -> Answer:
    """Read who you are."""
    return answer(_player(incoming.caller.profile()))


@resource.operation("PATCH", "/v1/players/me", Player, body=NameBody(), example={"name": "Ada L."})
def rename_me(incoming: Incoming) -> Answer:
    """Change your name.

    Games that you have already joined keep the old one.
    """
    return answer(_player(players.rename(incoming.caller, incoming.body["name"])))


@resource.operation("DELETE", "/v1/players/me", None, status=204)
def delete_me(incoming: Incoming) -> Answer:
    """Delete yourself.

    You leave every unfinished game, and your token stops working.
    """
    players.delete(incoming.caller)
    return no_content()


@resource.operation("POST", "/v1/players/me/token", PlayerWithToken)
def renew_token(incoming: Incoming) -> Answer:
    """Get a new token.

    The old one, with its tickets and streams, stops when the new one is first used. So a lost answer loses nothing.
    """
    return answer(_with_token(*players.renew_token(incoming.caller)))


def _player(profile: Profile) -> Player:
    return Player(profile.id, profile.name, time_at(profile.created_at))


def _with_token(profile: Profile, token: str) -> PlayerWithToken:
    return PlayerWithToken(profile.id, profile.name, time_at(profile.created_at), token)
