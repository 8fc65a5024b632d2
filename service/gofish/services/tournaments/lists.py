"""The tournaments that somebody holds or has joined."""

from collections.abc import Iterator

from gofish.domain.presenters.tournament import TournamentPage, game_of, show_summary, show_you
from gofish.domain.tournament.state import TournamentState
from gofish.services.principal import Admin, Principal
from gofish.store import keys
from gofish.store.games import GameRepository
from gofish.store.keys import SortKey
from gofish.store.redis.client import unless_unreadable
from gofish.store.tournament_lists import TournamentListRepository
from gofish.store.tournaments import TournamentRepository

_MAX_LOADED = 200  # for one call, however many of the list's entries are out of date


class TournamentLists:
    def __init__(
        self, lists: TournamentListRepository, tournaments: TournamentRepository, games: GameRepository
    ) -> None:
        self._lists = lists
        self._tournaments = tournaments
        self._games = games

    def add(self, principal: Principal, state: TournamentState) -> None:
        """Call this before the change is stored: a reader skips a wrong entry, whereas a missing one hides it."""
        self._lists.add(principal.id, _sort_key(state), is_admins=isinstance(principal.who, Admin))

    def remove(self, principal: Principal, state: TournamentState) -> None:
        self._lists.remove(principal.id, _sort_key(state))

    def page(self, principal: Principal, limit: int, cursor: SortKey | None) -> TournamentPage:
        viewer, listed = principal.viewer, self._lists.newest(principal.id, cursor, _MAX_LOADED)
        found: list[TournamentState] = []
        next_cursor = listed[-1] if len(listed) == _MAX_LOADED else None
        for state in self._loaded(principal.id, listed):
            if state.involves(viewer) and len(found) == limit:
                next_cursor = _sort_key(found[-1])
                break
            found += [state] if state.involves(viewer) else []
        games = self._games.by_id(filter(None, (game_of(state, viewer) for state in found)))
        running = {game_id for game_id, game in games.items() if game and not game.is_over}
        return TournamentPage([show_summary(state, show_you(state, viewer, running)) for state in found], next_cursor)

    def unfinished(self, player_id: str) -> list[TournamentState]:
        """Those of the player's newest tournaments that are not over."""
        listed = self._lists.newest(player_id, None, _MAX_LOADED)
        return [state for state in self._loaded(player_id, listed) if not state.is_over]

    def _loaded(self, owner: str, listed: list[SortKey]) -> Iterator[TournamentState]:
        """Load one at a time, since each may be large. One that is damaged is passed over."""
        missing, now = [], 0
        for key in listed:
            with unless_unreadable():
                stored = self._tournaments.load(keys.game_id_in(key))
                if stored.state and _sort_key(stored.state) == key:
                    yield stored.state
                else:
                    missing.append(key)
                    now = stored.now
        self._lists.remove_expired(owner, missing, now)


def _sort_key(state: TournamentState) -> SortKey:
    return keys.sort_key(state.created_micros, state.id)
