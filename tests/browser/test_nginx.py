"""The table as Compose serves it: two instances behind the shipped nginx configuration."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as NotClickableError
from playwright.sync_api import expect

from tests.browser.playing import play_whole_game, short_game
from tests.browser.visitor import story
from tests.support.nginx import Dns, Nginx
from tests.support.processes import Instance, RedisServer


@pytest.fixture
def nginx():
    with RedisServer() as redis, Dns() as dns:
        settings = {"redis_url": redis.url, "trusted_proxies": 1, "rate_limit": 0}
        with Instance(**settings) as one, Instance(**settings) as two, Nginx(dns, one, two) as nginx:
            yield nginx


def test_a_whole_game_through_nginx(nginx, visit):
    ada, bo = nginx.api.sign_up("Ada"), nginx.api.sign_up("Bo")
    game = short_game(ada, bo)
    visitor = visit(ada, at=nginx)
    with visitor.page.expect_response(lambda response: "/stream" in response.url) as stream:
        visitor.open(game)

    def click(selector):
        if (found := visitor.page.locator(selector).first).count():
            with suppress(NotClickableError):
                found.click(timeout=2000)

    game, actions = play_whole_game(game, ada, bo, click)

    assert actions == {"ask", "give"}
    visitor.shows(game)
    expect(visitor.log).to_have_text(story(ada, game))
    expect(visitor.notices).to_be_empty()
    assert (stream.value.status, stream.value.headers["server"]) == (200, "nginx")
