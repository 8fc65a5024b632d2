"""Keeping a tournament going, by comparing what is stored with what should be, and doing what is missing.

A game's seats are stored first, then it is dealt under an id that derives from the tournament's secret, and then it is
noted as dealt. Any worker can therefore carry on from any step, and a game that is not dealt yet is never mistaken for
one that has gone. A finished game is only a reason to look sooner.
"""

import threading

from gofish.domain.tournament.dealing import people_at
from gofish.domain.tournament.state import TournamentState
from gofish.errors import ServiceError
from gofish.services.games.commit import Committed
from gofish.services.tournaments.commit import TournamentCommitter, Updated
from gofish.services.tournaments.games import TournamentGames
from gofish.store.tournaments import TournamentRepository


class Reconciler:
    def __init__(
        self, committer: TournamentCommitter, games: TournamentGames, tournaments: TournamentRepository
    ) -> None:
        self.due = threading.Event()  # set to wake this worker's tournament job
        self._committer = committer
        self._games = games
        self._tournaments = tournaments
        self._nudged: dict[str, None] = {}  # in order of arrival

    def on_commit(self, committed: Committed) -> None:
        table = committed.change.table
        if table.organization.tournament_id and table.is_over:
            self.nudge(table.organization.tournament_id)

    def nudge(self, tournament_id: str) -> None:
        """Have this worker's job reconcile the tournament soon."""
        self._nudged[tournament_id] = None
        self.due.set()

    def nudged(self) -> list[str]:
        return list(self._nudged)

    def reconcile(self, tournament_id: str) -> None:
        """Take the next steps. If more can be taken at once, the tournament is nudged again."""
        self._nudged.pop(tournament_id, None)
        try:
            updated = self.deal_to_people(self._committer.commit(tournament_id))
        except ServiceError as error:
            if error.code != "tournament_not_found":
                raise
            return self._retire(tournament_id)
        state = updated.state
        if state.status != "playing":
            return self._retire(tournament_id)
        if state.next_round_at is not None:
            return self._tournaments.hasten(tournament_id, state.next_round_at)
        # A game of bots alone takes a while, so it comes after the people's, and only one is played at a time.
        if undealt := _undealt(updated):
            game_id, place = next(iter(undealt.items()))
            self._games.deal(state, game_id, state.tables[place], updated.observed.profiles)
            self.nudge(tournament_id)
        return None

    def deal_to_people(self, updated: Updated) -> Updated:
        """Deal every game that a person waits for, and note them as dealt."""
        state = updated.state
        awaited = {game_id: place for game_id, place in _undealt(updated).items() if _has_people(state, place)}
        for game_id, place in awaited.items():
            self._games.deal(state, game_id, state.tables[place], updated.observed.profiles)
        return self._committer.commit(state.id) if awaited else updated

    def _retire(self, tournament_id: str) -> None:
        stored = self._tournaments.load(tournament_id)
        if not stored.state or stored.state.status != "playing":
            self._tournaments.retire(tournament_id, stored)


def _undealt(updated: Updated) -> dict[str, int]:
    state = updated.state
    games = {} if state.is_over else state.current_games()
    return {game_id: place for game_id, place in games.items() if not state.tables[place].is_dealt}


def _has_people(state: TournamentState, place: int) -> bool:
    return bool(people_at(state, state.tables[place]))
