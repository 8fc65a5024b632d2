"""Each kind of failure is staged once, and nothing that was acknowledged is lost or doubled."""

import signal
from dataclasses import replace
from functools import partial

from redis.crc import key_slot

from gofish.store import keys
from gofish.store.redis.connections import SECONDS_TO_CONNECT, SECONDS_TO_REPLY
from gofish.store.redis.node import SECONDS_FOR_A_FREE_CONNECTION
from tests.faults.audit import audited
from tests.faults.safeguards import A_REMOVAL, A_TRIM, lose
from tests.support.admin import ADMIN_KEY
from tests.support.cluster import SLOTS, Cluster
from tests.support.processes import Instance
from tests.support.waiting import at_once, eventually


def test_workers_and_instances_are_killed_and_stopped(redis):
    with audited(redis.url, redis.url) as (crowd, pair):
        for instance, end in zip(pair, (Instance.kill, Instance.stop), strict=True):
            crowd.plays_on(15)
            for worker in eventually(instance.workers):
                worker.kill()
            crowd.plays_on(15)
            end(instance)
            crowd.plays_on(15)
            instance.start()
    assert any(event["type"] == "timed_out" for played in crowd.played for event in played.streamed)


def test_redis_is_killed_frozen_and_filled_up(redis):
    with audited(redis.url, redis.url) as (crowd, _):
        crowd.plays_on(15)
        redis.kill()
        crowd.meets(503)
        redis.start()

        crowd.plays_on(15)
        redis.process.send_signal(signal.SIGSTOP)
        crowd.meets(503)
        redis.process.send_signal(signal.SIGCONT)

        crowd.plays_on(15)
        redis.client.config_set("maxmemory", 1)
        crowd.meets(503)
        assert all(each.players[0].get(each.game).status == 200 for each in crowd.played)
        redis.client.config_set("maxmemory", 0)


def test_requests_to_redis_and_its_replies_are_lost_and_its_scripts_flushed(redis, relay):
    with audited(redis.url, relay.url) as (crowd, _):
        lose(A_TRIM, relay)
        lose(A_REMOVAL, relay)
        for dropped in range(10):
            crowd.plays_on(3)
            redis.client.script_flush()
            relay.drop_the_next_commits_reply()
            eventually(lambda dropped=dropped: relay.replies_dropped > dropped)


def test_games_players_outboxes_and_the_feed_are_resharded():
    owners = {slot: index for index, (first, last) in enumerate(SLOTS) for slot in range(first, last + 1)}

    def move_on(key, before_handover=lambda: None):
        slot = key_slot(key.encode())
        source, owners[slot] = owners[slot], (owners[slot] + 1) % 3
        cluster.move_slot(slot, cluster.nodes[source], cluster.nodes[owners[slot]], before_handover)

    with Cluster() as cluster:
        with audited(cluster.url, cluster.url) as (crowd, pair):
            admin = replace(pair[0].api, token=ADMIN_KEY)
            crowd.plays_on(10)
            for played in crowd.played[-3:]:
                # The crowd may happen to miss every slot that is on its way, but this read cannot.
                move_on(keys.of_game(played.game["id"])[0], partial(admin.read, played.game))  # with its outbox
                move_on(keys.of_player(played.players[0].id)[0])
                move_on(keys.FEED)
        assert any("errorstat_ASK" in each.client.info("errorstats") for each in cluster.nodes)


def test_a_silent_redis_is_asked_once_and_holds_no_request_for_five_seconds(relay):
    assert SECONDS_FOR_A_FREE_CONNECTION + SECONDS_TO_CONNECT + SECONDS_TO_REPLY < 5
    with Instance(redis_url=relay.url, rate_limit=0) as instance:
        ada = instance.api.sign_up()
        game = ada.create(bots=["easy"])
        calls = [partial(ada.get, game), partial(ada.get, game, wait=60), partial(ada.post, game, "leave")]
        calls.append(partial(ada.call, "GET", "/v1/games", scope="open"))

        relay.freeze_at(ada.id.encode())
        relay.requests.clear()
        assert {reply.code for reply in at_once(calls)} == {"unavailable"}
        assert sum(ada.id.encode() in request for request in relay.requests) == len(calls)
        assert {reply.code for reply in at_once(calls * 20)} == {"unavailable"}  # more than it has connections
        relay.freeze_at(None)
        eventually(lambda: ada.get(game).status == 200)
