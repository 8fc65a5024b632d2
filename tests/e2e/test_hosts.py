"""`gofish serve` among the habits of hosts: their variables, networks and cleaners of temporary files."""

import shutil
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
from click.testing import CliRunner

from gofish.cli import main
from tests.support.processes import Instance, RedisServer
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("hosts")

GAMES = 'gofish_games_total{status="created"}'


class Hosted(Instance):
    """Has a temp folder of its own, and the variables that its host sets."""

    def __init__(self, variables=None, **settings):
        super().__init__(**settings)
        self.variables = variables or {}
        self.temp = self.dir / "temp"
        self.temp.mkdir()

    def env(self):
        return super().env() | {"TMPDIR": str(self.temp)} | self.variables

    def replace_workers(self):
        old = {worker.pid for worker in self.workers()}
        self.process.send_signal(signal.SIGHUP)
        eventually(lambda: not any(map(psutil.pid_exists, old)) and self.is_ready())


@pytest.fixture(scope="module")
def redis():
    with RedisServer() as server:
        yield server


def test_counts_outlive_a_sighup_and_the_server_outlives_a_cleaned_temp_folder(redis):
    with Hosted(redis_url=redis.url) as instance:
        ada = instance.api.sign_up()
        ada.create()
        instance.replace_workers()
        ada.create()
        assert instance.metric(GAMES) == 2

        shutil.rmtree(instance.temp)
        ada.create(bots=["easy"])
        assert (instance.metric("gofish_build_info"), instance.metric(GAMES)) == (1, 0)
        assert "Send the server SIGHUP" in instance.log
        instance.replace_workers()
        ada.create()
        assert instance.metric(GAMES) == 1

        instance.stop()
        assert not list(instance.temp.iterdir())
        assert "Traceback" not in instance.log


@pytest.fixture(scope="module")
def hosted(redis):
    host = "::" if socket.has_dualstack_ipv6() else "127.0.0.1"
    instance = Hosted({"PORT": "5"}, redis_url=redis.url, host=host, keep_alive_seconds=1)
    # `python -m` finds this in its working directory. It stands in for gunicorn's C parser, which needs a compiler, and
    # any request that gunicorn gave it would fail.
    (instance.dir / "gunicorn_h1c.py").write_text('__version__ = "1.0.0"')
    with instance:
        yield instance


def test_an_unread_variable_gets_a_line_at_start(hosted):
    assert hosted.log.count("PORT is not read") == 1


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_the_ipv6_wildcard_takes_ipv4_too(hosted):
    assert "http://[::]:" in hosted.log
    assert hosted.api.sign_up().create()["status"] == "waiting"  # The client calls 127.0.0.1.


def test_an_idle_connection_is_closed_after_the_keep_alive_time(hosted):
    with closing(HTTPConnection("127.0.0.1", hosted.port, timeout=8)) as connection:  # The default would outlast this.
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        assert connection.sock.recv(1) == b""


def test_an_overlong_request_line_is_414_and_an_overlong_header_431(hosted):
    def status(line_bytes, headers):
        path = "/healthz?".ljust(line_bytes - len("GET  HTTP/1.1"), "x")
        return hosted.api.send("GET", path, None, headers).status

    assert [status(4094, {}), status(4095, {}), status(100, {"X-Long": "x" * 8190})] == [200, 414, 431]


def test_headers_are_capped_in_all_even_where_gunicorns_c_parser_is_installed(hosted):
    def status(name, lines, length):
        return hosted.api.send("GET", "/healthz", None, {f"{name}{n}": "x" * length for n in range(lines)}).status

    assert [status("X-", 4, 8000), status("X-", 5, 8000)] == [200, 431]
    assert [status("X_", 150, 1), status("X_", 200, 1)] == [200, 431]  # gunicorn drops these without counting them.


def test_on_windows_it_says_to_use_wsl(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    result = CliRunner().invoke(main, ["serve"])
    (line,) = result.output.splitlines()
    assert (result.exit_code, "WSL" in line) == (1, True)
