"""No connection keeps the worker to itself.

The tests show that a request does not wait for all of another caller's work. They leave the exact order to the worker.
"""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import groupby

import psutil
import pytest
from gevent.lock import Semaphore

from gofish.server.client_socket import ClientSocket
from tests.e2e.test_bad_requests import raw
from tests.support.waiting import eventually


def head(method, path, *headers):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: x", *headers, "", ""]).encode()


def order_served(instance, *streams):
    """Sends each stream of bytes on a connection of its own, and gives the requests' methods in the order served.

    The worker is suspended meanwhile, so that all the bytes are waiting for it, as those of a very fast sender are.
    """
    (worker,) = instance.workers()
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(HTTPConnection("127.0.0.1", instance.port))) for _ in streams]
        for connection in connections:  # So that the worker has accepted them all.
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            connection.sock.settimeout(30)
        logged_before = len(instance.log)
        worker.suspend()
        try:
            eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
            for connection, stream in zip(connections, streams, strict=True):
                connection.sock.sendall(stream)
                connection.sock.shutdown(socket.SHUT_WR)
        finally:
            worker.resume()
        for connection in connections:
            while connection.sock.recv(1 << 16):
                pass
    lines = map(json.loads, instance.log[logged_before:].splitlines())
    # The instance is shared, so a held read of an earlier test may end meanwhile.
    return [line["method"] for line in lines if line.get("route") in ("/healthz", "/v1/players", "unmatched")]


def test_pipelined_requests_take_turns(instances):
    served = order_served(instances[0], head("GET", "/healthz") * 50, head("HEAD", "/healthz") * 50)
    assert len(served) == 100
    assert max(len(list(run)) for _, run in groupby(served)) < 25


@pytest.mark.parametrize("path", ["/nowhere", "/v1/players"], ids=["404", "413"])
@pytest.mark.parametrize(
    ("framing", "body"),
    [("Content-Length: 60000", b"x" * 60_000), ("Transfer-Encoding: chunked", b"ea60\r\n%60000b\r\n0\r\n\r\n" % b"")],
    ids=["declared", "chunked"],
)
def test_others_are_served_while_a_refused_body_is_discarded(instances, path, framing, body):
    refused_then_another = head("POST", path, framing) + body + head("DELETE", "/nowhere")
    served = order_served(instances[0], refused_then_another, head("GET", "/healthz") * 50)
    assert "GET" in served[served.index("POST") : served.index("DELETE")]


def test_an_ordinary_request_overtakes_a_crowd_of_heavy_senders(instances):
    heavy = head("PUT", "/nowhere", "X-Padding: " + "x" * 5000)
    served = order_served(instances[0], *[heavy] * 20, head("GET", "/healthz"), *[heavy] * 20)
    assert served.index("GET") < 15


@pytest.mark.parametrize("connection_header", ["keep-alive", "close"])
@pytest.mark.parametrize("body", [b"x" * 10_000_000, [b"x" * 100_000] * 100], ids=["declared", "chunked"])
def test_an_upload_of_ten_megabytes_is_told_413(instances, connection_header, body):
    reply = instances[0].api.send("POST", "/v1/players", body, {"Connection": connection_header})
    assert reply.code == "body_too_large"


def test_header_lines_that_gunicorn_drops_are_limited_too(instances):
    def status(lines):
        return raw(instances[0], head("GET", "/healthz", *["a_b: c"] * lines))[0]

    assert [status(199), status(200), status(40_000)] == [200, 431, 431]


def test_headers_are_limited_in_all(instances):
    def status(lines):
        return raw(instances[0], head("GET", "/healthz", *["If-Match: " + "," * 8000] * lines))[0]

    assert [status(4), status(5), status(40)] == [200, 431, 431]


def test_trailer_lines_are_limited(instances):
    request = head("POST", "/v1/players", "Transfer-Encoding: chunked") + b"8\r\nname=Ada\r\n0\r\n%b\r\n"
    assert [raw(instances[0], request % (b"a_b: c\r\n" * lines))[0] for lines in (200, 201)] == [201, 400]


def test_a_connection_gets_tcp_nodelay_even_if_the_listener_lacked_it():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        with ClientSocket(listener.accept()[0], Semaphore()) as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
