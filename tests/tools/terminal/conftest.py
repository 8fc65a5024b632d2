from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.tools.terminal.players import Home


@pytest.fixture
def instance(instances):
    return instances[0]


@pytest.fixture
def home(tmp_path, instance):
    with Home(tmp_path, instance.url) as home:
        yield home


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
