"""`gofish serve` with its private Redis."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys
import tomllib
from http.client import HTTPConnection

import psutil
import pytest
import redis

from tests.support.processes import GOFISH, ROOT, Instance, environment, free_port
from tests.support.waiting import at_once, eventually


def family_of(instance):
    return psutil.Process(instance.process.pid).children(recursive=True)


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


NO_PATIENCE = {"server.listener._SECONDS_FOR_OLD_WORKERS": 0, "server.private_redis.launch._SECONDS_FOR_OLD_SERVER": 0}


def refusal_to_start(program=GOFISH, **variables):
    settings = {name: value for name, value in variables.items() if name.islower()}
    env = environment(NO_PATIENCE, **{"port": free_port()} | settings)
    env |= {name: str(value) for name, value in variables.items() if name.isupper()}
    done = subprocess.run([*program, "serve"], env=env, capture_output=True, text=True, timeout=60, check=False)
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("{")]
    assert done.returncode == 1
    return line


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_redis_stops_with_the_server_and_games_survive(how):
    with Instance() as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create(bots=["easy"]), after=0)
        family = family_of(instance)
        assert instance.stop(how) == (-9 if how == signal.SIGKILL else 0)
        instance.start()
        # A worker outlives its killed master for a moment, and its answers must not pass for the new server's.
        eventually(lambda: are_gone(family) and instance.is_ready())
        assert ada.read(game, after=0) == game
        assert "Traceback" not in instance.log


def test_it_says_where_things_are_and_keeps_its_redis_to_itself():
    with Instance() as instance:
        data = instance.settings["data_dir"]
        assert all(str(each) in instance.log for each in (instance.url, f"{instance.url}/docs", data))
        assert stat.S_IMODE((data / "redis.sock").stat().st_mode) == 0o600
        config = redis.Redis(unix_socket_path=str(data / "redis.sock")).config_get()
        expected = {"port": "0", "appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
        assert {name: config[name] for name in expected} == expected
        assert 0 < int(config["maxmemory"]) <= psutil.virtual_memory().total * 0.8

        assert "--port" in refusal_to_start(port=instance.port, data_dir=instance.dir / "other")
        assert f"{data} is in use" in refusal_to_start(data_dir=data)


def test_the_private_redis_is_restarted_if_it_dies_even_under_a_long_odd_path(tmp_path):
    with Instance(data_dir=tmp_path / ("my ğames " * 15).strip()) as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        (server,) = [each for each in family_of(instance) if each.name().endswith("-server")]
        server.kill()
        eventually(lambda: are_gone([server]) and ada.get(game).status == 200)
        assert ada.read(game) == game


def test_each_obstacle_gets_one_line_that_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    assert "GOFISH_WORKERS must be" in refusal_to_start(workers="many")
    assert "GOFISH_REDIS_URL is empty" in refusal_to_start(redis_url="", data_dir=tmp_path / "data")
    assert "--host" in refusal_to_start(host="127.0.0.1:80")
    assert "--data-dir" in refusal_to_start(data_dir=tmp_path / "file")
    without_rattler = [sys.executable, "-c", "import sys; sys.modules['rattler'] = None; import gofish.__main__"]
    nowhere = {"PATH": tmp_path, "HOME": tmp_path, "XDG_CACHE_HOME": tmp_path}
    assert 'pip install ".[local]"' in refusal_to_start(without_rattler, data_dir=tmp_path / "data", **nowhere)


def test_the_master_loads_nothing_that_gevent_must_patch_first():
    script = "import sys, gofish.cli.serve, gofish.server.master; print({'redis', 'flask'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_sigterm_closes_streams_and_idle_connections_rather_than_waiting_them_out():
    with Instance() as instance:
        ada = instance.api.sign_up()
        idle = HTTPConnection("127.0.0.1", instance.port)
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        with ada.stream(ada.create()) as stream, socket.create_connection(("127.0.0.1", instance.port)):
            next(stream)
            assert instance.stop() == 0
            assert (list(stream), stream.retry // 1000) == ([], 1)
        assert not [line for line in instance.log.splitlines() if '"warning"' in line or '"error"' in line]


def test_metrics_add_up_across_workers_and_outlive_them():
    with Instance(workers=2) as instance:
        ada = instance.api.sign_up()
        eventually(lambda: len(instance.workers()) == 2)
        games = []
        for worker in instance.workers():  # With one stopped, the other must serve.
            worker.suspend()
            games += at_once([lambda: ada.create(bots=["easy"])] * 3)
            worker.resume()
        with ada.stream(games[0]) as stream:
            next(stream)
            assert instance.metric("gofish_open_waiters") == 1
            for worker in (workers := instance.workers()):
                worker.kill()
        eventually(lambda: are_gone(workers) and instance.metric("gofish_open_waiters") == 0)
        assert instance.metric('gofish_games_total{status="started"}') == 6
        assert instance.metric('gofish_request_seconds_count{method="POST",route="/v1/games",status="201"}') == 6


def test_the_version_in_pyproject_is_shown_everywhere(instances):
    version, instance = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"], instances[0]
    assert subprocess.check_output([*GOFISH, "--version"], text=True).split()[-1] == version
    assert f"Go Fish {version} is at {instance.url}\n" in instance.log
    assert instance.api.call("GET", "/openapi.json").json["info"]["version"] == version
    assert instance.metric(f'gofish_build_info{{version="{version}"}}') == 1


def test_a_redis_that_may_lose_games_gets_a_warning(instances):
    eventually(lambda: "append-only" in instances[0].log)
    warnings = [json.loads(line) for line in instances[0].log.splitlines() if "append-only" in line]
    assert [warning["level"] for warning in warnings] == ["warning"]


class OnATerminal(Instance):
    def start(self):
        self.screen, terminal = os.openpty()
        streams = {"stdout": terminal, "stderr": terminal}
        self.process = subprocess.Popen(self.command(), env=self.env(), start_new_session=True, **streams)
        eventually(self.is_ready, seconds=120)
        return self


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "closed"])
def test_a_terminal_gets_readable_lines_and_a_quiet_end(how):
    with OnATerminal() as instance:
        family = family_of(instance)
        os.killpg(instance.process.pid, how)
        assert instance.process.wait(30) == 0
        eventually(lambda: are_gone(family))
        screen = os.read(instance.screen, 65536).decode()
    assert " 200 GET /healthz " in screen
    assert "Traceback" not in screen
