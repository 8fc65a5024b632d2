"""Each player's lists of games. A game is added before the player sits down, and dropped by a reader once stale."""

from collections.abc import Sequence

from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.services.principal import Principal, no_such_player, suspended
from gofish.store.games import GameRepository
from gofish.store.keys import SortKey
from gofish.store.lists import ListRepository, Removal
from gofish.store.redis.client import unless_unreadable

MAX_UNFINISHED = 100
ADDS_BETWEEN_PRUNINGS = 50  # on average


class OwnGames:
    def __init__(self, games: GameRepository, lists: ListRepository, game_life: Millis, daily_limit: int) -> None:
        self._games = games
        self._lists = lists
        self._game_life = game_life
        self._daily_limit = daily_limit

    def add(self, caller: Principal, player_ids: Sequence[str], table: Table, now: Millis, *, is_new: bool) -> None:
        """List the game for these players, or refuse if any of them cannot sit down."""
        if table.organization.tournament_id:
            # One player must not hold up a round. So no limit applies, and the tournament unseats whoever has gone.
            for player_id in player_ids:
                with unless_unreadable():
                    self._lists.add(player_id, table)
            return
        if len(player_ids) > 1:  # Check everybody first, so that a refusal leaves nothing on the others' lists.
            for player_id in player_ids:
                if len(self._lists.unfinished(player_id)) >= MAX_UNFINISHED:
                    self._check_room(caller, player_id, now)
        for player_id in player_ids:
            is_opener = is_new and player_id == caller.id
            self._add_for(caller, player_id, table, now, self._daily_limit if is_opener else 0)

    def unfinished(self, player_id: str, also_check: Sequence[SortKey] = ()) -> list[Table]:
        """The games that the player is still in. Those that have ended or expired are dropped from that list."""
        listed = self._lists.unfinished(player_id)
        found = self._games.tables(list({*listed, *also_check}))
        # Games that cannot be loaded stay, in case they are restored. But each is tried at every read, so only the
        # newest stay here. The others remain among the player's games.
        unloaded = [key for key in listed if key not in found]
        tables, removals = [], [Removal(key, "listed") for key in unloaded[:-MAX_UNFINISHED]]
        for key, table in found.items():
            if not table:
                removals.append(Removal(key, "gone"))
            elif table.occupies(player_id):
                tables.append(table)
            else:
                is_seated = table.seat_of(player_id) is not None
                removals.append(Removal(key, "listed" if is_seated else "left", can_be_joined=not table.is_over))
        self._lists.remove(player_id, removals)
        return tables

    def _add_for(self, caller: Principal, player_id: str, table: Table, now: Millis, max_opened: int) -> None:
        outcome = self._lists.add(player_id, table, MAX_UNFINISHED, max_opened)
        if outcome == "too_many":  # The list is full, but some of its games may have ended.
            self._check_room(caller, player_id, now)
            outcome = self._lists.add(player_id, table, max_opened=max_opened)
        elif table.tiebreak % ADDS_BETWEEN_PRUNINGS == 0:
            # Drop expired games now and then. Otherwise the lists of a player below the limit would only grow.
            old = self._games.tables(self._may_have_expired(player_id, now))
            self._lists.remove(player_id, [Removal(key, "gone") for key, found in old.items() if not found])
        if outcome == "too_many_today":
            raise ServiceError(
                "too_many_games",
                f"You have opened {max_opened:,} games within a day, which is the limit. Join other people's games, "
                "or open the next one 24 hours after the first of those.",
            )
        if outcome == "suspended":
            raise suspended(player_id)
        if outcome == "no_player":
            raise caller.error_for("dead") if caller.id == player_id else no_such_player(player_id)

    def _check_room(self, caller: Principal, player_id: str, now: Millis) -> None:
        if len(self.unfinished(player_id, self._may_have_expired(player_id, now))) >= MAX_UNFINISHED:
            who = "You are" if caller.id == player_id else f"Player {player_id} is"
            where = "/v1/games?" if caller.id == player_id else f"/v1/admin/games?player_id={player_id}&"
            advice = f"Finish or leave one: GET {where}status=waiting,playing lists them."
            raise ServiceError("too_many_games", f"{who} in {MAX_UNFINISHED} unfinished games. {advice}")

    def _may_have_expired(self, player_id: str, now: Millis) -> list[SortKey]:
        return self._lists.oldest(player_id, before=now - self._game_life)
