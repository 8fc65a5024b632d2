"""The one way in which a game changes: load it, decide, and store the change if nobody wrote meanwhile."""

import random
import time
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.table.checks import seat_for
from gofish.domain.table.draft import Draft
from gofish.domain.table.finish import finish_in
from gofish.domain.table.notices import notice_types
from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.services.games.idempotency import IdempotentRequest, load_with_receipt
from gofish.services.games.invitations import Invitations
from gofish.services.games.own_games import OwnGames
from gofish.services.games.snapshot import Snapshot
from gofish.services.principal import ADMIN, Principal
from gofish.store.formats import Receipt
from gofish.store.games import Change, GameRepository, StoredGame
from gofish.telemetry import metrics

MAX_IDLE_RECEIPTS = 500  # in one game, for each seated player and for all its watchers together
_SECONDS_OF_RETRYING = 1.5


class Committed(Struct, frozen=True):
    """What the commit path announces to its listeners."""

    before: Table | None  # `None` for a new game
    change: Change
    now: Millis
    moves: int
    is_confirmed: bool  # False if Redis did not answer, so that the change may or may not have been stored


class Committer:
    def __init__(
        self, games: GameRepository, own_games: OwnGames, invitations: Invitations, keep: Millis, writes_notices: bool
    ) -> None:
        self._games = games
        self._own_games = own_games
        self._invitations = invitations
        self._keep = keep
        self._writes_notices = writes_notices
        self._listeners: list[Callable[[Committed], None]] = []

    def announce_to(self, *listeners: Callable[[Committed], None]) -> None:
        """Listeners run inside the request that made the change, so they must not wait for anything."""
        self._listeners += listeners

    def commit(
        self,
        game_id: str,
        decide: Callable[[StoredGame], Draft],
        caller: Principal = ADMIN,
        request: IdempotentRequest | None = None,
        after: int | None = None,
        *,
        with_log: bool = False,
        before_storing: Callable[[], None] | None = None,
    ) -> Snapshot:
        """Store what `decide` makes of the game, and return the game with its events `after` that version.

        `decide` must be pure, because it is called again, on the newer game, whenever another change is stored first.
        `with_log` gives it the whole log. `before_storing` is called once nothing can refuse the change any more.
        """
        give_up = time.monotonic() + _SECONDS_OF_RETRYING
        is_listed = False
        while time.monotonic() < give_up:
            stored = load_with_receipt(self._games, game_id, request, after)
            if stored.receipt:
                return self._answer_repeat(stored, stored.receipt, caller, after)
            draft = decide(replace(stored, log=self._games.whole_log(stored)) if with_log else stored)
            if draft.newly_seated and not is_listed:
                self._list_for_players(draft, caller)
                is_listed = stored.table is not None  # Whoever wins a race to create a game gives it another key.
            if before_storing:
                before_storing()
            if snapshot := self._store(stored, draft, caller, request, after):
                return snapshot
            metrics.LOST_RACES.inc()
            time.sleep(random.uniform(0, 0.004))
        raise ServiceError("unavailable", "This game is changing too fast. Try again.", retry_after=1)

    def _answer_repeat(self, stored: StoredGame, receipt: Receipt, caller: Principal, after: int | None) -> Snapshot:
        """The game as it is now, with the events from the first call on."""
        seat_for(stored.existing(), caller.viewer)
        if after is None:
            stored = self._games.load(stored.existing().id, receipt.version)
        entries = self._games.entries(stored)
        return Snapshot(stored.existing(), entries, stored.now, is_repeat=True, created=not receipt.version)

    def _list_for_players(self, draft: Draft, caller: Principal) -> None:
        """Put the game on the lists of those whom the change seats or invites.

        Those lists are in other cluster slots, so the commit cannot write them. They are written first: a reader drops
        an entry whose change was never stored, whereas a missing entry would hide the game from its player.
        """
        self._own_games.add(caller, draft.newly_seated, draft.table, draft.now, is_new=not draft.before.version)
        self._invitations.add(caller, draft.newly_invited, draft.table)

    def _store(
        self, stored: StoredGame, draft: Draft, caller: Principal, request: IdempotentRequest | None, after: int | None
    ) -> Snapshot | None:
        """`None` after a lost race."""
        earlier = self._games.entries(stored)  # Not fetched sooner, so that a refused caller cannot make us read a log.
        if not draft.is_changed:
            return Snapshot(draft.table, earlier, stored.now) if self._store_receipt_alone(stored, request) else None
        table = draft.sealed(self._keep)
        change = Change(
            table,
            draft.entries,
            draft.rewrites,
            receipt=(request.name, Receipt(request.fingerprint, draft.before.version)) if request else None,
            is_visible=draft.is_visible,
            to_wake=draft.newly_awaited,
            notices=notice_types(draft, caller.id) if self._writes_notices and draft.entries else (),
            finish=finish_in(draft),
        )
        try:
            if not self._games.save(stored, change):
                return None
        except ServiceError:
            self._announce(Committed(stored.table, change, stored.now, draft.moves, is_confirmed=False))
            raise
        self._announce(Committed(stored.table, change, stored.now, draft.moves, is_confirmed=True))
        if stored.table:
            return Snapshot(table, earlier + draft.entries, stored.now)
        return Snapshot(table, draft.entries[after if (after or 0) <= table.version else 0 :], stored.now, created=True)

    def _store_receipt_alone(self, stored: StoredGame, request: IdempotentRequest | None) -> bool:
        """A keyed call that changed nothing needs a receipt too: repeated later, it might change something.

        Each seated player has their own quota of such receipts, so that nobody can use up another's.
        Returns False after a lost race.
        """
        if not request:
            return True
        table = stored.existing()
        quota = "watchers" if table.seat_of(request.caller_id) is None else request.caller_id
        receipt = Receipt(request.fingerprint, table.version)
        return self._games.save_receipt(stored, request.name, receipt, quota, MAX_IDLE_RECEIPTS)

    def _announce(self, committed: Committed) -> None:
        for listener in self._listeners:
            listener(committed)
