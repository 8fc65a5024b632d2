"""The page goes on following the server, and says truly why when it cannot."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.games import dealt, seated
from tests.support.relay import Relay

HANDS = "8C 3C 3D KH / 8D 3H 5S JC"
STREAM = re.compile(r"/stream\?")
LIST = re.compile(r"/v1/games\?.*scope=turn")


@pytest.fixture
def relay(server):
    with Relay(server.port) as relay:
        yield relay


@pytest.fixture
def relayed(visit, relay, ada, bo):
    """Bo at a table, through the relay, with time stopped."""
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo, at=SimpleNamespace(url=relay.url.replace("redis", "http"))).stop_time()
    with visitor.page.expect_response(STREAM):
        visitor.open(game)
    yield visitor
    visitor.page.close()


def silence_open_connections(relay):
    for pipe in relay.pipes:
        pipe.freeze()


def test_silent_connections_are_replaced_within_15_seconds(relayed, relay, ada, bo):
    visitor = relayed
    silence_open_connections(relay)
    assert ada.post(visitor.game, "ask", rank="K").ok
    visitor.page.clock.run_for(15_000)
    visitor.shows(bo.read(visitor.game))
    expect(visitor.notices).to_be_empty()


def test_silent_connections_are_replaced_when_the_tab_wakes(relayed, relay, ada, bo):
    visitor = relayed
    with visitor.page.expect_event("requestfinished"):
        visitor.hide()
    visitor.reach(bo.read(visitor.game)["version"])
    silence_open_connections(relay)
    assert ada.post(visitor.game, "ask", rank="K").ok
    visitor.hide(False)
    visitor.page.clock.run_for(3000)
    visitor.shows(bo.read(visitor.game))


def test_a_silent_stream_is_doubted_when_the_clock_reaches_zero(visit, ada, bo):
    game = seated(ada, bo, turn_seconds=600, **dealt(HANDS))
    visitor = visit(bo).stop_time()

    def nearly_due(route):
        answer = route.fetch()
        shown = answer.json()
        shown["turn"]["deadline"] = (datetime.now(UTC) + timedelta(seconds=3)).isoformat()
        route.fulfill(json=shown, headers={"Date": datetime.now(UTC).strftime("%a, %d %b %Y %T GMT")})

    visitor.page.route(re.compile(r"\?after=0"), nearly_due)
    visitor.page.route(STREAM, lambda _: None)
    with visitor.page.expect_request(STREAM):
        visitor.open(game)
    assert ada.post(game, "ask", rank="K").ok
    visitor.page.clock.run_for(6000)
    visitor.shows(bo.read(game))


def test_heartbeats_keep_a_quiet_stream_open(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo).stop_time()
    visitor.page.add_init_script("""
        const { fetch: realFetch } = window;
        window.streams = [];
        window.fetch = async (url, init) => url.includes("/stream")
            ? new Response(new ReadableStream({ start: (stream) => streams.push({ stream, signal: init.signal }) }))
            : realFetch(url, init);
    """)
    visitor.open(game).until(lambda: visitor.page.evaluate("streams.length"))
    for _ in range(4):
        visitor.page.clock.run_for(7000)
        visitor.page.evaluate(r"streams[0].stream.enqueue(new TextEncoder().encode(': still here\n'))")
    assert visitor.page.evaluate("streams.map(({ signal }) => signal.aborted)") == [False]
    visitor.page.clock.run_for(11_000)
    assert visitor.page.evaluate("streams[0].signal.aborted")


def test_a_hidden_tab_gives_up_its_stream_and_still_learns_of_its_turn(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(bo).stop_time()
    page, streams = visitor.page, visitor.requests(STREAM)
    with page.expect_response(STREAM):
        visitor.open(game)
    with page.expect_event("requestfailed", lambda request: request == streams[0]):
        visitor.hide()
    assert ada.post(game, "ask", rank="K").ok
    visitor.until(lambda: page.clock.run_for(10_000) or page.title() == "Your turn · Go Fish")
    assert len(streams) == 1
    page.clock.resume()
    with page.expect_request(STREAM):
        visitor.hide(False)


def test_six_hidden_tables_do_not_hold_up_a_move(visit, ada, bo):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada)
    for _ in range(6):
        with visitor.page.expect_response(STREAM):
            visitor.open(game)
        visitor.hide()
        visitor.page = visitor.page.context.new_page()
    visitor.open(game).ask("8", "Bo")
    expect(visitor.log.last).to_have_text("Bo gives you an eight.")


@pytest.mark.parametrize("screen", ["lobby", "table"])
def test_faults_are_called_faults_and_end_nothing(visit, ada, bo, screen):
    game = seated(ada, bo, **dealt(HANDS))
    visitor = visit(ada)
    page, failing = visitor.page, re.compile("/v1/games")
    visitor.expect_failed_requests("500")
    page.clock.install()
    page.route(failing, lambda route: route.fulfill(status=500, json={}))
    tries = visitor.requests(LIST if screen == "lobby" else game["id"])
    page.goto("/" if screen == "lobby" else f"/#/games/{game['id']}")
    visitor.until(lambda: page.clock.run_for(1000) or len(tries) > 6)
    expect(visitor.notices).to_have_text("The server is having trouble. Trying again…")
    page.unroute(failing)
    visitor.until(lambda: page.clock.run_for(1000) or page.title() == "Your turn · Go Fish")
    expect(visitor.notices).to_be_empty()


def test_a_rate_limit_is_not_called_a_lost_connection(visit, ada):
    visitor = visit(ada)
    visitor.expect_failed_requests("429")
    visitor.page.route(LIST, lambda route: route.fulfill(status=429, json={}))
    visitor.page.goto("/")
    expect(visitor.notices).to_contain_text("too many requests")
