"""Servers that hosts offer and the defaults do not expect: too old, or with an unusual certificate."""

import subprocess
from contextlib import closing

import pytest

from gofish.store.redis.address import parse_address
from gofish.store.redis.calls import command
from gofish.store.redis.factory import create_client
from tests.support.processes import ROOT, Instance, RedisServer, free_port
from tests.support.tls import check_strictly, private_authority, tls_redis
from tests.support.waiting import eventually


class Redis6(RedisServer):
    def command(self):
        return [ROOT / ".tools/redis6/bin/redis-server", *super().command()[1:]]  # .ci/run installs it.


@pytest.mark.release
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
    openssl = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=another-name"]
    subprocess.run([*openssl, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    redis = tls_redis(pem, pem)
    with redis, Instance(redis_url=f"rediss://127.0.0.1:{redis.port}?ssl_ca_certs={pem}{option}") as instance:
        assert instance.api.call("GET", "/readyz").status == status


def connects(redis, options):
    address = parse_address(f"rediss://127.0.0.1:{redis.port}?{options}")
    with closing(create_client(address, wait_replicas=None, max_connections=1)) as client:
        return client.run([command("EXISTS", "any")]) == [0]


def test_a_private_authority_is_trusted_under_the_strict_checks_of_newer_pythons(tmp_path, monkeypatch, caplog):
    authority, server = private_authority(tmp_path)
    check_strictly(monkeypatch)
    with tls_redis(authority, server) as redis:
        assert connects(redis, f"ssl_ca_certs={authority}")
        assert not connects(redis, f"ssl_ca_certs={authority}&ssl_exclude_verify_flags=")
        assert "key usage" in caplog.text
        assert not connects(redis, "ssl_exclude_verify_flags=VERIFY_X509_STRICT")
        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        assert connects(redis, "ssl_exclude_verify_flags=VERIFY_X509_STRICT")


def test_only_the_given_authority_is_trusted(tmp_path, monkeypatch, certificate):
    """The system trusts the server's authority here, as it would any public one."""
    authority, server = private_authority(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    with tls_redis(authority, server) as redis:
        options = (
            "ssl_exclude_verify_flags=VERIFY_X509_STRICT",
            f"ssl_ca_certs={certificate}&ssl_check_hostname=false",
        )
        assert [connects(redis, each) for each in options] == [True, False]
