"""Keeping a player's lists of games: noted before they sit down, and tidied when they are read."""

from collections.abc import Sequence

from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.services.auth import Caller, dead_token
from gofish.services.backend import Backend
from gofish.services.reading import sort_key_of
from gofish.store import games, keys, lists
from gofish.store.formats import unpack_state
from gofish.store.redis.calls import checked

MAX_UNFINISHED = 100


def note(caller: Caller, table: Table, now: Millis) -> None:
    """List the game for the caller, or refuse if they have too many."""
    link, sort_key = caller.backend.link, sort_key_of(table)
    noted = link.one(lists.note(caller.id, sort_key, unless_unfinished=MAX_UNFINISHED))
    if noted == lists.TOO_MANY:
        if _tidy(caller, now) >= MAX_UNFINISHED:
            raise ServiceError(
                "too_many_games",
                f"You are in {MAX_UNFINISHED} unfinished games. Finish or leave one: GET /v1/games lists them.",
            )
        noted = link.one(lists.note(caller.id, sort_key))
    if noted is lists.NO_PLAYER:
        raise dead_token()


def tables_under(backend: Backend, sort_keys: Sequence[bytes]) -> dict[bytes, Table | None]:
    """Each sort_key's table, or `None` if it is gone. One that cannot be read is left out, to harm no other."""
    tables: dict[bytes, Table | None] = {}
    replies = backend.link.run([games.state(keys.game_id_in(sort_key)) for sort_key in sort_keys]) if sort_keys else []
    for sort_key, reply in zip(sort_keys, replies, strict=True):
        try:
            table = None if checked(reply) is None else unpack_state(reply)
        except ServiceError as refusal:
            if refusal.code != "unreadable":
                raise
        else:
            tables[sort_key] = table if table and sort_key_of(table) == sort_key else None
    return tables


def _tidy(caller: Caller, now: Millis) -> int:
    """Drop what has ended or expired, and count the games that truly are unfinished."""
    backend, player_id = caller.backend, caller.id
    may_have_expired = keys.sort_key(max(now - backend.settings.game_ttl_millis, 0) * 1000, "")
    unfinished, old = map(
        checked, backend.link.run([lists.unfinished(player_id), lists.oldest(player_id, may_have_expired)])
    )
    count, removals = 0, []
    for sort_key, table in tables_under(backend, list({*unfinished, *old})).items():
        if not table:
            removals.append(lists.forget(player_id, sort_key))
        elif table.occupies(player_id):
            count += 1
        else:
            is_seated = table.seat_of(player_id) is not None
            removals.append(lists.forget(player_id, sort_key, keep_listed=is_seated, can_be_joined=not table.is_over))
    if removals:
        backend.link.run(removals)
    return count
