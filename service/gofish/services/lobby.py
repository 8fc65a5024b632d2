"""Pages of games, newest first."""

from itertools import islice
from typing import Literal

from gofish.domain.ids import ID_PATTERN
from gofish.domain.table.state import Table
from gofish.services.auth import Caller
from gofish.services.commit import lobby_of
from gofish.services.own_games import tables_under
from gofish.services.reading import sort_key_of
from gofish.store import games, lists

Scope = Literal["mine", "open", "live"]

CURSOR_PATTERN = f"[0-9a-f]{{14}}{ID_PATTERN}"
_MAX_ROUNDS = 20  # bounds the work on a list that is mostly stale


def list_games(caller: Caller, scope: Scope, limit: int, cursor: str | None) -> tuple[list[Table], str | None]:
    """A page, and the cursor of the next."""
    caller.profile()
    link, before = caller.backend.link, cursor.encode() if cursor else None
    if scope == "mine":
        sort_keys = lists.of_player(link, caller.id, before, limit + 1)
    else:
        sort_keys = lists.of_lobby(link, scope, before, limit + 1)

    found: list[Table] = []
    for attempt in range(_MAX_ROUNDS):
        batch = list(islice(sort_keys, 100 if attempt else limit + 1))
        found += _still_listed(caller, scope, batch) if batch else []
        if len(found) > limit:
            return found[:limit], sort_key_of(found[limit - 1]).decode()
        if not batch:
            return found, None
    return found, batch[-1].decode()


def _still_listed(caller: Caller, scope: Scope, sort_keys: list[bytes]) -> list[Table]:
    listed, removals = [], []
    for sort_key, table in tables_under(caller.backend, sort_keys).items():
        if table and (table.seat_of(caller.id) is not None if scope == "mine" else lobby_of(table) == scope):
            listed.append(table)
        elif scope == "mine":
            removals.append(lists.forget(caller.id, sort_key))
        elif not table:
            removals.append(games.unlist(sort_key))
    if removals:
        caller.backend.link.run(removals)
    return listed
