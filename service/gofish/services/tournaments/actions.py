"""Opening a tournament, and what its organizer and entrants then do."""

import os
import secrets
from contextlib import suppress

from msgspec.structs import replace

from gofish.domain.ids import derived_id, random_id
from gofish.domain.table.state import Millis
from gofish.domain.tournament.commands import Command, Join, Open, Remove, Start
from gofish.domain.tournament.state import TournamentState
from gofish.errors import ServiceError
from gofish.services.games.idempotency import idempotent_request
from gofish.services.principal import Admin, Principal
from gofish.services.tournaments.commit import TournamentCommitter
from gofish.services.tournaments.lists import TournamentLists
from gofish.services.tournaments.reconciler import Reconciler
from gofish.store.formats import Receipt
from gofish.store.players import PlayerRepository
from gofish.store.tournaments import NewReceipt, OrganizerLimits, TournamentRepository

# A tournament's games are dealt whatever a player's own limit on games, and its bots play each other unasked. So
# without a daily limit, one player could fill Redis by opening, starting and ending tournaments.
LIMITS = OrganizerLimits(held=10, a_day=200)

_REFUSALS = {
    "too_many": f"You hold {LIMITS.held} tournaments that are not over. End one: GET /v1/tournaments lists them.",
    "too_many_today": f"You have opened {LIMITS.a_day} tournaments within 24 hours. Open the next one tomorrow.",
}


class Tournaments:
    """In each method, `key` is the call's Idempotency-Key."""

    def __init__(
        self,
        committer: TournamentCommitter,
        reconciler: Reconciler,
        lists: TournamentLists,
        tournaments: TournamentRepository,
        players: PlayerRepository,
    ) -> None:
        self._committer = committer
        self._reconciler = reconciler
        self._lists = lists
        self._tournaments = tournaments
        self._players = players

    def open(self, principal: Principal, command: Open, key: str | None) -> tuple[str, bool]:
        """Returns the tournament's id, and whether the call was a repeat."""
        # With a key, the id is derived from it, so that a repeat loads the same tournament and finds its receipt there.
        tournament_id = random_id() if key is None else derived_id(self._secret_of(principal), f"tournament:{key}")
        request = idempotent_request(key, principal.id, "open", command)
        receipt = NewReceipt(request.name, Receipt(request.fingerprint, 0), "", 0) if request else None
        while not (stored := self._committer.load(tournament_id, request)).receipt:
            assert not stored.state, "two tournaments drew the same id"
            state = replace(command.perform(principal.viewer, tournament_id, os.urandom(16), stored.micros), version=1)
            self._lists.add(principal, state)
            outcome = self._tournaments.save(stored, state, receipt, LIMITS if state.organizer_id else None)
            if outcome == "saved":
                return tournament_id, False
            if outcome in _REFUSALS:
                self._lists.remove(principal, state)
                raise ServiceError("too_many_tournaments", _REFUSALS[outcome])
        return tournament_id, True

    def act(self, principal: Principal, tournament_id: str, command: Command, key: str | None) -> bool:
        """Returns whether the call was a repeat."""

        def decide(state: TournamentState, now: Millis) -> TournamentState:
            decided = command.perform(state, principal.viewer, now)
            if isinstance(command, Join) and not state.involves(principal.viewer):
                self._lists.add(principal, state)
            return decided

        request = idempotent_request(key, principal.id, tournament_id, command)
        updated = self._committer.commit(tournament_id, decide, request)
        # The caller expects a start to have dealt the games, and a removal to have emptied the seat. But the call has
        # succeeded by now, so if Redis fails here, the job does that instead.
        with suppress(ServiceError):
            if isinstance(command, Start):
                self._reconciler.deal_to_people(updated)
            elif isinstance(command, Remove):
                self._committer.commit(tournament_id)
        if updated.state.rounds:
            self._reconciler.nudge(tournament_id)
        return updated.is_repeat

    def withdraw_if_gone(self, player_id: str) -> None:
        """Withdraw a deleted or suspended player now. A tournament's next change would too, but may be far off."""
        for state in self._lists.unfinished(player_id):
            try:
                if self._committer.commit(state.id).state.rounds:
                    self._reconciler.nudge(state.id)
            except ServiceError as error:
                if error.code not in ("tournament_not_found", "unreadable"):
                    raise

    def _secret_of(self, principal: Principal) -> bytes:
        if isinstance(principal.who, Admin):
            return self._players.admin_secret().get_or_set(secrets.token_hex(16)).encode()
        return principal.player.secret
