"""The nginx configuration that Compose uses, with only its addresses and paths changed."""

import shutil
from contextlib import suppress

import pytest

from tests.faults.crowd import Crowd
from tests.support.client import Api, over_http
from tests.support.processes import ROOT, Instance, Server


class Nginx(Server):
    def __init__(self, one, two):
        super().__init__()
        self.api = Api(over_http(self.port))
        config = (ROOT / "service/nginx.conf").read_text()
        changes = {"/tmp/": f"{self.dir}/", "listen 8000": f"listen 127.0.0.1:{self.port}"}
        changes |= {"api1:8000": f"127.0.0.1:{one.port}", "api2:8000": f"127.0.0.1:{two.port}"}
        for old, new in changes.items():
            assert old in config
            config = config.replace(old, new)
        (self.dir / "nginx.conf").write_text(config)
        self.dir.chmod(0o755)

    def command(self):
        nginx = shutil.which("nginx") or "/usr/sbin/nginx"
        return [nginx, "-e", "stderr", "-c", self.dir / "nginx.conf", "-g", "daemon off;"]

    def is_ready(self):
        with suppress(OSError):
            return self.api.call("GET", "/healthz").status == 200


@pytest.fixture
def pair(redis):
    settings = {"redis_url": redis.url, "trusted_proxies": 1, "rate_limit": 0, "signup_rate_limit": 6}
    with Instance(**settings) as one, Instance(**settings) as two:
        yield one, two


@pytest.fixture
def nginx(pair):
    with Nginx(*pair) as nginx:
        yield nginx


def test_games_and_streams_go_on_through_a_rolling_restart(nginx, pair):
    with Crowd([nginx]) as crowd:
        for instance in pair:
            crowd.plays_on()
            instance.stop()
            crowd.plays_on()
            instance.start()


def test_a_stream_is_not_buffered_and_its_ticket_is_never_logged(nginx, pair):
    ada = nginx.api.sign_up()
    game = ada.create(max_seats=3)
    ticket = ada.post(game, "ticket").ok["ticket"]
    with nginx.api.stream(game, ticket=ticket) as stream:
        assert [next(stream)["version"], ada.post(game, "bots").ok["version"], next(stream)["version"]] == [1, 2, 2]
    for instance in pair:
        instance.kill()
    outage = nginx.api.get(game, "stream", ticket=ticket)
    assert (outage.status, outage.text) == (200, ": unavailable\nretry: 1000\n\n")
    assert ada.post(game, "start").code == "unavailable"
    assert ticket not in nginx.log


def test_metrics_are_not_exposed(nginx):
    for path in ("/metrics", "/metrics/", "//metrics", "/%6detrics", "/docs/../metrics"):
        assert nginx.api.send("GET", path, None, {}).code == "not_found"


def test_its_refusals_and_ids_are_the_services_and_an_address_cannot_be_forged(nginx, pair):
    assert nginx.api.call("POST", "/v1/players", b" " * 20_000).code == "body_too_large"
    forged = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(7)]
    replies = [nginx.api.call("POST", "/v1/players", b"name=A", headers=headers) for headers in forged]
    assert [reply.status for reply in replies] == [201] * 6 + [429]
    assert replies[0].headers["X-Request-Id"] in pair[0].log + pair[1].log
