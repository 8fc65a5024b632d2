"""The page goes on following the server, and says truly why when it cannot."""

import re

from playwright.sync_api import expect

from tests.support.games import dealt, seated

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
STREAM = re.compile(r"/stream\?")
LIST = re.compile(r"/v1/games\?scope=mine")


def test_a_silent_stream_is_noticed(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo)
    visitor.page.route(STREAM, lambda _: None)
    visitor.page.clock.install()
    with visitor.page.expect_request(STREAM):
        visitor.open(game)
    assert ada.post(game, "ask", rank="K").ok
    with visitor.page.expect_request(re.compile(rf"{game['id']}\?after={game['version']}"), timeout=25_000):
        visitor.page.clock.run_for(11_000)
    visitor.shows(bo.read(game))


def test_a_hidden_tab_holds_no_stream_and_catches_up_when_it_wakes(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo)
    page, streams = visitor.page, []
    page.add_init_script("window.away = true; Object.defineProperty(document, 'hidden', { get: () => window.away })")
    page.on("request", lambda request: STREAM.search(request.url) and streams.append(request))
    visitor.open(game).reach(game["version"])
    assert ada.post(game, "ask", rank="K").ok
    assert streams == []
    with page.expect_request(STREAM):
        page.evaluate("window.away = false; document.dispatchEvent(new Event('visibilitychange'))")
    visitor.shows(bo.read(game))


def test_faults_end_neither_a_list_nor_a_table(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada)
    visitor.expect_failed_requests("500")
    for failing in LIST, re.compile(rf"{game['id']}\?"):
        visitor.page.route(failing, lambda route: route.fulfill(status=500, json={}), times=3)
    visitor.page.goto("/")
    visitor.page.get_by_role("link", name="Your turn").click()
    visitor.shows(ada.read(game))


def test_a_rate_limit_is_not_called_a_lost_connection(visit, ada):
    visitor = visit(ada)
    visitor.expect_failed_requests("429")
    visitor.page.route(LIST, lambda route: route.fulfill(status=429, json={}))
    visitor.page.goto("/")
    expect(visitor.notices).to_contain_text("slow down")
    expect(visitor.page.locator(".footer a")).to_have_attribute("href", "/docs")
