"""Lists of games: each player's own, and the lobbies. An entry may be out of date, so check it against its game."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, cast

from msgspec import Struct

from gofish.domain.table.state import Millis, Table
from gofish.store import keys
from gofish.store.keys import Index, SortKey
from gofish.store.redis.calls import Call, Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable

Lobby = Literal["open", "live"]
AddOutcome = Literal["added", "too_many", "too_many_today", "suspended", "no_player"]

_NOTE = Script("note_game")
_FORGET = Script("forget_game")
_UNLIST = Script("unlist")
_LOBBIES: dict[str, Lobby] = {"waiting": "open", "playing": "live"}
_SECONDS_FOR_A_JOIN = 60
_BATCH = 128


class Removal(Struct, frozen=True):
    """A game that no longer counts as one of a player's unfinished ones."""

    key: SortKey
    # "listed" stays among the player's games, "left" is remembered only so that their name can be erased from it, and
    # "gone" has expired.
    fate: Literal["listed", "left", "gone"]
    # If the game can be joined, an entry that was just added is kept: the player's join may be about to commit.
    can_be_joined: bool = True


def lobby_of(table: Table) -> Lobby | None:
    return _LOBBIES.get(table.status) if table.setup.visibility == "public" else None


class ListRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def add(self, player_id: str, table: Table, max_unfinished: int = 0, max_opened: int = 0) -> AddOutcome:
        """List a game for a player who is about to sit down in it. With `max_opened`, it counts as opened by them."""
        call = _NOTE(keys.of_player(player_id), keys.sort_key_of(table), max_unfinished, max_opened, table.id)
        return cast(AddOutcome, self._client.one(call).decode())

    def unfinished(self, player_id: str) -> list[SortKey]:
        return keys.sort_keys_in(self._client.one(command("ZRANGE", keys.of_player(player_id)[2], 0, -1)))

    def oldest(self, player_id: str, before: Millis) -> list[SortKey]:
        """Some of the games that the player has sat at, and that were created before this time."""
        bound = "(" + keys.sort_key(max(before, 0) * 1000, "")
        names = keys.of_player(player_id)[1::2]
        calls = [command("ZRANGE", name, "-", bound, "BYLEX", "LIMIT", 0, 2 * _BATCH) for name in names]
        return [key for reply in self._client.run(calls) if isinstance(reply, list) for key in keys.sort_keys_in(reply)]

    def history(self, player_id: str, most: int) -> list[SortKey]:
        """The newest of the games that may hold a deleted player's name."""
        return keys.sort_keys_in(self._client.one(_newest(keys.of_player(player_id)[3], None, most)))

    def drop_from_history(self, player_id: str, sort_keys: Sequence[SortKey]) -> None:
        self._client.one(command("ZREM", keys.of_player(player_id)[3], *sort_keys))

    def remove(self, player_id: str, removals: Iterable[Removal]) -> None:
        names = keys.of_player(player_id)[1:]
        self._tidy(_FORGET(names, each.key, _SECONDS_FOR_A_JOIN * each.can_be_joined, each.fate) for each in removals)

    def remove_expired(self, sort_keys: Iterable[SortKey]) -> None:
        """Take games that are gone out of every index."""
        self._tidy(map(_unlist, sort_keys))

    def of_player(self, player_id: str, before: SortKey | None, expected: int) -> Iterator[SortKey]:
        """The player's games, newest first, fetched as they are needed."""
        name = keys.of_player(player_id)[1]
        return self._continued(name, self._client.one(_newest(name, before, expected)), expected)

    def indexed(self, indexes: Sequence[Index], before: SortKey | None, expected: int) -> Iterator[SortKey]:
        """The games in these indexes, newest first, merged from every partition."""
        # Ids are random, so a page seldom needs more than a few from one partition, however long the lists are.
        few = 4 + expected // 16
        names = [getattr(partition, index) for partition in keys.PARTITIONS for index in indexes]
        heads = self._client.run([_newest(name, before, few) for name in names])
        lists = []
        for name, head in zip(names, heads, strict=True):
            with unless_unreadable():  # A damaged index must not hide the other partitions' games.
                lists += [self._continued(name, head, few)] if checked(head) else []
        return heapq.merge(*lists, reverse=True)

    def _continued(self, name: str, reply: list[bytes], asked_for: int) -> Iterator[SortKey]:
        yield from (batch := keys.sort_keys_in(reply))
        while len(batch) == asked_for:
            batch, asked_for = keys.sort_keys_in(self._client.one(_newest(name, batch[-1], _BATCH))), _BATCH
            yield from batch

    def _tidy(self, calls: Iterable[Call]) -> None:
        """Remove entries that are out of date. A failure is only logged, since the next reader will remove them."""
        if batch := list(calls):
            self._client.run(batch)


def _unlist(key: SortKey) -> Call:
    game_id = keys.game_id_in(key)
    partition = keys.partition_of(game_id)
    return _UNLIST(
        (
            keys.of_game(game_id)[0],
            partition.deadlines,
            partition.open,
            partition.live,
            partition.waiting,
            partition.playing,
            partition.finished,
        ),
        key,
    )


def _newest(name: str, before: SortKey | None, count: int) -> Call:
    return command("ZRANGE", name, f"({before}" if before else "+", "-", "BYLEX", "REV", "LIMIT", 0, count)
