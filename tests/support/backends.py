"""The service's parts in the test's own process, on the Redis of a real server."""

from gofish.app import build_app, create_backend
from gofish.settings import Settings
from gofish.store.redis.address import parse_address
from tests.support.client import Api, in_process


def backend_on(redis, **settings):
    """No job runs in it."""
    return create_backend(Settings(redis_url=parse_address(redis.url), **settings))


def api_of(backend):
    return Api(in_process(build_app(backend)))
