"""Servers that hosts offer and the defaults do not expect: too old, or with a certificate for another name."""

import subprocess

import pytest

from tests.support.processes import ROOT, Instance, RedisServer, free_port
from tests.support.waiting import eventually


class Redis6(RedisServer):
    def command(self):
        return [ROOT / ".tools/redis6/bin/redis-server", *super().command()[1:]]  # .ci/run installs it.


def test_redis_6_is_never_ready_and_the_log_says_why():
    with Redis6() as redis, Instance(redis_url=redis.url) as instance:
        assert instance.api.call("GET", "/readyz").status == 503
        eventually(lambda: "Use Redis 7 or newer" in instance.log)


def test_a_cluster_that_gives_no_slot_map_is_logged():
    with Instance(redis_url=f"redis+cluster://127.0.0.1:{free_port()}") as instance:
        assert instance.api.call("GET", "/readyz").status == 503
        eventually(lambda: "gave no slot map" in instance.log)


@pytest.mark.parametrize(("option", "status"), [("", 503), ("&ssl_check_hostname=false", 200)])
def test_a_certificate_for_another_name_needs_the_check_turned_off(tmp_path, option, status):
    pem = tmp_path / "redis.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=another-name"]
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    trusting = {"ssl": True, "ssl_ca_certs": pem, "ssl_check_hostname": False}
    redis = RedisServer(trusting, tls_cert_file=pem, tls_key_file=pem, tls_auth_clients="no")
    redis.config |= {"port": 0, "tls_port": redis.port}
    with redis, Instance(redis_url=f"rediss://127.0.0.1:{redis.port}?ssl_ca_certs={pem}{option}") as instance:
        assert instance.api.call("GET", "/readyz").status == status
