"""The client behind a relay that spoils the real server's answers."""

import json
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from gofish.tools.terminal.server import PlayError, Server
from tests.support.client import Reply
from tests.support.games import dealt, types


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


def test_a_quick_match_whose_answer_is_lost_seats_the_player_once(instance, relay):
    ada, bo = instance.api.sign_up("Ada"), instance.api.sign_up("Bo")
    choices = {"turn_seconds": 701}
    waiting = bo.call("POST", "/v1/match", choices).ok
    spoilt = [Reply(502, {}, "<html>Bad gateway")]
    relay.spoil = lambda _, reply: spoilt.pop() if spoilt else reply
    server = Server(relay.url, warn=print)
    server.token = ada.token

    assert server.post("/match", choices)["id"] == waiting["id"]
    assert spoilt == []


def test_time_left_is_told_by_the_servers_clock(instance, monkeypatch):
    deadline = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    monkeypatch.setattr("gofish.tools.terminal.server.time", SimpleNamespace(time=lambda: time.time() + 86400))
    server = Server(instance.url, warn=print)
    server.check()

    assert server.seconds_until(deadline) == pytest.approx(3600, abs=600)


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
