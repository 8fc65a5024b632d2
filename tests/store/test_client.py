"""What redis-py and Redis really do, and what the client makes of it."""

import re

import pytest

from gofish.store import games, health
from gofish.store.redis.address import parse_address
from tests.support.games import dealt, play_out, seated, seqs, types
from tests.support.processes import ROOT, RedisServer
from tests.support.relay import Relay


@pytest.fixture
def relay(redis_server):
    with Relay(redis_server.port) as relay:
        yield relay


@pytest.fixture
def api(service, relay):
    return service(redis_url=parse_address(relay.url))


@pytest.fixture
def game(ada, bo):
    return seated(ada, bo, **dealt("2C 3C 8C / 2D 8D 8H", giving="all"))


def test_a_commit_whose_reply_is_lost_is_not_sent_again(ada, game, relay):
    relay.drop_the_next_commits_reply()
    assert ada.post(game, "ask", key="k", rank="8").code == "unavailable"
    assert types(ada.read(game, after=game["version"])) == "asked received"
    assert types(ada.post(game, "ask", key="k", rank="8").ok) == "asked received"


def test_a_view_takes_two_round_trips_and_a_move_three(ada, game, relay):
    counts = []
    for request in (lambda: ada.get(game), lambda: ada.post(game, "ask", key="k", rank="8")):
        relay.requests.clear()
        assert request().status == 200
        counts.append(len(relay.requests))
    assert counts == [2, 3]


def test_a_move_never_reads_the_log(ada, game, store):
    store.config_resetstat()
    ada.post(game, "ask", key="k", rank="8")
    assert {"cmdstat_rpush", "cmdstat_lrange"} & store.info("commandstats").keys() == {"cmdstat_rpush"}


def test_nobody_notices_when_scripts_are_flushed_or_idle_connections_closed(ada, game, store, relay):
    store.script_flush()
    assert ada.post(game, "ask", rank="8").status == 200
    for pipe in relay.pipes:
        pipe.cut()
    assert ada.post(game, "ask", rank="2").status == 200


def test_a_full_redis_refuses_changes_whole_and_serves_reads(api, ada, game, store):
    store.config_set("maxmemory", 1)
    try:
        changes = [
            ada.post(game, "ask", rank="8"),
            ada.call("POST", "/v1/games"),
            api.call("POST", "/v1/players", b"name=A"),
        ]
        assert [reply.code for reply in changes] == ["unavailable"] * 3
        assert "full" in changes[0].json["detail"]
        assert ada.games()["games"] == [ada.read(game)] == [game]
    finally:
        store.config_set("maxmemory", 0)
    assert ada.post(game, "ask", rank="8").status == 200


def test_a_password_a_user_and_a_database_are_used(service):
    acl = re.search("An ACL user needs `(.*?)`", (ROOT / "docs/redis.md").read_text())[1]
    with RedisServer(requirepass="p@ss/word") as redis:
        redis.client.execute_command("ACL", "SETUSER", "fish", "on", ">other", *acl.split())

        def status(credentials):
            address = parse_address(f"redis://{credentials}@127.0.0.1:{redis.port}/3")
            return service(redis_url=address).call("POST", "/v1/players", b"name=A").status

        assert [status(each) for each in (":p%40ss%2Fword", "fish:other", ":wrong")] == [201, 201, 503]
        limited = service(redis_url=parse_address(f"redis://fish:other@127.0.0.1:{redis.port}/3"))
        ada = limited.sign_up()
        assert play_out(ada.create(bots=["easy"], visibility="public"), ada)["status"] == "finished"
        assert health.risks(limited.send.backend.store.redis)
        assert {entry["reason"] for entry in redis.client.acl_log()} == {"auth"}
        assert list(redis.client.info("keyspace")) == ["db3"]


def test_a_redis_that_may_lose_games_is_pointed_out(service):
    def risks(**config):
        with RedisServer(**config) as redis:
            return health.risks(service(redis_url=parse_address(redis.url)).send.backend.store.redis)

    assert risks(appendonly="yes") == []
    no_disk, eviction = risks(maxmemory_policy="allkeys-lru")
    assert "appendonly" in no_disk
    assert "noeviction" in eviction


def test_a_long_log_comes_in_pages_and_never_for_a_caller_who_is_refused(ada, bo, store, monkeypatch):
    monkeypatch.setattr(games, "_EVENTS_A_PAGE", 10)
    game = ada.create(max_seats=3)
    for _ in range(20):
        assert ada.post(game, "bots").status == ada.post(game, "remove", target=1).status == 200
    assert ada.post(game, "bots").status == ada.post(game, "start").status == 200
    store.config_resetstat()
    refused = [bo.get(game, after=0), bo.get(game, "stream", after=0), ada.get(game, "record")]
    refused.append(ada.call("POST", f"/v1/games/{game['id']}/start", after=0))
    assert [reply.status for reply in refused] == [403, 403, 409, 409]
    assert "cmdstat_lrange" not in store.info("commandstats")
    assert seqs(ada.read(game, after=2)) == list(range(3, 44))
    assert store.info("commandstats")["cmdstat_lrange"]["calls"] == 5
