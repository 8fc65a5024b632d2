"""Two instances behind the nginx configuration that Compose uses."""

import signal
from contextlib import contextmanager

import pytest

from gofish.store import keys
from tests.faults.crowd import Crowd
from tests.support.nginx import Dns, Nginx
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually
from tests.tools.verify.records import SAMPLE

pytestmark = pytest.mark.xdist_group("proxy")


@contextmanager
def behind_nginx(sign_ups=0):
    """nginx, with its `dns`, its `pair` of instances and their `redis`."""
    with RedisServer() as redis, Dns() as dns:
        settings = {"redis_url": redis.url, "trusted_proxies": 1, "rate_limit": 0, "signup_rate_limit": sign_ups}
        with Instance(**settings) as one, Instance(**settings) as two, Nginx(dns, one, two) as nginx:
            nginx.dns, nginx.pair, nginx.redis = dns, (one, two), redis
            yield nginx


@pytest.fixture(scope="module")
def shared():
    with behind_nginx(sign_ups=6) as nginx:
        yield nginx


@pytest.fixture
def nginx(shared):
    """For the tests that stop nothing."""
    shared.redis.client.unlink(keys.of_address("127.0.0.1"))
    return shared


def test_games_and_streams_go_on_while_each_instance_restarts_and_hold_up_no_stop():
    with behind_nginx() as nginx:
        ada = nginx.api.sign_up()
        with Crowd([nginx]) as crowd:
            for instance in nginx.pair:
                crowd.plays_on()
                instance.stop()
                crowd.plays_on()
                instance.start()
        with ada.stream(ada.create()) as stream:
            next(stream)
            assert nginx.stop(signal.SIGQUIT) == 0  # The signal that nginx's image is stopped with.


def test_an_outage_logs_no_ticket_and_recreated_instances_are_found_at_their_new_address():
    with behind_nginx() as nginx:
        ada = nginx.api.sign_up()
        game = ada.create()
        ticket = ada.post(game, "ticket").ok["ticket"]
        for instance in nginx.pair:
            instance.kill()
        outage = nginx.api.get(game, "stream", ticket=ticket)
        assert (outage.status, outage.text) == (200, ": unavailable\nretry: 1000\n")
        assert ada.post(game, "start").code == "unavailable"
        assert ticket not in nginx.log

        recreated = Instance(redis_url=nginx.redis.url, host="127.0.0.2", port=nginx.pair[0].port)
        recreated.is_ready = lambda: "Games are kept in" in recreated.log
        with recreated:
            nginx.dns.answer = "127.0.0.2"
            eventually(lambda: ada.get(game).status == 200)


def test_a_stream_is_not_buffered(nginx):
    ada = nginx.api.sign_up()
    game = ada.create(max_seats=3)
    with nginx.api.stream(game, ticket=ada.post(game, "ticket").ok["ticket"]) as stream:
        assert [next(stream)["version"], ada.post(game, "bots").ok["version"], next(stream)["version"]] == [1, 2, 2]


@pytest.mark.parametrize(
    ("from_a_proxy_in_front", "url"),
    [
        ({}, "http://fish.example"),
        ({"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}, "https://fish.example"),
        ({"X-Forwarded-Proto": "https"}, "https://fish.example"),
        ({"X-Forwarded-For": "192.0.2.1"}, "/"),
        ({"Forwarded": "proto=https"}, "/"),
    ],
)
def test_the_openapi_document_never_sends_a_caller_from_tls_to_plain_http(nginx, from_a_proxy_in_front, url):
    reply = nginx.api.call("GET", "/openapi.json", headers={"Host": "fish.example"} | from_a_proxy_in_front)
    assert reply.json["servers"] == [{"url": url}]


def test_metrics_are_not_exposed(nginx):
    for path in ("/metrics", "/metrics/", "//metrics", "/%6detrics", "/docs/../metrics"):
        assert nginx.api.send("GET", path, None, {}).code == "not_found"


def test_only_the_replay_route_takes_a_large_body(nginx):
    ada = nginx.api.sign_up()
    record = SAMPLE.read_bytes().ljust(2**20)

    assert ada.call("POST", "/v1/replay", record, seat=1).ok["steps"]
    assert ada.call("POST", "/v1/games", record[:20_000]).code == "body_too_large"
    declared = {"Content-Length": str(2**20 + 1)}  # nginx refuses on this alone, so no body need follow.
    assert "over 1,024 KiB" in ada.call("POST", "/v1/replay", headers=declared).json["detail"]


def test_its_refusals_and_ids_are_the_services_and_an_address_cannot_be_forged(nginx):
    assert nginx.api.call("POST", "/v1/players", b" " * 20_000).code == "body_too_large"
    forged = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(7)]
    replies = [nginx.api.call("POST", "/v1/players", b"name=A", headers=headers) for headers in forged]
    assert [reply.status for reply in replies] == [201] * 6 + [429]
    assert replies[0].headers["X-Request-Id"] in "".join(instance.log for instance in nginx.pair)
