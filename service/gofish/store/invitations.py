"""Each player's list of the games that invite them. An entry may be out of date, so check it against its game."""

from collections.abc import Sequence
from typing import NamedTuple

from gofish.domain.table.state import Millis
from gofish.store import keys
from gofish.store.keys import SORT_KEY_LENGTH, SortKey
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient

_INVITE = Script("invite")


class Invitation(NamedTuple):
    key: SortKey
    inviter: str  # a player's id, or empty for the admin


class InvitationRepository:
    """Each list of invitations is returned oldest first."""

    def __init__(self, client: RedisClient, keep_millis: Millis) -> None:
        self._client = client
        self._keep_millis = keep_millis

    def add(self, player_ids: Sequence[str], invitation: Invitation) -> dict[str, list[Invitation]]:
        """Add the invitation to each of these players' lists, and return their whole lists."""
        calls = [
            _INVITE((keys.of_player(each)[0], keys.of_invitations(each)), "".join(invitation), self._keep_millis)
            for each in player_ids
        ]
        replies = self._client.run(calls)
        return {each: _invitations_in(checked(reply)) for each, reply in zip(player_ids, replies, strict=True)}

    def of_player(self, player_id: str) -> list[Invitation]:
        return _invitations_in(self._client.one(command("ZRANGE", keys.of_invitations(player_id), 0, -1)))

    def remove(self, player_id: str, invitations: Sequence[Invitation]) -> None:
        """Remove entries that are out of date. A failure is only logged, since the next reader will remove them."""
        if invitations:
            self._client.run([command("ZREM", keys.of_invitations(player_id), *map("".join, invitations))])


def _invitations_in(reply: list[bytes]) -> list[Invitation]:
    return [Invitation(each[:SORT_KEY_LENGTH], each[SORT_KEY_LENGTH:]) for each in keys.sort_keys_in(reply)]
