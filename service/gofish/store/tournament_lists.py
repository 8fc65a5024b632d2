"""The tournaments that each player, and the admin, holds or has joined. Check an entry against its tournament."""

from collections.abc import Sequence

from gofish.domain.table.state import Millis
from gofish.store import keys
from gofish.store.keys import SortKey
from gofish.store.redis.calls import Script, command
from gofish.store.redis.client import RedisClient

_NOTE = Script("note_tournament")
_AGE = Script("partition_age")


class TournamentListRepository:
    """An `owner` is a player's id, or `admin`."""

    def __init__(self, client: RedisClient, keep: Millis) -> None:
        self._client = client
        self._keep = keep

    def add(self, owner: str, key: SortKey, *, is_admins: bool) -> None:
        self._client.one(_NOTE((keys.of_player(owner)[0], keys.of_tournament_list(owner)), key, int(is_admins)))

    def newest(self, owner: str, before: SortKey | None, most: int) -> list[SortKey]:
        name, start = keys.of_tournament_list(owner), f"({before}" if before else "+"
        return keys.sort_keys_in(
            self._client.one(command("ZRANGE", name, start, "-", "BYLEX", "REV", "LIMIT", 0, most))
        )

    def remove(self, owner: str, key: SortKey) -> None:
        self._client.one(command("ZREM", keys.of_tournament_list(owner), key))

    def remove_expired(self, owner: str, missing: Sequence[SortKey], now: Millis) -> None:
        """Drop the entries of those missing tournaments that have surely expired.

        A young one may be about to be stored. And any is missing while its shard is empty, as after a restart and
        before a restore, so the shard is believed only once it has kept its data for a tournament's whole life.
        """
        old = [key for key in missing if key < keys.sort_key(max(now - self._keep, 0) * 1000, "")]
        if old and isinstance(age := self._client.run([_AGE((keys.TOURNAMENTS_SINCE,))])[0], int) and age >= self._keep:
            self._client.run([command("ZREM", keys.of_tournament_list(owner), *old)])
