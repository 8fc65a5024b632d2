from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import story
from tests.support.games import play_out
from tests.support.processes import ROOT


@pytest.fixture
def other_origin():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT / "examples")) as files:
        Thread(target=files.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


def test_ten_lines_follow_a_game_from_another_origin(visit, server, other_origin, ada, bo):
    assert len((ROOT / "examples/watch.html").read_text(encoding="utf-8").splitlines()) == 10
    game = ada.create(bots=["easy"], visibility="unlisted", practice={"seed": "watch"})
    page = visit().page
    page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    page.goto(f"{other_origin}/watch.html?server={server.url}&game={game['id']}")
    expect(page.locator("li")).to_have_text(story(bo, game))
    play_out(game, ada)
    expect(page.locator("li")).to_have_text(story(bo, game))
