"""Clients that take for ever."""

import select
import socket
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse

import pytest

from tests.support.processes import Instance
from tests.support.waiting import eventually

STALL_SECONDS = 1
KEEP_ALIVE_SECONDS = 4
TIMERS = {
    "api.inputs.BODY_SECONDS": 1,
    "server.client_socket._LINGER_SECONDS": 1,
    "server.worker.STALL_SECONDS": STALL_SECONDS,
    "services.live.waiters.TICK_SECONDS": 0.5,
}

pytestmark = pytest.mark.xdist_group("slow clients")


@pytest.fixture(scope="module")
def instance(redis_server):
    with Instance(redis_url=redis_server.url, keep_alive_seconds=KEEP_ALIVE_SECONDS, timers=TIMERS) as instance:
        yield instance
        assert "Traceback" not in instance.log


def drip(connection):
    """Send a byte at a time, too often for any socket to time out, until the server has had enough."""
    for _ in range(300):
        if select.select([connection], [], [], 0.1)[0]:
            return
        connection.send(b"x")
    pytest.fail("the server is still listening")


def test_a_body_that_drips_in_is_refused(instance):
    with socket.create_connection(("127.0.0.1", instance.port)) as connection:
        connection.sendall(b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 9000\r\n\r\n")
        drip(connection)
        response = HTTPResponse(connection)
        response.begin()
        assert (response.status, b"did not arrive" in response.read()) == (400, True)


def test_a_head_that_drips_in_is_cut_off(instance):
    with socket.create_connection(("127.0.0.1", instance.port)) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: ")
        drip(connection)


def test_a_reader_that_stalls_is_dropped_while_a_quiet_stream_gets_heartbeats(instance):
    ada = instance.api.sign_up()
    busy, quiet = ada.create(max_seats=3), ada.create()
    with ada.stream(quiet) as stream, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        stalled.connect(("127.0.0.1", instance.port))
        stalled.sendall(f"GET /v1/games/{busy['id']}/stream HTTP/1.1\r\nHost: x\r\n".encode())
        stalled.sendall(f"Authorization: Bearer {ada.token}\r\n\r\n".encode())
        eventually(lambda: instance.metric("gofish_open_waiters") == 2)
        for _ in range(300):
            assert ada.post(busy, "bots").status == ada.post(busy, "remove", target=1).status == 200
        eventually(lambda: instance.metric("gofish_open_waiters") == 1)
        assert next(stream)["version"] == 1
        assert [stream.next_line(), stream.next_line()] == [": still here"] * 2


def test_an_idle_connection_is_kept_for_longer_than_a_stalled_reader(instance):
    with closing(HTTPConnection("127.0.0.1", instance.port, timeout=30)) as connection:
        began = time.monotonic()
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        assert connection.sock.recv(1) == b""
        assert time.monotonic() - began > KEEP_ALIVE_SECONDS - 1 > STALL_SECONDS


def test_a_body_without_end_is_cut_off(instance):
    workers = instance.workers()
    with socket.create_connection(("127.0.0.1", instance.port), timeout=30) as connection:
        connection.sendall(b"POST /nowhere HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999999999\r\n\r\n")
        with pytest.raises(ConnectionError):
            eventually(lambda: connection.sendall(bytes(1 << 16)))
    assert instance.is_ready() and instance.workers() == workers
