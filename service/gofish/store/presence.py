"""When each player was last seen: a field of their hash, which authenticate.lua sets at each request."""

from collections.abc import Sequence

from gofish.domain.table.state import Millis
from gofish.store import keys
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable

_MARK_SEEN = Script("mark_seen", durable=False)
_PLAYERS_A_ROUND_TRIP = 200  # Requests run between two round trips, however many players are waiting.


class PresenceRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def mark_seen(self, player_ids: Sequence[str]) -> None:
        """A failure is only logged, since the next refresh makes up for it."""
        for start in range(0, len(player_ids), _PLAYERS_A_ROUND_TRIP):
            batch = player_ids[start : start + _PLAYERS_A_ROUND_TRIP]
            self._client.run([_MARK_SEEN(keys.of_player(player_id)[:1]) for player_id in batch])

    def seen_since(self, player_ids: Sequence[str], time: Millis) -> set[str]:
        calls = [command("HGET", keys.of_player(player_id)[0], "seen", durable=False) for player_id in player_ids]
        seen = set()
        for player_id, reply in zip(player_ids, self._client.run(calls) if calls else (), strict=True):
            with unless_unreadable():
                if checked(reply) and reply.isdigit() and int(reply) >= time:
                    seen.add(player_id)
        return seen
