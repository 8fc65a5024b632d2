"""Keeping a player's lists of games: a game is added before they sit down, and removed when a reader finds it stale."""

from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.services.backend import Backend
from gofish.services.principal import dead_token
from gofish.store.lists import Added, Removal

MAX_UNFINISHED = 100


def add(backend: Backend, player_id: str, table: Table, now: Millis) -> None:
    """List the game for the player, or refuse if they have too many."""
    added = backend.lists.add(player_id, table, MAX_UNFINISHED)
    if added is Added.TOO_MANY:
        if _tidy(backend, player_id, now) >= MAX_UNFINISHED:
            raise ServiceError(
                "too_many_games",
                f"You are in {MAX_UNFINISHED} unfinished games. Finish or leave one: GET /v1/games lists them.",
            )
        added = backend.lists.add(player_id, table)
    if added is Added.NO_PLAYER:
        raise dead_token()


def _tidy(backend: Backend, player_id: str, now: Millis) -> int:
    """Drop what has ended or expired, and count the games that truly are unfinished."""
    may_have_expired = backend.lists.oldest(player_id, before=now - backend.settings.game_ttl_millis)
    count, removals = 0, []
    for key, table in backend.games.tables(list({*backend.lists.unfinished(player_id), *may_have_expired})).items():
        if not table:
            removals.append(Removal(key))
        elif table.occupies(player_id):
            count += 1
        else:
            is_seated = table.seat_of(player_id) is not None
            removals.append(Removal(key, keep_listed=is_seated, can_be_joined=not table.is_over))
    backend.lists.remove(player_id, removals)
    return count
