"""The calls that read and write games."""

from collections.abc import Sequence
from typing import Literal

from gofish.store import keys
from gofish.store.redis.calls import Call, Script, command

Lobby = Literal["open", "live"]

REVISION_BYTES = 8

_LOAD = Script("load")
# Sent twice, a commit would lose the race to itself, and the reload would play the move again.
_COMMIT = Script("commit", durable=True, repeatable=False)
_CLAIM = Script("claim")
_UNLIST = Script("unlist")


def load(game_id: str, after: int | None, receipt_name: bytes) -> Call:
    return _LOAD(keys.of_game(game_id), -1 if after is None else after, receipt_name)


def state(game_id: str) -> Call:
    return command("GET", keys.of_game(game_id)[0])


def commit(
    game_id: str,
    *,
    loaded_revision: bytes,
    state: bytes,
    events: Sequence[bytes],
    receipt: tuple[bytes, bytes] | None,
    expires_at: int,
    sort_key: bytes,
    deadline: int | None,
    lobby: Lobby | None,
) -> Call:
    partition = keys.partition_of(game_id)
    return _COMMIT(
        (*keys.of_game(game_id), partition.deadlines, partition.open, partition.live),
        loaded_revision,
        state,
        expires_at,
        sort_key,
        deadline or "",
        lobby or "",
        *(receipt or ("", "")),
        keys.channel_of(game_id),
        *events,
    )


def claim_deadlines(partition: keys.Partition, most: int, for_millis: int) -> Call:
    return _CLAIM((partition.deadlines,), most, for_millis)


def unlist(sort_key: bytes) -> Call:
    game_id = keys.game_id_in(sort_key)
    partition = keys.partition_of(game_id)
    return _UNLIST((keys.of_game(game_id)[0], partition.deadlines, partition.open, partition.live), sort_key)
