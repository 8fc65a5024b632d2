"""Quick match.

Each set of choices has a *pool*, which points to the table that is being filled, until that table starts or is
cancelled. A call with an Idempotency-Key also has a *pin*, which points to the one table where the call may have taken
effect. A repeat follows the pin to its receipt, even though the pool has moved on.
"""

from functools import partial

from msgspec.structs import replace

from gofish.domain.ids import random_id
from gofish.domain.table.commands import Join
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import Match
from gofish.domain.table.state import Person
from gofish.errors import ServiceError
from gofish.services.games.commit import Committer
from gofish.services.games.departures import Departures
from gofish.services.games.idempotency import IdempotentRequest, idempotent_request, load_with_receipt
from gofish.services.games.play import NewTable, perform
from gofish.services.games.snapshot import Snapshot
from gofish.services.principal import Principal
from gofish.store.games import GameRepository, StoredGame
from gofish.store.pools import PoolRepository

_MAX_TRIES = 100
_SECONDS_IN_LINE = 2.5


class _TableClosedError(Exception):
    """The table has started or been cancelled, so it will never seat anybody again."""


class _LostRaceError(Exception):
    """Another call has pointed the pool, or this call's pin, to a different table."""


class Matchmaker:
    def __init__(
        self, committer: Committer, departures: Departures, games: GameRepository, pools: PoolRepository
    ) -> None:
        self._committer = committer
        self._departures = departures
        self._games = games
        self._pools = pools

    def find_table(self, principal: Principal, match: Match, key: str | None, after: int | None) -> Snapshot:
        request = idempotent_request(key, principal.player.id, "match", replace(match, give_policy=match.policy))
        lock = self._pools.lock(match.setup)
        if not lock.acquire(timeout=_SECONDS_IN_LINE):
            raise _too_busy()
        try:
            attempts = (self._try_next_table(principal, match, request, after) for _ in range(_MAX_TRIES))
            snapshot = next(filter(None, attempts), None)
        finally:
            lock.release()
        if not snapshot:
            raise _too_busy()
        self._departures.leave_if_gone(principal.id, snapshot.table.id)
        return snapshot

    def _try_next_table(
        self, principal: Principal, match: Match, request: IdempotentRequest | None, after: int | None
    ) -> Snapshot | None:
        """`None` if the table turns out to be closed, or another call got there first."""
        pool = self._pools.pool(match.setup)
        # Read the pin before the pool. If they differ, the pinned table has already closed, so a receipt that is not
        # there now never will be.
        pinned, current = self._pools.pinned(principal.id, request.name) if request else "", pool.get()
        is_repeat = pinned not in ("", current) and load_with_receipt(self._games, pinned, request).receipt
        game_id = pinned if is_repeat else current or random_id()

        def point_to_table() -> None:
            # These are written only once the caller is sure of a seat, so that a refusal stores nothing.
            if not current and pool.get_or_set(game_id) != game_id:
                raise _LostRaceError
            if request and not self._pools.move_pin(principal.id, request.name, pinned, game_id):
                raise _LostRaceError

        decide = partial(_sit_down, principal.player.person, match, NewTable(game_id))
        try:
            return self._committer.commit(game_id, decide, principal, request, after, before_storing=point_to_table)
        except _TableClosedError:
            pool.swap(game_id, "")
        except _LostRaceError:
            pass
        except ServiceError as error:
            if error.code == "unreadable":  # Clear the pool, or every later caller would be sent to this damaged table.
                pool.swap(game_id, "")
            raise
        return None


def _sit_down(person: Person, match: Match, new: NewTable, stored: StoredGame) -> Draft:
    if not stored.table:
        draft = new.draft(match.setup, stored)
        match.prepare(draft).perform(draft, person)
        return draft
    if stored.table.status != "waiting":
        raise _TableClosedError
    if person.id in stored.table.removed:
        detail = "You were removed from the table that is being filled. Try again once it has started."
        raise ServiceError("not_invited", detail)
    return perform(Join(match.give_policy), person, stored)


def _too_busy() -> ServiceError:
    return ServiceError("unavailable", "Too many are looking for a table at once. Try again.", retry_after=1)
