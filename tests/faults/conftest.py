import subprocess

import pytest

from tests.support.processes import Instance, RedisServer
from tests.support.relay import Relay


@pytest.fixture
def redis():
    with RedisServer(appendonly="yes", appendfsync="always") as server:
        yield server


@pytest.fixture
def relay(redis):
    with Relay(redis.port) as relay:
        yield relay


@pytest.fixture
def pair(redis, relay):
    """Two instances. The second reaches Redis through the relay."""
    with Instance(redis_url=redis.url, rate_limit=0) as one, Instance(redis_url=relay.url, rate_limit=0) as two:
        yield one, two
        assert "Traceback" not in one.log + two.log


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    pem = tmp_path_factory.mktemp("tls") / "redis.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    return pem
