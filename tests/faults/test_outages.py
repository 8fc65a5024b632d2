"""Games go on through each kind of failure, and no acknowledged move is lost or doubled."""

import signal
import time
from functools import partial

import pytest

from tests.faults.crowd import Crowd
from tests.faults.safeguards import take_out
from tests.support.games import dealt, types
from tests.support.processes import Instance
from tests.support.waiting import at_once, eventually


def test_workers_are_killed(pair):
    with Crowd(pair) as crowd:
        for instance in pair * 3:
            crowd.plays_on()
            for worker in eventually(instance.workers):
                worker.kill()
        crowd.plays_on()


@pytest.mark.parametrize("end", [Instance.kill, Instance.stop], ids=["killed", "stopped"])
def test_instances_are_restarted_one_by_one(pair, end):
    with Crowd(pair) as crowd:
        for instance in pair * 2:
            crowd.plays_on()
            end(instance)
            crowd.plays_on()
            instance.start()
    assert any(event["type"] == "timed_out" for played in crowd.played for event in played.streamed)


def test_redis_is_killed(redis, pair):
    with Crowd(pair) as crowd:
        for _ in range(4):
            crowd.plays_on()
            redis.kill()
            crowd.meets(503)
            redis.start()
        crowd.plays_on()


def test_redis_is_frozen(redis, pair):
    with Crowd(pair) as crowd:
        for _ in range(3):
            crowd.plays_on()
            redis.process.send_signal(signal.SIGSTOP)
            crowd.meets(503)
            redis.process.send_signal(signal.SIGCONT)
        crowd.plays_on()


def test_a_frozen_redis_holds_no_request_past_five_seconds(redis, pair):
    ada = pair[0].api.sign_up()
    game = ada.create(bots=["easy"])

    def timed(call):
        began = time.monotonic()
        return call().code, time.monotonic() - began < 5

    calls = [partial(ada.get, game), partial(ada.get, game, wait=60), partial(ada.post, game, "leave")]
    calls.append(partial(ada.call, "GET", "/v1/games", scope="open"))
    redis.process.send_signal(signal.SIGSTOP)
    assert set(at_once(partial(timed, call) for call in calls * 20)) == {("unavailable", True)}
    redis.process.send_signal(signal.SIGCONT)
    eventually(lambda: ada.get(game).status == 200)


def test_replies_to_commits_are_dropped_and_scripts_flushed(redis, relay, pair):
    with Crowd(pair) as crowd:
        for dropped in range(10):
            crowd.plays_on(5)
            redis.client.script_flush()
            relay.drop_the_next_commits_reply()
            eventually(lambda dropped=dropped: relay.replies_dropped > dropped)
        crowd.plays_on()


def test_redis_fills_up(redis, pair):
    with Crowd(pair) as crowd:
        for _ in range(3):
            crowd.plays_on()
            redis.client.config_set("maxmemory", 1)
            crowd.meets(503)
            assert all(each.players[0].get(each.game).status == 200 for each in crowd.played)
            redis.client.config_set("maxmemory", 0)
        crowd.plays_on()


def test_a_deadline_fires_though_the_worker_that_claimed_it_is_killed(redis, relay):
    with Instance(redis_url=relay.url) as claimant:
        ada = claimant.api.sign_up()
        game = ada.create(bots=["easy"], turn_seconds=2, **dealt("2C 3C 4C / 5C 6C 7C", stock="KS QS"))
        relay.freeze_at(b":log")  # The load that follows its claim.
        eventually(lambda: any(pipe.frozen for pipe in relay.pipes))
    with Instance(redis_url=redis.url) as survivor:
        fired = ada.at(survivor).read(game, after=game["version"], wait=30)
    assert types(fired).startswith("timed_out asked missed drew asked missed drew")


@pytest.mark.parametrize(
    "safeguard",
    ["redis.call('GETRANGE', state, 0, 7) ~= revision", "receipt_name ~= ''"],
    ids=["the compare-and-set", "the receipt"],
)
def test_the_suite_fails_without(safeguard, redis, tmp_path, monkeypatch):
    take_out(safeguard, "commit", "false", tmp_path, monkeypatch)
    with (
        Instance(redis_url=redis.url, rate_limit=0) as one,
        Instance(redis_url=redis.url, rate_limit=0) as two,
        pytest.raises(AssertionError, match=r"unreadable|two moves|two games|internal_error|not_your_turn"),
        Crowd([one, two]) as crowd,
    ):
        crowd.plays_on(2000)
