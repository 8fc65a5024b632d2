"""Lists of games' sort_keys: each player's own, and the lobbies. An entry is a hint, to check against its game."""

import heapq
from collections.abc import Iterator

from gofish.store import keys
from gofish.store.games import Lobby
from gofish.store.redis.calls import Call, Script, checked, command
from gofish.store.redis.client import RedisClient

TOO_MANY, NO_PLAYER = 0, None  # what `note` may answer

_NOTE = Script("note_game", durable=True)
_FORGET = Script("forget_game")
_SECONDS_FOR_A_JOIN = 60
_BATCH = 128


def note(player_id: str, sort_key: bytes, unless_unfinished: int = 0) -> Call:
    return _NOTE(keys.of_player(player_id), sort_key, unless_unfinished)


def unfinished(player_id: str) -> Call:
    return command("ZRANGE", keys.of_player(player_id)[2], 0, -1)


def oldest(player_id: str, before: bytes) -> Call:
    return command("ZRANGE", keys.of_player(player_id)[1], "-", b"(" + before, "BYLEX", "LIMIT", 0, 2 * _BATCH)


def forget(player_id: str, sort_key: bytes, *, keep_listed: bool = False, can_be_joined: bool = True) -> Call:
    """Stop counting a game as unfinished and, unless `keep_listed`, as the player's at all."""
    _, games, unfinished_games = keys.of_player(player_id)
    from_lists = (unfinished_games,) if keep_listed else (unfinished_games, games)
    return _FORGET(from_lists, sort_key, _SECONDS_FOR_A_JOIN if can_be_joined else 0)


def of_player(link: RedisClient, player_id: str, before: bytes | None, expected: int) -> Iterator[bytes]:
    """The player's sort_keys, newest first, fetched as they are needed."""
    key = keys.of_player(player_id)[1]
    return _continued(link, key, link.one(_newest(key, before, expected)), expected)


def of_lobby(link: RedisClient, lobby: Lobby, before: bytes | None, expected: int) -> Iterator[bytes]:
    """A lobby's sort_keys, newest first, merged from every partition."""
    # Ids are random, so a page seldom needs more than a few from one partition, however long the lists are.
    few = 4 + expected // 16
    names = [partition.open if lobby == "open" else partition.live for partition in keys.PARTITIONS]
    heads = link.run([_newest(key, before, few) for key in names])
    lists = [_continued(link, key, checked(head), few) for key, head in zip(names, heads, strict=True) if head]
    return heapq.merge(*lists, reverse=True)


def _continued(link: RedisClient, key: str, batch: list[bytes], asked_for: int) -> Iterator[bytes]:
    yield from batch
    while len(batch) == asked_for:
        batch, asked_for = link.one(_newest(key, batch[-1], _BATCH)), _BATCH
        yield from batch


def _newest(key: str, before: bytes | None, count: int) -> Call:
    return command("ZRANGE", key, b"(" + before if before else "+", "-", "BYLEX", "REV", "LIMIT", 0, count)
