"""A caller who has been authenticated."""

from msgspec import Struct

from gofish.domain.players import Profile
from gofish.errors import ServiceError
from gofish.store.players import Usage

WRONG_TOKEN = "That token is wrong, replaced or expired. Use your newest, or sign up at POST /v1/players."


class Principal(Struct, frozen=True):
    player: Profile
    token_hash: bytes
    usage: Usage


def dead_token() -> ServiceError:
    return ServiceError("unauthenticated", WRONG_TOKEN)
