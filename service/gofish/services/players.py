"""Signing up, and what a player can do to their own account."""

import os

from msgspec.structs import replace

from gofish.domain.ids import random_id
from gofish.domain.players import Profile
from gofish.services import credentials, games
from gofish.services.backend import Backend
from gofish.services.principal import Principal, dead_token
from gofish.store.keys import SortKey


def sign_up(backend: Backend, name: str) -> tuple[Profile, str]:
    """A new player, and their token."""
    player_id = random_id()
    profile = Profile(player_id, name, created_at=backend.players.now(player_id), secret=os.urandom(16))
    token = credentials.new_token(player_id)
    backend.players.create(profile, credentials.hash_of(token))
    return profile, token


def rename(backend: Backend, principal: Principal, name: str) -> Profile:
    profile = replace(principal.player, name=name)
    if not backend.players.update(profile, principal.token_hash):
        raise dead_token()
    return profile


def renew_token(backend: Backend, principal: Principal) -> str:
    """The old token works until this one is first used, so a lost answer locks nobody out."""
    token = credentials.new_token(principal.player.id)
    if not backend.players.offer_token(principal.player.id, principal.token_hash, credentials.hash_of(token)):
        raise dead_token()
    return token


def delete(backend: Backend, principal: Principal) -> None:
    """Leave the games first, so that after a failure the token still works to try again."""
    player = principal.player
    _leave(backend, player, backend.lists.unfinished(player.id))
    _leave(backend, player, backend.players.delete(player.id))  # for any that were joined meanwhile


def _leave(backend: Backend, player: Profile, sort_keys: list[SortKey]) -> None:
    for table in filter(None, backend.games.tables(sort_keys).values()):
        games.leave(backend, player, table)
