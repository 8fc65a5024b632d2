"""Clients that play whole games through any outage, and the audit of what became of their moves."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from itertools import count, zip_longest
from random import Random

from gofish.domain.engine.cards import DECK, in_order
from tests.support.games import any_move
from tests.support.waiting import at_once, eventually

OUTAGE_SECONDS = 60
SECONDS_BETWEEN_MOVES = 0.03  # so that tests which run side by side leave each other some processor
TOO_LATE = ("not_your_turn", "rank_not_held", "game_over")  # when the clock has moved first


@dataclass
class Played:
    game: dict
    players: list
    acknowledged: list = field(default_factory=list)
    streamed: list = field(default_factory=list)


class Crowd:
    """Plays on several tables inside its block, and audits every game on leaving it."""

    def __init__(self, instances, tables=3):
        self.statuses = Counter()
        self.played = []
        self._instances = instances
        self._tables = tables
        self._stop = threading.Event()
        self._broken = threading.Event()
        self._pool = ThreadPoolExecutor(4 * tables)
        self._work = []

    def __enter__(self):
        for table in range(self._tables):
            self._begin(self._play_games, table)
        return self

    def __exit__(self, failure, *_):
        self._stop.set()
        if failure:
            self._broken.set()
        for work in self._work:
            work.exception()
        self._pool.shutdown()
        if not failure:
            self._raise_any_failure()
            for played in self.played:
                self._audit(played)

    def plays_on(self, moves=30):
        """Return once this many more moves have been acknowledged."""
        goal = self._moves() + moves
        eventually(lambda: self._raise_any_failure() or self._moves() >= goal, OUTAGE_SECONDS)

    def meets(self, status):
        """Return once a client has been given this status again."""
        before = self.statuses[status]
        eventually(lambda: self._raise_any_failure() or self.statuses[status] > before)

    def _moves(self):
        return sum(len(played.acknowledged) for played in self.played)

    def _begin(self, work, *arguments):
        self._work.append(self._pool.submit(work, *arguments))
        self._work[-1].add_done_callback(lambda done: done.exception() and self._broken.set())

    def _raise_any_failure(self):
        failures = [work.exception() for work in self._work if work.done() and work.exception()]
        if failures:
            raise min(failures, key=lambda failure: isinstance(failure, InterruptedError))

    def _tries(self):
        give_up = time.monotonic() + OUTAGE_SECONDS
        for attempt in count():
            assert time.monotonic() < give_up, "service did not return"
            if self._broken.wait(0.05 if attempt else 0):
                raise InterruptedError
            yield attempt

    def _insist(self, player, call, first=0):
        """Repeat a call, at each instance in turn, until it gets a real answer."""
        for attempt in self._tries():
            with suppress(ConnectionError, HTTPException):
                reply = call(player.at(self._instances[(first + attempt) % len(self._instances)]))
                self.statuses[reply.status] += 1
                assert reply.code not in ("internal_error", "unreadable"), reply.text
                if reply.status != 503:
                    return reply
        raise AssertionError

    def _twice(self, player, path, body, key):
        """Make the same call at both instances at once, as an impatient client would."""
        call = partial(self._insist, player, lambda there: there.call("POST", path, body, key))
        return at_once([partial(call, first=0), partial(call, first=1)])

    def _play_games(self, table):
        stranger, players = self._instances[0].api, []
        for name in ("Ada", "Bo"):
            player = self._insist(stranger, lambda there, name=name: there.call("POST", "/v1/players", {"name": name}))
            players.append(type(stranger)(stranger.send, player.ok["token"], player.ok["id"]))
        for number in count():
            if self._stop.is_set():
                return
            # At the first table Bo never moves, so that clocks are running throughout.
            options = {"practice": {"seed": f"{table}/{number}"}, "turn_seconds": 0 if table else 1}
            first, second = self._twice(players[0], "/v1/games", options, f"game-{number}")
            assert first.ok["id"] == second.ok["id"]
            played = Played(first.ok, players)
            self.played.append(played)
            self._begin(self._follow, played)
            assert any(reply.status == 200 for reply in self._twice(players[1], _path(played, "join"), {}, "join"))
            self._play(played, Random(number), absent=None if table else 1)

    def _play(self, played, rng, absent):
        for key in map(str, count()):
            game = self._insist(played.players[0], lambda there: there.get(played.game), rng.randrange(2)).ok
            if game["status"] == "finished":
                return
            seat = game["turn"]["seat"]
            if seat == absent:
                self._insist(played.players[0], lambda there, game=game: there.get(game, wait=2, after=game["version"]))
                continue
            mine = self._insist(played.players[seat], lambda there: there.get(played.game)).ok
            if mine["you"]["can"]["ask"]:
                replies = self._twice(played.players[seat], _path(played, "ask"), any_move(mine, rng)[1], key)
                asks = [reply.ok["events"][0] for reply in replies if not (absent and reply.code in TOO_LATE)]
                assert all(ask == asks[0] for ask in asks), "one key made two moves"
                played.acknowledged += [_gist(ask) for ask in asks[:1]]
                self._stop.wait(SECONDS_BETWEEN_MOVES)

    def _follow(self, played):
        """Stream the game to its end, resuming after each drop."""
        version = 0
        while True:
            for attempt in self._tries():
                there = played.players[0].at(self._instances[(version + attempt) % len(self._instances)])
                before = version
                with suppress(ConnectionError, HTTPException), there.stream(played.game, after=version) as stream:
                    assert stream.status == 200
                    stream.is_unwanted = self._broken.is_set
                    for message in stream:
                        played.streamed += message["events"]
                        version = message["version"]
                        if message["status"] == "finished":
                            return
                if version > before:
                    break

    def _audit(self, played):
        def read(player, part="", **query):
            return self._insist(player, lambda there: there.get(played.game, part, **query)).ok

        log, record = read(played.players[0], after=0), read(played.players[0], "record")
        assert played.acknowledged == list(_asks_by_people(log["events"]))
        differences = [pair for pair in zip_longest(played.streamed, log["events"]) if pair[0] != pair[1]]
        assert not differences, f"the stream, and then the log, had {differences[0]}"
        held = [card for player in played.players for card in read(player)["you"]["hand"]]
        laid = [card for seat in log["seats"] for book in seat["books"] for card in book["cards"]]
        assert in_order(held + laid + record["deck"][52 - log["stock_count"] :]) == DECK


def _path(played, action):
    return f"/v1/games/{played.game['id']}/{action}"


def _gist(ask):
    return ask["seq"], ask["type"], ask["seat"], ask["rank"]


def _asks_by_people(events):
    stand_ins, timed_out = set(), False
    for event in events:
        if event["type"] == "left":
            stand_ins.add(event["seat"])
        if event["type"] == "asked" and not timed_out and event["seat"] not in stand_ins:
            yield _gist(event)
        timed_out = event["type"] == "timed_out"
