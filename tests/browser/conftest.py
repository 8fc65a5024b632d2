import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PATIENCE_MS, Visitor
from tests.support.chromium import running_chromium
from tests.support.processes import Instance, RedisServer

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium():
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with RedisServer() as redis, Instance(redis_url=redis.url) as instance:
        yield instance


@pytest.fixture
def api(server):
    """The real server, so that `ada`, `bo` and `cy` can be played in a browser or through the API."""
    return server.api


@pytest.fixture
def visit(chromium, server):
    """Opens a browser of its own for a player or a newcomer. Any error in any of them fails the test."""
    visitors = []

    def open_browser(player=None, game=None, at=server, **options):
        visitors.append(visitor := Visitor(chromium, at.url, player, **options))
        return visitor.open(game) if game else visitor

    yield open_browser
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
