"""A player and their credentials, as they and the admin see them."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from gofish.domain import players
from gofish.domain.presenters.times import Time, optional_time, time_at

_Secret = Annotated[str, Meta(description="Shown once: only its hash is stored.")]


class Player(Struct):
    """A player. Others see only the id and the name, at a table."""

    id: str
    name: str
    created_at: Time
    external_id: Annotated[str | None, Meta(description="Who this is to the admin's backend, which manages them.")]
    suspended: bool


class PlayerWithToken(Player):
    """You, with a new token."""

    token: _Secret


class PlayerPage(Struct):
    """Players, in no particular order. A page may be short or empty before the last, whose `next_cursor` is null."""

    players: list[Player]
    next_cursor: str | None


class Token(Struct):
    """One of a player's tokens."""

    id: str
    label: str | None
    created_at: Time
    expires_at: Time | None


class IssuedToken(Token):
    """A new token, for one device."""

    token: _Secret


class TokenList(Struct):
    """A player's tokens, oldest first."""

    tokens: list[Token]


class Ticket(Struct):
    """Opens one game's stream as you, and nothing else, for as long as the game and your token last."""

    ticket: str


def show_player(profile: players.Profile) -> Player:
    return Player(profile.id, profile.name, time_at(profile.created_at), profile.external_id, profile.suspended)


def show_player_with_token(profile: players.Profile, token: str) -> PlayerWithToken:
    return PlayerWithToken(**asdict(show_player(profile)), token=token)


def show_token(token: players.Token) -> Token:
    return Token(token.id, token.label, time_at(token.created_at), optional_time(token.expires_at))


def show_issued_token(token: players.Token, secret: str) -> IssuedToken:
    return IssuedToken(**asdict(show_token(token)), token=secret)
