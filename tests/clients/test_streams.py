"""Stream libraries follow a game through a heartbeat, a dropped connection and its end."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx
import pytest
from httpx_sse import connect_sse

from tests.clients.tools import serving
from tests.support.chromium import running_chromium
from tests.support.games import move_once, play_out, seqs
from tests.support.processes import Instance
from tests.support.waiting import eventually

LIBRARIES = ["fetch-event-source", "event-source-polyfill", "httpx-sse"]


class Tap(BaseRequestHandler):
    """Relays a connection to the service, and keeps what the service says."""

    def handle(self):
        self.server.clients.append(self.request)
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as service:
            other_end = {self.request: service, service: self.request}
            while data := (source := select(other_end, [], [])[0][0]).recv(1 << 16):
                other_end[source].sendall(data)
                self.server.heard += data if source is service else b""


@pytest.fixture(scope="module")
def site(node_tools):
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=node_tools))) as url:
        yield url


@pytest.fixture(scope="module")
def instance(site):
    with Instance(cors_origins=site, timers={"services.live.waiters.TICK_SECONDS": 1}) as instance:
        yield instance


@pytest.fixture
def tap(instance):
    server = ThreadingTCPServer(("127.0.0.1", 0), Tap)
    server.daemon_threads, server.target, server.clients, server.heard = True, instance.port, [], b""
    with serving(server) as server.url:
        yield server


@pytest.fixture(scope="module")
def chromium():
    with running_chromium() as browser:
        yield browser


@pytest.fixture(params=LIBRARIES)
def follow(request, chromium, site):
    """Starts a library on a stream. The result says what messages it has had, and whether it has ended."""
    with chromium.new_context() as browser, ThreadPoolExecutor() as pool:

        def in_browser(url, token):
            page = browser.new_page()
            page.goto(f"{site}/follow.html?{urlencode({'library': request.param, 'url': url, 'token': token})}")
            return SimpleNamespace(
                messages=lambda: page.evaluate("window.messages"), ended=lambda: page.evaluate("window.ended")
            )

        def in_python(url, token):
            messages = []
            task = pool.submit(follow_with_httpx, url, token, messages)
            return SimpleNamespace(messages=lambda: messages, ended=lambda: task.done() and not task.result())

        yield in_python if request.param == "httpx-sse" else in_browser


def follow_with_httpx(url, token, messages):
    with httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=30, trust_env=False) as client:
        for _ in range(5):  # It leaves reconnecting to its caller.
            with suppress(httpx.RemoteProtocolError), connect_sse(client, "GET", url) as source:
                for message in source.iter_sse():
                    messages.append(message.data)
                    client.headers["Last-Event-ID"] = message.id
                if source.response.status_code == 204:
                    return
    raise AssertionError("It never got a 204.")


def test_every_event_comes_once_and_then_the_library_stops(follow, instance, tap):
    ada = instance.api.sign_up()
    game = ada.create(bots=["easy"], practice={"seed": "streams"})
    follower = follow(f"{tap.url}/v1/games/{game['id']}/stream?after=0", ada.token)

    def has_reached(version):
        return [data for data in follower.messages() or () if json.loads(data)["version"] == version]

    eventually(lambda: b": still here" in tap.heard)
    version = move_once(game, [ada], Random(0))["version"]
    eventually(lambda: has_reached(version))
    for connection in list(tap.clients):
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
    version = move_once(game, [ada], Random(0))["version"]
    eventually(lambda: has_reached(version))
    game = play_out(game, ada)
    eventually(follower.ended)

    assert seqs(*map(json.loads, follower.messages())) == list(range(1, game["version"] + 1))


def test_a_library_that_asks_again_after_the_end_stops(follow, instance):
    ada = instance.api.sign_up()
    game = play_out(ada.create(bots=["easy"], practice={"seed": "streams"}), ada)
    follower = follow(f"{instance.url}/v1/games/{game['id']}/stream?after={game['version']}", ada.token)

    eventually(follower.ended)
    assert follower.messages() == []
