import os
import signal
from dataclasses import replace
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from gofish.app import build_app, create_backend
from gofish.settings import Settings
from gofish.store.redis.address import parse_address
from tests.support.client import Api, in_process
from tests.support.cluster import Cluster
from tests.support.launching import seed_deals
from tests.support.processes import Instance, RedisServer
from tests.support.slots import watch_slots

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and nohup ignores SIGHUP. The programs under test would inherit that, but
# they inherit no handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    seed_deals(item.name)


def new_redis():
    """With TEST_CLUSTER set, the same tests run on a Redis Cluster."""
    return Cluster() if os.environ.get("TEST_CLUSTER") else RedisServer()


@pytest.fixture(scope="session")
def redis_server():
    with new_redis() as server:
        yield server


@pytest.fixture
def store(redis_server):
    """A client of the empty Redis behind the in-process service."""
    redis_server.client.flushall()
    return redis_server.client


@pytest.fixture
def service(store, redis_server, monkeypatch, request):
    """Makes an in-process service with these settings. Nothing sweeps its clocks unless the test does.

    Its deals are seeded by the test's name. Otherwise one in 300 would hold a book, which adds an event.
    """
    monkeypatch.setattr("secrets.token_bytes", Random(request.node.name).randbytes)
    backends, spanning = [], watch_slots(monkeypatch)

    def make(**changes):
        backend = create_backend(replace(Settings(redis_url=parse_address(redis_server.url)), **changes))
        backends.append(backend)
        app = build_app(backend)
        send = in_process(app)
        send.app, send.backend = app, backend
        return Api(send)

    yield make
    for backend in backends:
        backend.services.waiters.close()
        backend.store.subscriber.close()
        backend.store.redis.close()
    assert not spanning, "A cluster would refuse these keys in one call. Give them one hash tag."


@pytest.fixture
def api(service):
    return service()


@pytest.fixture
def backend(api):
    return api.send.backend


@pytest.fixture
def ada(api):
    return api.sign_up("Ada")


@pytest.fixture
def bo(api):
    return api.sign_up("Bo")


@pytest.fixture
def cy(api):
    return api.sign_up("Cy")


@pytest.fixture(scope="session")
def instances():
    """Two `gofish serve` processes on one Redis, shared by the tests that do them no harm."""
    with new_redis() as redis, Instance(redis_url=redis.url) as one, Instance(redis_url=redis.url) as two:
        yield one, two
