"""Signing up, and what a player can do to their own account."""

import os

from msgspec.structs import replace

from gofish.domain.ids import random_id
from gofish.services import credentials
from gofish.services.auth import Caller, dead_token
from gofish.services.backend import Backend
from gofish.services.games import leave
from gofish.services.own_games import tables_under
from gofish.store import formats, lists, players
from gofish.store.formats import Profile


def sign_up(backend: Backend, name: str) -> tuple[Profile, str]:
    player_id = random_id()
    seconds, micros = map(int, backend.link.one(players.time_beside(player_id)))
    profile = Profile(player_id, name, created_at=seconds * 1000 + micros // 1000, secret=os.urandom(16))
    token = credentials.new_token(player_id)
    keep = backend.settings.player_ttl_millis
    backend.link.one(players.create(player_id, formats.pack(profile), credentials.hash_of(token), keep))
    return profile, token


def rename(caller: Caller, name: str) -> Profile:
    profile = replace(caller.profile(), name=name)
    if not caller.backend.link.one(players.update(caller.id, caller.token_hash, "profile", formats.pack(profile))):
        raise dead_token()
    return profile


def renew_token(caller: Caller) -> tuple[Profile, str]:
    """The old token works until this one is first used, so a lost answer locks nobody out."""
    profile, token = caller.profile(), credentials.new_token(caller.id)
    call = players.update(caller.id, caller.token_hash, "next_token", credentials.hash_of(token))
    if not caller.backend.link.one(call):
        raise dead_token()
    return profile, token


def delete(caller: Caller) -> None:
    """Leave the games first, so that after a failure the token still works to try again."""
    _leave(caller, caller.read(lists.unfinished(caller.id)))
    _leave(caller, caller.backend.link.one(players.delete(caller.id)))  # for any that were joined meanwhile


def _leave(caller: Caller, sort_keys: list[bytes]) -> None:
    for table in filter(None, tables_under(caller.backend, sort_keys).values()):
        leave(caller, table)
