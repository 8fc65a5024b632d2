"""A player's own results and totals."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

from gofish.domain.players import Profile
from gofish.domain.presenters.results import ResultPage, Stats, show_result, show_stats
from gofish.domain.ratings import RatedFinish, Tally
from gofish.services.results.ladders import Ladders
from gofish.store.games import GameRepository
from gofish.store.keys import SortKey, sort_key_of_finish
from gofish.store.players import PlayerRepository
from gofish.store.results import ResultRepository


class History:
    """In each method, `opponent` is a player's id or a bot's level."""

    def __init__(
        self, results: ResultRepository, players: PlayerRepository, games: GameRepository, ladders: Ladders
    ) -> None:
        self._results = results
        self._players = players
        self._games = games
        self._ladders = ladders

    def page(
        self, player_id: str, ladder: str | None, opponent: str | None, limit: int, cursor: SortKey | None
    ) -> ResultPage:
        newest = self._results.newest(player_id, cursor, expected=limit + 1)
        # One more result than the page holds shows that there is a next page.
        found = list(islice(_narrowed(newest, player_id, ladder, opponent), limit + 1))
        shown = found[:limit]
        profiles = self._players.get_many(person for result in shown for person in result.finish.people)
        names = {person: profile.name if profile else None for person, profile in profiles.items()}
        tables = self._games.by_id(result.finish.game_id for result in shown)
        next_cursor = sort_key_of_finish(shown[-1].finish) if len(found) > limit else None
        return ResultPage(
            [show_result(each, player_id, names, tables.get(each.finish.game_id)) for each in shown], next_cursor
        )

    def stats(self, player: Profile, opponent: str | None) -> Stats:
        if opponent:  # No totals are kept by opponent, so these are counted from the results that are kept.
            results = _narrowed(self._results.newest(player.id), player.id, None, opponent)
            tally = reduce(Tally.plus, (result.finish.outcome_for(player.id) for result in results), Tally())
        else:
            tally = self._results.tally(player.id)
        return show_stats(tally, self._ladders.standings_of(player, self._results.ladders_of(player.id)))

    def on_suspension_changed(self, player_id: str) -> None:
        """Hide the player on their ladders, or show them again."""
        self._ladders.update_visibility(self._results.ladders_of(player_id), [player_id])

    def erase(self, player_id: str) -> None:
        """Call this once the player is deleted. It is safe to repeat."""
        # Ladders go first, since only the totals say which ladders the player is on.
        ladders = self._results.ladders_of(player_id)
        self._ladders.update_visibility(ladders, [player_id])
        self._ladders.forget_later(ladders, player_id)
        self._results.forget(player_id)


def _narrowed(
    results: Iterator[RatedFinish], player_id: str, ladder: str | None, opponent: str | None
) -> Iterator[RatedFinish]:
    for result in results:
        if ladder in (None, result.finish.ladder) and (not opponent or result.finish.was_against(player_id, opponent)):
            yield result
