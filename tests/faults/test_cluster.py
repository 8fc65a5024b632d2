import pytest
from redis.crc import key_slot

from gofish.errors import ServiceError
from gofish.store import keys
from gofish.store.redis import primary
from tests.faults.crowd import Crowd
from tests.support.backends import api_of, backend_on
from tests.support.clocks import make_overdue
from tests.support.cluster import SLOTS, Cluster
from tests.support.games import seated
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually

REFUSALS = {
    "maxmemory": (1, 0),
    "min-replicas-to-write": (2, 0),
    "maxmemory-policy": ("allkeys-lru", "noeviction"),
}


def test_no_clock_fires_on_any_shard_while_one_refuses_changes(monkeypatch):
    monkeypatch.setattr(primary, "SECONDS_BETWEEN_LOOKS", 0)
    with Cluster() as cluster:
        backend = backend_on(cluster)
        api, deadlines = api_of(backend), backend.store.deadlines
        game = seated(api.sign_up(), api.sign_up(), turn_seconds=20)
        eventually(lambda: len(backend.store.redis.probe_keys) == 3)
        # The shard that refuses has neither the game nor the heartbeat.
        slots = [key_slot(key.encode()) for key in (keys.of_game(game["id"])[0], keys.UPTIME)]
        other = next(
            cluster.nodes[n] for n, (first, last) in enumerate(SLOTS) if not any(first <= s <= last for s in slots)
        )
        for setting, (harm, cure) in REFUSALS.items():
            make_overdue(backend, game)
            other.client.config_set(setting, harm)
            deadlines.earliest()  # Any call lets the worker look at the policy again.
            with pytest.raises(ServiceError):
                backend.clock_job.step()
            other.client.config_set(setting, cure)
            backend.clock_job.step()
            table, since = backend.store.games.load(game["id"]).table, int(cluster.client.hget(keys.UPTIME, "since"))
            assert (table.version, table.deadline) == (game["version"], since + 20_000), setting


def test_an_instance_starts_before_its_cluster():
    cluster = Cluster()
    with Instance(redis_url=cluster.url) as instance:
        assert instance.api.call("GET", "/readyz").status == 503
        with cluster:
            eventually(lambda: instance.api.call("GET", "/readyz").status == 200)


def locked_node(certificate, **config):
    files = dict.fromkeys(("tls_cert_file", "tls_key_file", "tls_ca_cert_file"), certificate)
    config |= files | {"tls_auth_clients": "no", "tls_cluster": "yes", "tls_replication": "yes"}
    node = RedisServer({"ssl": True, "ssl_ca_certs": certificate}, requirepass="pw", masterauth="pw", **config)
    node.config |= {"port": 0, "tls_port": node.port}
    return node


@pytest.mark.parametrize("kind", ["single", "cluster"])
def test_passwords_and_tls_work_and_an_unknown_certificate_does_not(certificate, kind):
    redis = locked_node(certificate) if kind == "single" else Cluster(lambda **c: locked_node(certificate, **c))
    url = redis.url.replace("redis", "rediss", 1).replace("//", "//:pw@")
    with redis, Instance(redis_url=url) as doubting:
        with (
            Instance(redis_url=f"{url}?ssl_ca_certs={certificate}", rate_limit=0) as trusting,
            Crowd([trusting], tables=1) as crowd,
        ):
            crowd.plays_on(2)
        assert doubting.api.call("GET", "/readyz").status == 503
        assert "certificate" in doubting.log
