"""Pages of games, newest first. An entry of a stored list may be stale, so each is checked against its game."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from gofish.domain.table.state import Status, Table
from gofish.services.games.invitations import Invitations
from gofish.services.games.own_games import OwnGames
from gofish.store.games import GameRepository
from gofish.store.keys import Index, SortKey, sort_key_of
from gofish.store.lists import ListRepository, Lobby, Removal, lobby_of

Awaiting = Literal["turn", "invited"]

_UNFINISHED: tuple[Index, ...] = ("waiting", "playing")
_ADMIN_INDEXES: tuple[Index, ...] = (*_UNFINISHED, "finished")
_MAX_ROUNDS = 20  # bounds the work on a list that is mostly stale


class Page(Struct, frozen=True):
    tables: list[Table]
    next_cursor: SortKey | None


class GameLists:
    def __init__(
        self, games: GameRepository, lists: ListRepository, own_games: OwnGames, invitations: Invitations
    ) -> None:
        self._games = games
        self._lists = lists
        self._own_games = own_games
        self._invitations = invitations

    def of_player(
        self, player_id: str, statuses: Collection[Status] | None, limit: int, cursor: SortKey | None
    ) -> Page:
        def is_wanted(table: Table) -> bool:
            return not statuses or (table.status in statuses and (table.is_over or table.occupies(player_id)))

        if statuses and set(statuses) <= set(_UNFINISHED):
            return page_of(list(filter(is_wanted, self._own_games.unfinished(player_id))), limit, cursor)

        def still_listed(sort_keys: list[SortKey]) -> list[Table]:
            tables = self._games.tables(sort_keys)
            own = {key: table for key, table in tables.items() if table and table.seat_of(player_id) is not None}
            stale = [Removal(key, "left" if tables[key] else "gone") for key in tables.keys() - own.keys()]
            self._lists.remove(player_id, stale)
            return list(filter(is_wanted, own.values()))

        return _page(self._lists.of_player(player_id, cursor, limit + 1), still_listed, limit)

    def awaiting(self, player_id: str, scope: Awaiting) -> list[Table]:
        """All the games that wait for the player to move, or to sit down."""
        if scope == "invited":
            return self._invitations.waiting(player_id)
        return [table for table in self._own_games.unfinished(player_id) if table.player_to_move == player_id]

    def public(self, lobby: Lobby, limit: int, cursor: SortKey | None) -> Page:
        return self._indexed([lobby], lambda table: lobby_of(table) == lobby, limit, cursor)

    def of_everybody(self, statuses: Collection[Status] | None, limit: int, cursor: SortKey | None) -> Page:
        """The admin's list, which has private games too. Without `statuses`, it has the unfinished games."""
        indexes = [index for index in _ADMIN_INDEXES if index in (statuses or _UNFINISHED)]
        return self._indexed(indexes, lambda table: table.status in indexes, limit, cursor)

    def _indexed(
        self, indexes: list[Index], is_wanted: Callable[[Table], bool], limit: int, cursor: SortKey | None
    ) -> Page:
        def still_listed(sort_keys: list[SortKey]) -> list[Table]:
            tables = self._games.tables(sort_keys)
            # An index is in the same partition as its games, so a restore brings back both or neither.
            self._lists.remove_expired(key for key in sort_keys if not tables.get(key))
            return [table for table in tables.values() if table and is_wanted(table)]

        return _page(self._lists.indexed(indexes, cursor, limit + 1), still_listed, limit)


def page_of(tables: list[Table], limit: int, cursor: SortKey | None) -> Page:
    """A page of a list that is short enough to load whole."""
    older = sorted((each for each in tables if not cursor or sort_key_of(each) < cursor), key=sort_key_of, reverse=True)
    return Page(older[:limit], sort_key_of(older[limit - 1]) if len(older) > limit else None)


def _page(sort_keys: Iterator[SortKey], still_listed: Callable[[list[SortKey]], list[Table]], limit: int) -> Page:
    """Load games until there is one more than a page holds, which shows that there is a next page."""
    found: list[Table] = []
    for attempt in range(_MAX_ROUNDS):
        batch = list(islice(sort_keys, 100 if attempt else limit + 1))
        found += still_listed(batch)
        if len(found) > limit:
            return Page(found[:limit], sort_key_of(found[limit - 1]))
        if not batch:
            return Page(found, None)
    return Page(found, batch[-1])
