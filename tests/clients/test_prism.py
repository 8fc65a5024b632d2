"""Prism, which checks each request against the document before it answers from it."""

from tests.clients.tools import ENV
from tests.support.client import over_http
from tests.support.contract import SPEC_FILE
from tests.support.processes import Server


class Prism(Server):
    def __init__(self, node_tools):
        super().__init__()
        self._program = node_tools / "node_modules/.bin/prism"

    def command(self):
        return [self._program, "mock", "--host", "127.0.0.1", "--port", str(self.port), SPEC_FILE]

    def env(self):
        return ENV

    def is_ready(self):
        return "Prism is listening" in self.log

    def status_of(self, path):
        return over_http(self.port)("GET", path, None, {"Authorization": "Bearer token"}).status


def test_a_list_in_a_query_is_written_with_commas(node_tools):
    with Prism(node_tools) as prism:
        for route in ("/v1/games", "/v1/admin/games"):
            assert prism.status_of(f"{route}?status=waiting,playing") == 200
            assert prism.status_of(f"{route}?status=waiting,dozing") == 422
