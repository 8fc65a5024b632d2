"""Pages of games, newest first."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from gofish.domain.table.state import Table
from gofish.services.backend import Backend
from gofish.services.principal import Principal
from gofish.store.keys import SortKey, sort_key_of
from gofish.store.lists import Lobby, Removal, lobby_of

Scope = Literal["mine", "open", "live"]

_MAX_ROUNDS = 20  # bounds the work on a list that is mostly stale


class Page(Struct, frozen=True):
    tables: list[Table]
    next_cursor: SortKey | None


def list_games(backend: Backend, principal: Principal, scope: Scope, limit: int, cursor: SortKey | None) -> Page:
    if scope == "mine":
        player_id = principal.player.id
        return _page(backend.lists.of_player(player_id, cursor, limit + 1), partial(_own, backend, player_id), limit)
    return _page(backend.lists.of_lobby(scope, cursor, limit + 1), partial(_in_lobby, backend, scope), limit)


def _page(sort_keys: Iterator[SortKey], still_listed: Callable[[list[SortKey]], list[Table]], limit: int) -> Page:
    found: list[Table] = []
    for attempt in range(_MAX_ROUNDS):
        batch = list(islice(sort_keys, 100 if attempt else limit + 1))
        found += still_listed(batch)
        if len(found) > limit:
            return Page(found[:limit], sort_key_of(found[limit - 1]))
        if not batch:
            return Page(found, None)
    return Page(found, batch[-1])


def _own(backend: Backend, player_id: str, sort_keys: list[SortKey]) -> list[Table]:
    tables = backend.games.tables(sort_keys)
    own = {key: table for key, table in tables.items() if table and table.seat_of(player_id) is not None}
    backend.lists.remove(player_id, map(Removal, tables.keys() - own.keys()))
    return list(own.values())


def _in_lobby(backend: Backend, lobby: Lobby, sort_keys: list[SortKey]) -> list[Table]:
    tables = backend.games.tables(sort_keys)
    backend.lists.remove_expired(key for key, table in tables.items() if not table)
    return [table for table in tables.values() if table and lobby_of(table) == lobby]
