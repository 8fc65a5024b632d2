"""What follows a suspension or a deletion: the player leaves their games and ladders, and a deleted one is erased.

That work spans many Redis slots, so it cannot be one step. A task is therefore queued first, and every step is safe to
repeat. The request does what must be seen at once. The cleanup job does the rest, or all of it after a crash.
A damaged key is passed over, so that it keeps no other step from being done.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gofish.domain.table.state import Millis
from gofish.errors import ServiceError
from gofish.services.games.departures import Departures
from gofish.services.results.history import History
from gofish.services.results.ladders import Ladders
from gofish.services.tournaments.actions import Tournaments
from gofish.store.cleanups import Cleanup, CleanupRepository
from gofish.store.keys import game_id_in
from gofish.store.lists import ListRepository
from gofish.store.players import PlayerRepository
from gofish.store.pools import PoolRepository
from gofish.store.redis.client import unless_unreadable

# A join that was allowed just before a suspension or deletion may be stored this much later. So the job goes through
# the player's unfinished games again after this time.
JOIN_MILLIS = 15_000
LEASE_MILLIS = 10_000
_GAMES_A_STEP = 100


class Cleanups:
    def __init__(
        self,
        tasks: CleanupRepository,
        players: PlayerRepository,
        lists: ListRepository,
        pools: PoolRepository,
        departures: Departures,
        history: History,
        ladders: Ladders,
        tournaments: Tournaments,
    ) -> None:
        self.due = threading.Event()  # set to wake this worker's cleanup job
        self._tasks = tasks
        self._players = players
        self._lists = lists
        self._pools = pools
        self._departures = departures
        self._history = history
        self._ladders = ladders
        self._tournaments = tournaments

    @contextmanager
    def changing_suspension(self, player_id: str, *, suspended: bool) -> Iterator[None]:
        """Wrap this round the edit that suspends the player, or lifts their suspension."""
        self._tasks.add("suspend" if suspended else "lift", player_id, due_in=JOIN_MILLIS)
        self.due.set()
        yield
        if suspended:
            self._tasks.announce_suspension(player_id)
        with _left_to_the_job():
            self._follow_suspension(player_id)

    def delete(self, player_id: str) -> None:
        self._tasks.add("erase", player_id, due_in=0)
        try:
            self._delete_account(player_id)
            with _left_to_the_job():
                self._history.erase(player_id)
                self._leave_unfinished(player_id, erase=True)
        finally:
            self.due.set()

    def work_on_next(self) -> Millis | None:
        """Do a bounded part of one task that is due. Returns how soon to call again, or `None` if none is queued."""
        task, delay = self._tasks.lease(LEASE_MILLIS)
        if not task:
            return delay
        match task.kind:
            case "erase":
                self._continue_erasure(task)
                return 0
            case "suspend" | "lift":
                self._follow_suspension(task.player_id)
            case "forget_rating":
                self._ladders.forget_if_gone(task.detail, task.player_id)
        self._tasks.finish(task)
        return 0

    def _follow_suspension(self, player_id: str) -> None:
        self._history.on_suspension_changed(player_id)
        if (profile := self._players.get(player_id)) and profile.suspended:
            self._leave_unfinished(player_id, erase=False)

    def _continue_erasure(self, task: Cleanup) -> None:
        player_id = task.player_id
        age = self._delete_account(player_id)
        self._history.erase(player_id)
        games = []
        with unless_unreadable():
            games = self._lists.history(player_id, _GAMES_A_STEP)
        if games:
            for key in games:
                self._departures.leave(player_id, game_id_in(key), erase=True)
            self._lists.drop_from_history(player_id, games)
            return self._tasks.reschedule(task, due_in=0)
        if age < JOIN_MILLIS:
            return self._tasks.reschedule(task, due_in=JOIN_MILLIS - age)
        self._leave_unfinished(player_id, erase=True)
        with unless_unreadable():
            self._pools.forget_pins(player_id)
        self._players.forget(player_id)
        return self._tasks.finish(task)

    def _delete_account(self, player_id: str) -> int:
        """Returns the ms since the account was first deleted."""
        # Free the external id first. Once the profile is gone, nothing says which id the player had.
        if (profile := self._players.get(player_id)) and profile.external_id is not None:
            self._players.external_id(profile.external_id).swap(player_id, "")
        return self._players.delete(player_id)

    def _leave_unfinished(self, player_id: str, *, erase: bool) -> None:
        with unless_unreadable():
            for key in self._lists.unfinished(player_id):
                self._departures.leave(player_id, game_id_in(key), erase=erase)
        with unless_unreadable():
            self._tournaments.withdraw_if_gone(player_id)


@contextmanager
def _left_to_the_job() -> Iterator[None]:
    """Once the player is suspended or deleted, the call has succeeded, even if Redis is too full to change a game."""
    try:
        yield
    except ServiceError as error:
        if error.code != "unavailable":
            raise
