"""The client behind a relay that spoils the real server's answers."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from gofish.tools.terminal.server import PlayError, Server
from tests.support.client import Reply
from tests.support.games import dealt, types


@pytest.fixture
def relay(instance):
    """Its `spoil` gets each path and reply, and returns the reply to send, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def pass_on(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = relay.spoil(self.path, instance.api.send(self.command, self.path, body, dict(self.headers)))
            if reply:
                self.send_response(reply.status)
                for name in {"Location", "Retry-After"} & set(reply.headers):
                    self.send_header(name, reply.headers[name])
                self.end_headers()
                self.wfile.write(reply.text.encode())

        do_GET = do_POST = pass_on  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as relay:
        relay.url = f"http://127.0.0.1:{relay.server_port}"
        Thread(target=relay.serve_forever, args=(0.01,)).start()
        yield relay
        relay.shutdown()


def test_a_move_whose_answers_are_lost_is_played_once(home, instance, relay):
    ada = instance.api.sign_up("Ada")
    game = ada.create(bots=["medium"], **dealt("8C 2C 3C / 8D 4C 5C"))
    spoilt = [None, Reply(502, {}, "<html>Bad gateway"), Reply(429, {"Retry-After": "0"}, "{}")]
    relay.spoil = lambda path, reply: spoilt.pop(0) if "/ask" in path and spoilt else reply

    done = home.pipe("--url", relay.url, lines=["8"], GOFISH_TOKEN=ada.token)

    assert (done.returncode, spoilt) == (0, [])
    assert done.stdout.count("Trying again") == done.stdout.count("Marlin gives you an eight") == 1
    assert "moved on" not in done.stdout
    assert types(ada.read(game, after=game["version"])) == "asked received"


def test_what_a_server_sends_cannot_steer_the_terminal(home, relay):
    name = json.dumps("\x1b]0;title\x07\x9b2J[/bold]")[1:-1]
    relay.spoil = lambda _, reply: Reply(reply.status, {}, reply.text.replace("Marlin", name))

    done = home.pipe("--url", relay.url, lines=["?", "zed 8"])

    assert done.returncode == 0
    assert "?]0;title??2J[/bold]" in done.stdout
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Reply(503, {}, '{"title": "Unavailable"}'), r"still not answering \(Unavailable\)"),
        (Reply(200, {}, "<html>Welcome"), "does not answer as a Go Fish server"),
        (Reply(404, {}, '{"detail": "Not Found"}'), "does not answer as a Go Fish server"),
        (Reply(302, {"Location": "/elsewhere"}, ""), "redirects to /elsewhere"),
        (None, "gofish serve"),
    ],
)
def test_a_server_that_cannot_be_played_at_ends_in_advice(relay, reply, advice):
    relay.spoil = lambda *_: reply

    with pytest.raises(PlayError, match=advice):
        Server(relay.url, warn=print, patience=0).check()


@pytest.mark.parametrize("url", ["", "ftp://localhost", "localhost:port", "http://[", "http://a:b@localhost", "a..b"])
def test_an_address_that_cannot_be_called_is_refused_at_once(url):
    with pytest.raises(PlayError, match="--url must be an address"):
        Server(url, warn=print)
