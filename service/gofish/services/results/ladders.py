"""Reading ladders, and keeping suspended and deleted players off them."""

from collections.abc import Sequence

from gofish.domain.players import Profile
from gofish.domain.presenters.results import LadderPage, Standing, show_standing
from gofish.domain.table.state import MATCH_LADDER, Millis
from gofish.services.principal import Admin, Guest, Principal, token_needed
from gofish.store.cleanups import Cleanup, CleanupRepository
from gofish.store.keys import SortKey
from gofish.store.ladders import LadderRepository, Rung, Visibility
from gofish.store.players import PlayerRepository

_MAX_ROUNDS = 10  # bounds the work on a ladder whose players have mostly expired
_MORE_AFTER_TIDYING = 200


class Ladders:
    def __init__(
        self, ladders: LadderRepository, players: PlayerRepository, tasks: CleanupRepository, game_life: Millis
    ) -> None:
        self._ladders = ladders
        self._players = players
        self._tasks = tasks
        self._game_life = game_life

    def page(self, caller: Principal, ladder: str, limit: int, cursor: SortKey | None) -> LadderPage:
        """Nothing tells a ladder that a player has expired, so the page that meets a missing player hides them.

        It keeps their rating, since they may be missing only until their shard is restored.
        """
        me = _player_reading(caller, ladder)
        for attempt in range(_MAX_ROUNDS):
            count = limit + 1 + (_MORE_AFTER_TIDYING if attempt else 0)
            found = self._ladders.read(ladder, me.id if me else "", cursor, count)
            if me and not found.own and ladder != MATCH_LADDER:
                return LadderPage(ladder, 0, [], None, None)
            profiles = self._players.get_many(rung.player_id for rung in found.rungs)
            misplaced = [player_id for player_id, profile in profiles.items() if _visibility(profile) != "shown"]
            if found.own and not found.own.is_shown:
                misplaced.append(found.own.player_id)
            if not misplaced and not found.orphans:
                break
            self._ladders.drop_orphans(ladder, found.orphans)
            self.update_visibility([ladder], misplaced)

        present = [
            (ladder, rung, profile)
            for rung in found.rungs
            if (profile := profiles.get(rung.player_id)) and not profile.suspended
        ]
        own = [(ladder, found.own, me)] if me and found.own and found.own.is_shown else []
        standings = self._standings(present[:limit] + own)
        you = standings.pop() if own else None
        next_cursor = present[limit - 1][1].key if len(present) > limit else found.last_key
        return LadderPage(ladder, found.size, standings, you, next_cursor)

    def standings_of(self, player: Profile, ladders: Sequence[str]) -> list[Standing]:
        rungs = self._ladders.rungs_of(player.id, ladders)
        return self._standings([(ladder, rung, player) for ladder, rung in rungs.items() if rung.is_shown])

    def update_visibility(self, ladders: Sequence[str], player_ids: Sequence[str]) -> None:
        """Make these ladders show or hide each of these players, as their account now requires.

        An account and a ladder are in different cluster slots. So the account is read again after each write, in case
        a suspension began or ended meanwhile and this write has undone what that call did.
        """
        applied: dict[str, Visibility] = {}
        while ladders:
            wanted = {each: _visibility(profile) for each, profile in self._players.get_many(player_ids).items()}
            if wanted == applied:
                return
            self._ladders.set_visibility(ladders, wanted)
            applied = wanted

    def forget_later(self, ladders: Sequence[str], player_id: str) -> None:
        """Keep a deleted player's ratings for a game's life, since their last games are rated against them."""
        for ladder in ladders:
            self._tasks.reschedule(Cleanup("forget_rating", player_id, ladder), due_in=self._game_life)

    def forget_if_gone(self, ladder: str, player_id: str) -> None:
        """A player who only seemed to be deleted, while their shard was empty, keeps their rating."""
        if self._players.get_many([player_id]) == {player_id: None}:
            self._ladders.set_visibility([ladder], {player_id: "forgotten"})

    def _standings(self, entries: Sequence[tuple[str, Rung, Profile]]) -> list[Standing]:
        ranks = self._ladders.ranks((ladder, round(rung.rating.points)) for ladder, rung, _ in entries)
        return [
            show_standing(ladder, ranks[ladder, round(rung.rating.points)], player.id, player.name, rung.rating)
            for ladder, rung, player in entries
        ]


def _player_reading(caller: Principal, ladder: str) -> Profile | None:
    match caller.who:
        case Profile():
            return caller.who
        case Admin():
            return None
        case Guest():
            if ladder != MATCH_LADDER:
                raise token_needed()
            return None


def _visibility(profile: Profile | None) -> Visibility:
    return "shown" if profile and not profile.suspended else "hidden"
