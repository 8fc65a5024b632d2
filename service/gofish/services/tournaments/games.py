"""What a tournament does to its games. Each step is safe to repeat, and to take in two workers at once."""

from collections.abc import Mapping

from msgspec import Struct

from gofish.domain.table import admin
from gofish.domain.table.commands import Remove
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import Table
from gofish.domain.tournament import dealing
from gofish.domain.tournament.dealing import Profiles
from gofish.domain.tournament.state import Pairing, TournamentState
from gofish.services.games.commit import Committer
from gofish.services.games.departures import Departures
from gofish.services.games.pacing import Pacer
from gofish.services.games.play import NewTable
from gofish.store.games import GameRepository, StoredGame
from gofish.store.players import PlayerRepository


class Observed(Struct, frozen=True):
    """A tournament's current games and its players, read after the tournament itself."""

    games: Mapping[str, Table | None]
    profiles: Profiles

    @property
    def gone(self) -> set[str]:
        """The players who have been deleted or suspended."""
        return {player_id for player_id, profile in self.profiles.items() if not profile or profile.suspended}


class TournamentGames:
    def __init__(
        self, committer: Committer, departures: Departures, games: GameRepository, players: PlayerRepository
    ) -> None:
        self._committer = committer
        self._departures = departures
        self._games = games
        self._players = players

    def observe(self, state: TournamentState) -> Observed:
        # The players are read second. So whoever is found to be still there was there after their game was dealt, and
        # a later deletion will find that game on their list.
        return Observed(self._games.by_id(state.current_games()), self._players.get_many(state.people))

    def deal(self, state: TournamentState, game_id: str, table: Pairing, profiles: Profiles) -> None:
        new = NewTable(game_id)

        def decide(stored: StoredGame) -> Draft:
            if stored.table:
                return Draft(stored.table, stored.now)
            draft = new.draft(dealing.setup_for(state, table), stored)
            draft.pause = Pacer().pause  # A table of bots plays its whole game inside the deal.
            dealing.furnish(draft, state, table, profiles)
            return draft

        self._committer.commit(game_id, decide)

    def unseat(self, state: TournamentState, observed: Observed) -> None:
        """Take out of the current games whoever was removed, or was deleted or suspended while they were dealt."""
        removed = {entrant.player_id for entrant in state.entrants.values() if entrant.status == "removed"}
        gone = observed.gone
        for game_id, place in state.current_games().items():
            table, game = state.tables[place], observed.games.get(game_id)
            for player_id in dealing.people_at(state, table):
                if game and player_id in removed and player_id not in game.removed and not game.is_over:
                    self._remove(game_id, player_id)
                if game and player_id in gone and not table.is_dealt:
                    self._departures.leave(player_id, game_id, erase=not observed.profiles[player_id])

    def _remove(self, game_id: str, player_id: str) -> None:
        def decide(stored: StoredGame) -> Draft:
            draft = Draft(stored.existing(), stored.now)
            if not draft.table.is_over and player_id not in draft.table.removed:
                admin.perform(draft, Remove(player_id))
            return draft

        self._committer.commit(game_id, decide)
