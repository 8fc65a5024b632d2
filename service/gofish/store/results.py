"""Each player's results and totals.

Results are one sorted set, whose members are a sort key followed by the packed result. Totals are one hash, with a
count for each outcome and a field for each ladder that the player has been rated on.
"""

from collections.abc import Iterator
from typing import cast, get_args

from gofish.domain.ratings import RatedFinish, Tally
from gofish.domain.table.finish import ResultOutcome
from gofish.domain.table.state import DAY, Millis
from gofish.store import formats, keys
from gofish.store.keys import SORT_KEY_LENGTH, SortKey
from gofish.store.players import Validity
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient

MAX_RESULTS = 5000
REMEMBER_FINISHES: Millis = 7 * DAY  # A finish that is recorded again within this time is known for a repeat.

_ADD = Script("add_result", durable=True)
_LADDER_FIELD = "ladder:"
_BATCH = 250


class ResultRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def add(self, result: RatedFinish) -> dict[str, Validity]:
        """Store and count the result for each of its players who lacks it. Returns what has become of each player."""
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
        replies = zip(finish.people, self._client.run(calls), strict=True)
        return {player_id: cast(Validity, checked(reply).decode()) for player_id, reply in replies}

    def newest(self, player_id: str, before: SortKey | None = None, expected: int = _BATCH) -> Iterator[RatedFinish]:
        """The player's results, latest first. `expected` are fetched at once, and more as they are needed."""
        name, count = keys.of_results(player_id)[0], expected
        while True:
            start = f"({before}" if before else "+"
            members = self._client.one(command("ZRANGE", name, start, "-", "BYLEX", "REV", "LIMIT", 0, count))
            yield from (formats.unpack(RatedFinish, member[SORT_KEY_LENGTH:]) for member in members)
            if len(members) < count:
                return
            before, count = members[-1][:SORT_KEY_LENGTH].decode(), _BATCH

    def totals(self, player_id: str) -> tuple[Tally, list[str]]:
        """The tally of every result ever, and the names of the player's ladders."""
        reply = self._client.one(command("HGETALL", keys.of_results(player_id)[1]))
        fields = {name.decode(): int(value) for name, value in zip(reply[::2], reply[1::2], strict=True)}
        ladders = sorted(name.removeprefix(_LADDER_FIELD) for name in fields if name.startswith(_LADDER_FIELD))
        return Tally(**{outcome: fields.get(outcome, 0) for outcome in get_args(ResultOutcome)}), ladders

    def forget(self, player_id: str) -> None:
        self._client.one(command("UNLINK", *keys.of_results(player_id), keys.of_trimmed_results(player_id)))
