"""/readyz, the warnings at start and the memory gauges, on each kind of Redis that a host may hand us."""

import re
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gofish.store import health
from gofish.store.redis.address import parse_address
from gofish.store.redis.factory import create_client
from gofish.telemetry.metrics import exposition
from tests.support.processes import ROOT, RedisServer, free_port
from tests.support.relay import Relay
from tests.support.waiting import at_once, eventually


@pytest.fixture
def redis():
    with RedisServer(appendonly="yes", repl_diskless_sync_delay=0) as server:
        yield server


@pytest.fixture
def api(service, redis):
    return service(redis_url=parse_address(redis.url))


@pytest.fixture
def client(redis):
    with closing(create_client(parse_address(redis.url), None, 1)) as client:
        yield client


def readiness(api):
    return api.call("GET", "/readyz").status


def gauges(client):
    families = text_string_to_metric_families(exposition(health.memory(client)).decode())
    return {each.name: each.samples[0].value for each in families if each.name.startswith("gofish_redis_")}


@pytest.mark.parametrize(
    ("harm", "cure"),
    [
        ("REPLICAOF 127.0.0.1 {nobody}", "REPLICAOF NO ONE"),
        ("ACL SETUSER default -@scripting", "ACL SETUSER default +@all"),
        ("ACL SETUSER default -@write", "ACL SETUSER default +@all"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0"),
    ],
    ids=["a replica", "no scripts", "no writes", "too few replicas"],
)
def test_it_is_not_ready_while_nobody_can_play(api, redis, harm, cure):
    assert readiness(api) == 200
    redis.client.execute_command(*harm.format(nobody=free_port()).split())
    assert (readiness(api), api.call("POST", "/v1/players", b"name=A").status) == (503, 503)
    redis.client.execute_command(*cure.split())
    assert readiness(api) == 200


@pytest.mark.parametrize("rule", ["-time", "-@stream", "-@sortedset", "-@list", "-xtrim", "-evalsha"])
def test_it_is_not_ready_while_a_command_that_it_needs_is_forbidden(store, service, rule):
    api = service()
    store.execute_command("ACL", "SETUSER", "default", rule)
    try:
        assert readiness(api) == 503
    finally:
        store.execute_command("ACL", "SETUSER", "default", "+@all")
    assert readiness(api) == 200


def test_a_command_that_a_host_has_taken_away_is_named(service, caplog):
    with Renamed() as redis:
        assert readiness(service(redis_url=parse_address(redis.url))) == 503
    assert "needs the command XADD" in caplog.text


class Renamed(RedisServer):
    def command(self):
        return [*super().command(), "--rename-command", "XADD", "HIDDEN"]


def test_readiness_covers_every_command_that_the_store_sends():
    store = ROOT / "service/gofish/store"
    sources = "".join(file.read_text() for file in (*store.glob("*.py"), *store.glob("scripts/*.lua")))
    sent = set(re.findall(r"""(?:redis\.p?call|command)\(\s*['"]([A-Z]+)""", sources))
    unchecked = sent - set(re.findall("[A-Z]+", (store / "scripts/ready.lua").read_text()))
    assert unchecked == {"PUBLISH"}, "List each new command in ready.lua. Only PUBLISH may be forbidden."


def test_it_is_ready_when_merely_full_and_asking_writes_nothing(api, ada, redis):
    ada.create(bots=["easy"], turn_seconds=600)
    redis.client.config_set("maxmemory", 1)
    changes = redis.client.info("persistence")["rdb_changes_since_last_save"]
    assert readiness(api) == 200
    assert redis.client.info("persistence")["rdb_changes_since_last_save"] == changes


def test_after_a_failover_it_leaves_the_old_primary(service, redis):
    with RedisServer(repl_diskless_sync_delay=0) as heir, Relay(redis.port) as name:
        heir.client.replicaof("127.0.0.1", redis.port)
        api = service(redis_url=parse_address(name.url))
        ada = api.sign_up()
        game = ada.create(max_seats=3)
        at_once([lambda: ada.read(game)] * 8)  # Several connections, all to the old primary.
        eventually(lambda: heir.client.dbsize() == redis.client.dbsize())

        api.send.backend.store.subscriber.subscribe(b"gofish:any", lambda _: None)
        eventually(lambda: redis.client.pubsub_channels("gofish:any"))

        heir.client.replicaof("NO", "ONE")
        redis.client.replicaof("127.0.0.1", heir.port)
        name.point_at(heir)
        assert [readiness(api), readiness(api)] == [503, 200]
        assert {reply.status for reply in at_once([lambda: ada.get(game)] * 8)} == {200}
        assert ada.post(game, "bots").ok["version"] == game["version"] + 1
        eventually(lambda: heir.client.pubsub_channels("gofish:any"))


def test_a_replica_is_pointed_out(redis, client):
    redis.client.replicaof("127.0.0.1", free_port())
    assert health.risks(client) == ["This Redis is a replica. Point GOFISH_REDIS_URL at its primary."]


def test_a_refused_info_is_one_warning_and_costs_only_the_gauges(api, redis, client, caplog):
    redis.client.execute_command("ACL", "SETUSER", "default", "-info")
    (warning,) = health.risks(client)
    assert warning.startswith("Redis refuses INFO")
    assert (gauges(client), readiness(api), caplog.text) == ({}, 200, "")


def test_the_gauges_show_memory_and_its_limit_while_redis_is_there(redis, client):
    redis.client.config_set("maxmemory", "50mb")
    found = gauges(client)
    assert 0 < found["gofish_redis_memory_bytes"] < found["gofish_redis_memory_limit_bytes"] == 50 * 2**20
    redis.kill()
    assert gauges(client) == {}
    assert b"gofish_moves_total" in exposition(health.memory(client))


def test_a_worker_opens_no_more_connections_than_it_is_allowed(service, redis):
    with Relay(redis.port) as relay:
        ada = service(redis_url=parse_address(relay.url), redis_connections=1).sign_up()
        game = ada.create()
        assert {reply.status for reply in at_once([lambda: ada.get(game)] * 16)} == {200}
        assert len(relay.pipes) == 1
