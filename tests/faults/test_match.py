"""Twenty-four callers of quick match, on two instances."""

from collections import Counter
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from itertools import count, cycle

import pytest

from tests.support.cluster import Cluster
from tests.support.processes import Instance
from tests.support.waiting import at_once, eventually


def fill_tables(pair, seats, on_answer=lambda: None):
    players = [pair[0].api.sign_up() for _ in range(24)]

    def insist(player, order):
        instances = cycle(order)

        def attempt():
            with suppress(ConnectionError, HTTPException):
                reply = player.at(next(instances)).call("POST", "/v1/match", {"max_seats": seats, "bots_after": 0}, "k")
                return reply.status != 503 and reply

        reply = eventually(attempt)
        on_answer()
        return reply

    replies = at_once(partial(insist, player, pair[:: (1, -1)[place % 2]]) for place, player in enumerate(players))
    assert list(Counter(reply.ok["id"] for reply in replies).values()) == [seats] * (24 // seats)
    assert sum(reply.status == 201 for reply in replies) == 24 // seats
    for player, reply in zip(players, replies, strict=True):
        assert [(game["id"], game["status"]) for game in player.games()["games"]] == [(reply.ok["id"], "playing")]
    assert not players[0].games(scope="open")["games"]


@pytest.mark.release
def test_they_fill_their_tables_exactly_on_a_cluster():
    with Cluster() as cluster, Instance(redis_url=cluster.url) as one, Instance(redis_url=cluster.url) as two:
        for seats in (2, 3, 6):
            fill_tables([one, two], seats)


def test_they_fill_their_tables_exactly_though_a_worker_dies_in_the_middle(pair, relay):
    for seats, fatal_answer in (2, 1), (4, 6), (3, 12):
        answers, (worker,) = count(1), eventually(pair[0].workers)

        def kill_in_time(answers=answers, fatal_answer=fatal_answer, worker=worker):
            if next(answers) == fatal_answer:
                worker.kill()

        relay.drop_the_next_commits_reply()
        fill_tables(list(pair), seats, kill_in_time)
        assert eventually(pair[0].workers) != [worker]
