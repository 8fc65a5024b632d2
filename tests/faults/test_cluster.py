import pytest

from tests.faults.crowd import Crowd
from tests.support.cluster import Cluster
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually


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
            Crowd([trusting]) as crowd,
        ):
            crowd.plays_on()
        assert doubting.api.call("GET", "/readyz").status == 503
        assert "certificate" in doubting.log
