"""A player, as they see themselves."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from gofish.domain.players import Profile
from gofish.domain.presenters.times import Time, time_at


class Player(Struct):
    """You. Others see your id and your name at a table."""

    id: str
    name: str
    created_at: Time


class PlayerWithToken(Player):
    """You, with a new token."""

    token: Annotated[str, Meta(description="Shown once: only its hash is stored.")]


class Ticket(Struct):
    """Opens one game's stream as you, and nothing else, for as long as the game and your token last."""

    ticket: str


def show_player(profile: Profile) -> Player:
    return Player(profile.id, profile.name, time_at(profile.created_at))


def show_player_with_token(profile: Profile, token: str) -> PlayerWithToken:
    return PlayerWithToken(**asdict(show_player(profile)), token=token)
