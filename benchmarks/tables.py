"""Real games, played over HTTP with random legal moves."""

from dataclasses import dataclass
from random import Random

from msgspec import json

from benchmarks.wire import request, send_all
from tests.support.games import any_move


@dataclass
class Table:
    tokens: list
    game: dict

    @property
    def path(self):
        return f"/v1/games/{self.game['id']}"

    @property
    def mover(self):
        return self.tokens[self.game["turn"]["seat"]]


class Tables:
    """Many games in step, so that views and moves can each be measured in a batch of their own."""

    def __init__(self, rig, count, seats=4, policy="all", games_a_party=20, **options):
        self._rig = rig
        connection = rig.connect()
        self._options = {"max_seats": seats, "give_policy": policy} | options
        self._rng = Random(0)
        self.tables = []
        for number in range(count):
            if number % games_a_party == 0:
                party = [connection.call("POST", "/v1/players", body={"name": "Player"})["token"] for _ in range(seats)]
            self.tables.append(self._open(connection, party))

    def views(self):
        return [request("GET", table.path, table.mover) for table in self.tables]

    def moves(self):
        """Only after `views` have been noted, since it is the mover's view that lists the moves."""
        chosen = [(table, *any_move(table.game, self._rng)) for table in self.tables]
        return [request("POST", f"{table.path}/{action}", table.mover, body) for table, action, body in chosen]

    def note(self, answers):
        for table, answer in zip(self.tables, answers, strict=True):
            table.game = json.decode(answer)

    def look(self):
        self.note(self._send(self.views()))

    def step(self):
        """Make a move in each game, and drop those that finish."""
        self.look()
        self.note(self._send(self.moves()))
        self.drop_finished()

    def drop_finished(self):
        self.tables = [table for table in self.tables if table.game["turn"]]

    def replace_finished(self):
        connection = self._rig.connect()
        self.tables = [table if table.game["turn"] else self._open(connection, table.tokens) for table in self.tables]

    def _send(self, requests):
        return send_all([self._rig.connect() for _ in range(4)], requests)[0]

    def _open(self, connection, tokens):
        game = connection.call("POST", "/v1/games", tokens[0], self._options)
        policy = {"give_policy": self._options["give_policy"]}
        for token in tokens[1:]:
            game = connection.call("POST", f"/v1/games/{game['id']}/join", token, policy)
        return Table(tokens, game)
