"""The one way in which a tournament changes: load it, bring it up to date, and store it if nobody wrote meanwhile."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from gofish.domain.table.state import Millis
from gofish.domain.tournament import progress
from gofish.domain.tournament.state import TournamentState
from gofish.errors import ServiceError
from gofish.services.games.idempotency import IdempotentRequest, check_same_request
from gofish.services.games.pacing import Pacer
from gofish.services.tournaments.games import Observed, TournamentGames
from gofish.store.formats import Receipt
from gofish.store.tournaments import NewReceipt, StoredTournament, TournamentRepository

MAX_RECEIPTS = 500  # in one tournament, for each who holds or has joined it, and for all others together
_SECONDS_OF_TRYING = 5

Decide = Callable[[TournamentState, Millis], TournamentState]


class Updated(NamedTuple):
    state: TournamentState
    observed: Observed
    is_repeat: bool = False  # the call had taken effect before, under the same Idempotency-Key


class TournamentCommitter:
    def __init__(self, tournaments: TournamentRepository, games: TournamentGames) -> None:
        self._tournaments = tournaments
        self._games = games
        self._locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def commit(
        self, tournament_id: str, decide: Decide = lambda state, _: state, request: IdempotentRequest | None = None
    ) -> Updated:
        """Count the games that have finished, let `decide` act on that, and move on as far as possible.

        Counting comes first so that a caller who has just seen their game end acts on a tournament that knows it.
        `decide` is called again, on the newer tournament, whenever another change is stored first.
        """
        give_up = time.monotonic() + _SECONDS_OF_TRYING
        with self._taking_turns(tournament_id):
            while True:
                if updated := self._try(self.load(tournament_id, request), decide, request):
                    return updated
                if time.monotonic() > give_up:
                    raise _too_busy()
                time.sleep(random.uniform(0, 0.01))

    def load(self, tournament_id: str, request: IdempotentRequest | None) -> StoredTournament:
        """Load a tournament. It comes with a `receipt` if this very request has taken effect before."""
        stored = self._tournaments.load(tournament_id, request.name if request else b"")
        check_same_request(request, stored.receipt)
        return stored

    def _try(self, stored: StoredTournament, decide: Decide, request: IdempotentRequest | None) -> Updated | None:
        """`None` after a lost race."""
        before = stored.existing()
        observed = self._games.observe(before)
        # Do this before a game is noted as dealt. After that, nothing would do it again if this worker died.
        self._games.unseat(before, observed)
        if stored.receipt:
            return Updated(before, observed, is_repeat=True)
        state = progress.withdraw_players(progress.count_games(before, observed.games), observed.gone)
        state = progress.advance(decide(state, stored.now), stored.now, Pacer().pause)
        if state != before:
            state = replace(state, version=before.version + 1)
        elif not request:
            return Updated(before, observed)
        outcome = self._tournaments.save(stored, state, _receipt_for(request, before, state) if request else None)
        return Updated(state, observed) if outcome == "saved" else None

    @contextmanager
    def _taking_turns(self, tournament_id: str) -> Iterator[None]:
        """A room full of people joins at once. If they all raced, each would load the tournament again and again."""
        lock = self._locks.setdefault(tournament_id, threading.Semaphore())
        if not lock.acquire(timeout=_SECONDS_OF_TRYING):
            raise _too_busy()
        try:
            yield
        finally:
            lock.release()


def _receipt_for(request: IdempotentRequest, before: TournamentState, after: TournamentState) -> NewReceipt:
    """A call that starts a round always gets a receipt, since a repeat would start another."""
    is_member = request.caller_id in (after.organizer_id, "admin") or after.entry_of(request.caller_id)
    quota = f"count:{request.caller_id if is_member else 'others'}"
    most = 0 if len(after.rounds) > len(before.rounds) else MAX_RECEIPTS
    return NewReceipt(request.name, Receipt(request.fingerprint, before.version), quota, most)


def _too_busy() -> ServiceError:
    return ServiceError("unavailable", "This tournament is changing too fast. Try again.", retry_after=1)
