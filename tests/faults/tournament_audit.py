"""Tournaments that are held while a test stages faults, and the audit that each game was dealt and counted once."""

from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from random import Random

from gofish.services.tournaments.actions import LIMITS
from tests.faults.crowd import Crowd
from tests.support.admin import ADMIN_KEY, managed
from tests.support.client import Api
from tests.support.games import any_move
from tests.support.results import check_against_games
from tests.support.tournaments import audit, get
from tests.support.waiting import eventually

QUICK_LOOKS = {"store.tournaments.LOOK_MILLIS": 1000}
# Five hands of nine leave a stock of seven, so a game is over in a few moves.
_OPTIONS = {
    "name": "Audit",
    "rounds": 2,
    "games": 2,
    "table_size": 5,
    "bots": ["easy", "easy"],
    "rules": {"hand_size": 9},
    "turn_seconds": 3600,
    "pause_seconds": 0,
}


@contextmanager
def tournament_audit(instances):
    """The list that the block is given has every game of the tournaments afterwards."""
    games = []
    with Entrants(instances) as entrants:
        yield games
    for tournament in entrants.finished:
        played = audit(entrants.admin, tournament)
        assert len(played) == 4, "a game was lost"
        games += played
    # A game that was dealt twice would be in its players' lists, and in no round.
    for player in entrants.players:
        assert player.games(status="waiting,playing")["games"] == []
    eventually(lambda: "\ngofish_results_lag_seconds 0.0\n" in instances[0].api.call("GET", "/metrics").text, 60)
    check_against_games(entrants.admin, entrants.players, games)


class Entrants(Crowd):
    """Three people and two bots, who play one tournament after another."""

    def __init__(self, instances):
        super().__init__(instances, tables=1)
        self.admin = replace(instances[0].api, token=ADMIN_KEY)
        self.players = [managed(self.admin, name) for name in ("Eve", "Fay", "Gus")]
        self.finished = []

    def _play_games(self, table):
        rng = Random(table)
        for number in count():
            # The soak opens more tournaments than a player may in a day.
            organizer = self.players[0] if number < LIMITS.a_day else self.admin
            tournament = self._post(organizer, "/v1/tournaments", _OPTIONS, f"tournament-{number}")
            path = f"/v1/tournaments/{tournament['id']}"
            for player in self.players:
                self._post(player, f"{path}/join", {}, "join")
            self._post(organizer, f"{path}/start", {}, "start")
            self._play_tournament(tournament, rng)
            self.finished.append(tournament)
            if self._stop.wait(0.5):  # The pause leaves the machine's cores to other tests.
                return

    def _play_tournament(self, tournament, rng):
        while game := self._next_game(tournament, rng):
            while game["turn"]:
                mover = next(
                    each for each in self.players if each.id == game["seats"][game["turn"]["seat"]]["player_id"]
                )
                view = self._insist(mover, partial(Api.get, game=game)).ok
                ask = partial(Api.post, game=game, action="ask", key=str(view["version"]), **any_move(view, rng)[1])
                game = self._insist(mover, ask, rng.randrange(2)).ok

    def _next_game(self, tournament, rng):
        """A game that some player is in, or `None` once the tournament has finished."""
        for _ in self._tries():
            for player in self.players:
                now = self._insist(player, partial(get, tournament=tournament), rng.randrange(2)).ok
                if now["status"] == "finished":
                    return None
                if game_id := now["you"]["game_id"]:
                    return self._insist(player, partial(Api.get, game={"id": game_id})).ok
        raise AssertionError

    def _post(self, player, path, body, key):
        first, second = (reply.ok for reply in self._twice(player, path, body, key))
        assert first["id"] == second["id"]
        return first
