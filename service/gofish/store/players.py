"""The calls that read and write players."""

from typing import Literal

from gofish.store import keys
from gofish.store.redis.calls import Call, Script, command

_AUTHENTICATE = Script("authenticate")
_COUNT_ADDRESS = Script("count_address")
_CREATE = Script("create_player", durable=True)
_UPDATE = Script("update_player", durable=True)
_DELETE = Script("delete_player", durable=True)


def authenticate(player_id: str, token_hash: bytes, keep_millis: int) -> Call:
    return _AUTHENTICATE(keys.of_player(player_id), token_hash, keep_millis)


def profile_and_token(player_id: str) -> Call:
    """A look that counts as no request."""
    return command("HMGET", keys.of_player(player_id)[0], "profile", "token")


def exists(player_id: str) -> Call:
    return command("EXISTS", keys.of_player(player_id)[0])


def count_address(address: str) -> Call:
    return _COUNT_ADDRESS((keys.of_address(address),))


def create(player_id: str, profile: bytes, token_hash: bytes, keep_millis: int) -> Call:
    return _CREATE(keys.of_player(player_id)[:1], profile, token_hash, keep_millis)


def update(player_id: str, token_hash: bytes, field: Literal["profile", "next_token"], value: bytes) -> Call:
    return _UPDATE(keys.of_player(player_id)[:1], token_hash, field, value)


def delete(player_id: str) -> Call:
    return _DELETE(keys.of_player(player_id))


def time_beside(player_id: str) -> Call:
    """The clock of the server that keeps this player."""
    return Call(keys.of_player(player_id)[0], ("TIME",))
