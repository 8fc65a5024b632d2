"""A service that is kept busy while a test stages faults, and the audit of all that it promised meanwhile."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.client import HTTPException
from itertools import count, cycle
from random import Random

from tests.faults.crowd import OUTAGE_SECONDS, Crowd
from tests.faults.tournament_audit import QUICK_LOOKS, tournament_audit
from tests.support.admin import ADMIN_KEY, managed
from tests.support.feed import read_feed, versions_told, whole_feed
from tests.support.launching import QUICK_SCANS
from tests.support.processes import Instance
from tests.support.receiver import Receiver
from tests.support.results import check_against_games
from tests.support.waiting import eventually

QUICK_RECOVERY = QUICK_SCANS | QUICK_LOOKS | {"jobs.webhook.LEASE_MILLIS": 3000}


@contextmanager
def audited(*redis_urls, **settings):
    """Gives a crowd and its two instances. On leaving, audits play, results, tournaments, feed and webhook."""
    with Receiver() as receiver, two_instances(*redis_urls, **settings | receiver.settings) as pair:
        games = []
        with feed_audit(pair, games) as notices:
            with results_audit(pair) as finishers, tournament_audit(pair) as in_tournaments, Crowd(pair) as crowd:
                yield crowd, pair
                crowd.plays_on(10)
                finishers.plays_on(2)
            games += finishers.finished + in_tournaments + [each.game for each in crowd.played]
        eventually(lambda: receiver.has(notices), OUTAGE_SECONDS)
        assert receiver.tries.keys() == {notice["id"] for notice in notices}


@contextmanager
def two_instances(first_redis_url, second_redis_url, **settings):
    settings |= {"admin_key": ADMIN_KEY, "rate_limit": 0, "timers": QUICK_RECOVERY | settings.get("timers", {})}
    with (
        Instance(redis_url=first_redis_url, **settings) as one,
        Instance(redis_url=second_redis_url, **settings) as two,
    ):
        yield one, two
        assert "Traceback" not in one.log + two.log


@contextmanager
def feed_audit(pair, games):
    """The feed must tell each change once and in order, also to a reader who followed it throughout.

    The block adds every game that it opens to `games`. The list that it is given has the notices afterwards.
    """
    stop, notices, admin = threading.Event(), [], replace(pair[0].api, token=ADMIN_KEY)
    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(_follow_feed, pair, stop)
        try:
            yield notices
            _wait_until_no_lag(pair[0], "feed")
            stored = {game["id"]: admin.read(game)["version"] for game in games}
            notices += whole_feed(admin)
            assert versions_told(notices) == stored
        finally:
            stop.set()
        assert reader.result() == notices


@contextmanager
def results_audit(pair):
    """Totals, results and ladders must agree with a recount from the games."""
    with Finishers(pair) as finishers:
        yield finishers
    _wait_until_no_lag(pair[0], "results")
    check_against_games(finishers.admin, finishers.players, finishers.finished)


class Finishers(Crowd):
    """Four players who finish one rated game after another, at two tables at once. A game counts as one move."""

    def __init__(self, instances):
        super().__init__(instances, tables=2)
        self.admin = replace(instances[0].api, token=ADMIN_KEY)
        self.players = [managed(self.admin, name) for name in ("Ada", "Bo", "Cy", "Di")]
        self.finished = []

    def _moves(self):
        return len(self.finished)

    def _play_games(self, table):
        rng = Random(table)
        for number in count():
            if self._stop.wait(0.3):  # The pause leaves the machine's cores to other tests.
                return
            winner, *losers = seated = rng.sample(self.players, rng.choice((2, 3)))
            options = {"players": [each.id for each in seated], "ladder": rng.choice(("spring", "autumn"))}
            path = f"/v1/games/{self._twice(self.admin, '/v1/admin/games', options, f'{table}/{number}')[0].ok['id']}"
            for loser in losers:
                self._twice(loser, f"{path}/leave", {}, "leave")
            self.finished.append(self._twice(winner, f"{path}/claim", {}, "claim")[0].ok)


def _wait_until_no_lag(instance, queue):
    eventually(lambda: f"\ngofish_{queue}_lag_seconds 0.0\n" in instance.api.call("GET", "/metrics").text, 60)


def _follow_feed(instances, stop):
    """Read the feed as a backend would, keeping its cursor, until it is stopped and has caught up."""
    notices, query, last_reads = [], {}, 0
    for instance in cycle(instances):
        is_last = stop.is_set()
        with suppress(ConnectionError, HTTPException):
            reply = read_feed(replace(instance.api, token=ADMIN_KEY), wait=0.2, limit=50, **query)
            if reply.status != 503:
                notices += reply.ok["notices"]
                query["cursor"] = reply.ok["next_cursor"]
                if is_last and not reply.ok["notices"]:
                    return notices
        last_reads += is_last
        assert last_reads < 200, "the reader never caught up"
        stop.wait(0.05)
    raise AssertionError
