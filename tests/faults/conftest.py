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
