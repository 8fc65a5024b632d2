"""The queue of work that follows a suspension or a deletion.

The task is queued before the player is changed, so that another worker does the work if this one crashes.
"""

import secrets
from typing import Literal, NamedTuple, cast

from gofish.domain.table.state import Millis
from gofish.store import keys
from gofish.store.redis.calls import Call, Script, command
from gofish.store.redis.client import RedisClient

Kind = Literal["suspend", "lift", "erase", "forget_rating"]

_SCHEDULE = Script("schedule")
_LEASE = Script("lease")


class Cleanup(NamedTuple):
    kind: Kind
    player_id: str
    # The ladder of a rating to forget. For other kinds it is random, so that finishing one task does not drop a later
    # one for the same player.
    detail: str


class CleanupRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def add(self, kind: Kind, player_id: str, due_in: Millis) -> Cleanup:
        task = Cleanup(kind, player_id, secrets.token_hex(4))
        self.reschedule(task, due_in)
        return task

    def reschedule(self, task: Cleanup, due_in: Millis) -> None:
        self._client.one(_SCHEDULE((keys.CLEANUPS,), ":".join(task), due_in))

    def lease(self, lease: Millis) -> tuple[Cleanup | None, Millis | None]:
        """Take a task that is due, and hide it from other workers for `lease`. Also returns the wait until the next."""
        due, delay = self._client.one(_LEASE((keys.CLEANUPS,), 1, lease))
        if not due:
            return None, delay
        kind, player_id, detail = due[0].decode().split(":")
        return Cleanup(cast(Kind, kind), player_id, detail), delay

    def finish(self, task: Cleanup) -> None:
        self._client.one(command("ZREM", keys.CLEANUPS, ":".join(task)))

    def announce_suspension(self, player_id: str) -> None:
        """Signal every worker to end the player's streams now. If this fails, their regular check ends them later."""
        self._client.run([Call(keys.CLEANUPS, ("PUBLISH", keys.SUSPENDED_CHANNEL, player_id), optional=True)])
