"""Reading a tournament, and waiting for it to change."""

import threading
import time
from functools import cached_property, partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from gofish.domain.presenters.tournament import (
    Tournament,
    TournamentRound,
    show_round,
    show_standings,
    show_summary,
    show_you,
    standings_csv,
)
from gofish.domain.table.state import Viewer
from gofish.domain.tournament.state import TournamentState
from gofish.services.live.held_reads import HeldReads, Hold
from gofish.services.live.shared_read import SharedRead
from gofish.services.principal import Principal
from gofish.services.tournaments.games import Observed, TournamentGames
from gofish.store.keys import channel_of_tournament
from gofish.store.tournaments import TournamentRepository

_FOLLOWERS_AT_A_TIME = 8


class _Reading:
    """One load of a tournament, and one rendering of all that its readers see alike."""

    def __init__(self, state: TournamentState, observed: Observed) -> None:
        self.state = state
        self.running = {game_id for game_id, game in observed.games.items() if game and not game.is_over}
        self._profiles = observed.profiles
        self._followers = 0
        self._turn = threading.Lock()

    @cached_property
    def common(self) -> Tournament:
        state = self.state
        tables = show_round(state, len(state.rounds)).tables if state.rounds else []
        return replace(show_summary(state, None), standings=show_standings(state, self._profiles), tables=tables)

    def take_turn(self) -> None:
        """Let those who follow the tournament go a few at a time.

        Otherwise a hundred answers, and then a hundred new requests, would each come ahead of a bystander's every step.
        """
        with self._turn:
            self._followers += 1
            if self._followers % _FOLLOWERS_AT_A_TIME == 0:
                time.sleep(0.001)  # gevent's sleep(0) would not always look at the sockets.

    def shown_to(self, viewer: Viewer) -> Tournament:
        return replace(self.common, you=show_you(self.state, viewer, self.running))


class TournamentReads:
    def __init__(self, tournaments: TournamentRepository, games: TournamentGames, held_reads: HeldReads) -> None:
        self._tournaments = tournaments
        self._games = games
        self._held_reads = held_reads
        self._shared: WeakValueDictionary[str, SharedRead[_Reading]] = WeakValueDictionary()

    def read(self, principal: Principal, tournament_id: str) -> Tournament:
        return self._reader(tournament_id)().shown_to(principal.viewer)

    def wait(
        self, principal: Principal, tournament_id: str, after: int | None, hold: Hold, *, for_game: bool
    ) -> Tournament:
        """Read it once it has changed, or with `for_game` once the caller need wait no more, or when time is up."""
        viewer, known = principal.viewer, after

        def is_ready(reading: _Reading) -> bool:
            nonlocal known
            state = reading.state
            known = state.version if known is None else known
            # A lower version means that Redis was restored or failed over, which the caller must learn at once.
            if not for_game or state.version < known:
                return state.version != known
            you = show_you(state, viewer, reading.running)
            return state.is_over or not you or you.status != "active" or you.game_id is not None

        channel, read = channel_of_tournament(tournament_id), self._reader(tournament_id)
        reading = self._held_reads.until_found(principal, channel, read, is_ready, hold)
        if not for_game:  # An entrant's clock may be running already, so they do not queue.
            reading.take_turn()
        return reading.shown_to(viewer)

    def round(self, tournament_id: str, number: int) -> TournamentRound:
        return show_round(self._tournaments.load(tournament_id).existing(), number)

    def csv(self, tournament_id: str) -> bytes:
        reading = self._reader(tournament_id)()
        return standings_csv(reading.state, reading.common.standings)

    def _reader(self, tournament_id: str) -> SharedRead[_Reading]:
        """One change wakes every entrant at once, so those who read together share one load."""
        return self._shared.setdefault(tournament_id, SharedRead(partial(self._load, tournament_id)))

    def _load(self, tournament_id: str) -> _Reading:
        state = self._tournaments.load(tournament_id).existing()
        return _Reading(state, self._games.observe(state))
