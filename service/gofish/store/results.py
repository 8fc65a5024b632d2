"""Each player's results and totals.

Results are one sorted set, whose members are a sort key followed by the packed result. Totals are one hash, with a
count for each outcome and a field for each ladder that the player has been rated on.
"""

from collections.abc import Iterator
from typing import cast

from gofish.domain.ratings import RatedFinish, Tally
from gofish.domain.table.state import DAY, Millis
from gofish.store import formats, keys
from gofish.store.keys import SORT_KEY_LENGTH, SortKey
from gofish.store.players import Validity
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable, unreadable

MAX_RESULTS = 5000
REMEMBER_FINISHES: Millis = 7 * DAY  # A finish that is recorded again within this time is known for a repeat.

_ADD = Script("add_result")
_LADDER_FIELD = "ladder:"
_BATCH = 250


class ResultRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def add(self, result: RatedFinish) -> dict[str, Validity]:
        """Store and count the result for each of its players who lacks it.

        Returns what has become of each player. One whose results are damaged is left out, and has not got this one.
        """
        finish, packed = result.finish, formats.pack(result)
        calls = [
            _ADD(
                (keys.of_player(player_id)[0], *keys.of_results(player_id), keys.of_trimmed_results(player_id)),
                keys.sort_key_of_finish(finish),
                packed,
                finish.outcome_for(player_id),
                _LADDER_FIELD + finish.ladder if finish.ladder else "",
                MAX_RESULTS,
                REMEMBER_FINISHES,
            )
            for player_id in finish.people
        ]
        players = {}
        for player_id, reply in zip(finish.people, self._client.run(calls), strict=True):
            with unless_unreadable():
                players[player_id] = cast(Validity, checked(reply).decode())
        return players

    def newest(self, player_id: str, before: SortKey | None = None, expected: int = _BATCH) -> Iterator[RatedFinish]:
        """The player's results, latest first. `expected` are fetched at once, and more as they are needed."""
        name, count, last = keys.of_results(player_id)[0], expected, (before or "").encode()
        while True:
            start = b"(" + last if last else "+"
            members = self._client.one(command("ZRANGE", name, start, "-", "BYLEX", "REV", "LIMIT", 0, count))
            for member in members:
                with unless_unreadable():  # A damaged result must not hide the others.
                    yield formats.unpack(RatedFinish, member[SORT_KEY_LENGTH:])
            if len(members) < count:
                return
            last, count = members[-1], _BATCH

    def tally(self, player_id: str) -> Tally:
        """The count of every result ever."""
        counts = self._client.one(command("HMGET", keys.of_results(player_id)[1], *Tally.__struct_fields__))
        if not all(count is None or count.isdigit() for count in counts):
            raise unreadable("is damaged")
        return Tally(*(int(count or 0) for count in counts))

    def ladders_of(self, player_id: str) -> list[str]:
        """The ladders that the player has been rated on. Empty, if the totals that say so are damaged."""
        with unless_unreadable():
            fields = [
                name.decode(errors="replace")
                for name in self._client.one(command("HKEYS", keys.of_results(player_id)[1]))
            ]
            return sorted(name.removeprefix(_LADDER_FIELD) for name in fields if name.startswith(_LADDER_FIELD))
        return []

    def forget(self, player_id: str) -> None:
        self._client.one(command("UNLINK", *keys.of_results(player_id), keys.of_trimmed_results(player_id)))
