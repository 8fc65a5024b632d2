"""The private Redis, when its files, its disk or its memory let it down."""

import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis

from tests.support.processes import GOFISH, Instance
from tests.support.waiting import eventually

MIB = 2**20


def notices(instance, level):
    entries = instance.log_entries()
    return "\n".join(entry["message"] for entry in entries if entry["level"] == level and "message" in entry)


def redis_process(instance):
    family = psutil.Process(instance.process.pid).children(recursive=True)
    (server,) = [each for each in family if each.name().endswith("-server")]
    return server


def redis_client(data_dir):
    return redis.Redis(unix_socket_path=str(data_dir / "redis.sock"))


def failed_start(instance):
    """The one line that is not a log record."""
    done = subprocess.run(instance.command(), env=instance.env(), capture_output=True, text=True, timeout=60)
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("{")]
    assert done.returncode == 1
    return line


@pytest.fixture
def stopped():
    """An instance that has stored two games and stopped, with its player, the first game and its append-only file."""
    with Instance() as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        ada.create()
        instance.stop()
        assert notices(instance, "warning") + notices(instance, "error") == ""
        (file,) = instance.settings["data_dir"].glob("appendonlydir/*.incr.aof")
        yield instance, ada, game, file


def test_a_damaged_file_stops_the_start_with_a_command_that_repairs_it(stopped):
    instance, ada, game, file = stopped
    before, _, after = file.read_bytes().rpartition(b"*1\r\n$5\r\nMULTI")
    file.write_bytes(before + b"garbage" + after)
    line = failed_start(instance)
    assert "Bad file format" in line
    command = shlex.split(line.partition(" with: ")[2])
    assert command[0].endswith("-check-aof")
    subprocess.run(command, input=b"y\n", check=True, capture_output=True)
    instance.start()
    assert ada.read(game) == game


def test_a_damaged_snapshot_stops_the_start_too(stopped):
    instance, _, _, file = stopped
    (snapshot,) = file.parent.glob("*.base.rdb")
    snapshot.write_bytes(snapshot.read_bytes()[:30])
    assert "data is damaged" in failed_start(instance)


def test_a_missing_file_stops_the_start_with_the_reason(stopped):
    instance, _, _, file = stopped
    file.unlink()
    assert file.name in failed_start(instance)


def test_a_truncated_file_loads_and_is_reported(stopped):
    instance, ada, game, file = stopped
    os.truncate(file, file.stat().st_size - 5)
    instance.start()
    assert ada.read(game) == game
    assert "truncat" in notices(instance, "warning").lower()


def test_its_warnings_and_exits_reach_the_log():
    with Instance() as instance:
        redis_client(instance.settings["data_dir"]).eval("redis.log(redis.LOG_WARNING, 'Mind the gap')", 0)
        eventually(lambda: "Mind the gap" in notices(instance, "warning"))
        redis_process(instance).kill()
        eventually(lambda: "killed by signal 9" in notices(instance, "error"))
        eventually(lambda: instance.api.call("GET", "/readyz").status == 200)
        assert "Mind the gap" in (instance.settings["data_dir"] / "redis.log").read_text()


def test_past_its_memory_limit_changes_are_refused_and_reads_go_on():
    with Instance(redis_memory_mb=8) as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        client = redis_client(instance.settings["data_dir"])
        client.setrange("filler", 8 * MIB, "x")
        assert (ada.post(game, "bots").code, ada.read(game)) == ("unavailable", game)
        client.delete("filler")
        assert ada.post(game, "bots").status == 200


class OnASmallDisk(Instance):
    """Keeps its data on a 100 MiB tmpfs, in a mount namespace of its own."""

    def command(self):
        self.settings["data_dir"].mkdir(exist_ok=True)
        script = 'mount -t tmpfs -o size=100m tmpfs "$GOFISH_DATA_DIR" && exec "$@"'
        return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *GOFISH, "serve"]

    @property
    def disk(self):
        return Path(f"/proc/{self.process.pid}/root{self.settings['data_dir']}")


@pytest.mark.parametrize("left", [5 * MIB, 0], ids=["nearly full", "full"])
def test_on_a_full_disk_changes_are_refused_and_reads_go_on(left):
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no mount namespace")
    with OnASmallDisk() as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        newcomers = [instance.api.sign_up() for _ in range(30)]  # The first read of each is written down.
        server = redis_process(instance)
        with suppress(OSError):  # No space left on device
            (instance.disk / "filler").write_bytes(bytes(psutil.disk_usage(str(instance.disk)).free - left))
        eventually(lambda: redis_client(instance.disk).config_get("maxmemory") == {"maxmemory": "1"})

        assert f"The disk that holds {instance.settings['data_dir']}" in notices(instance, "error")
        assert (ada.post(game, "bots").code, ada.read(game)) == ("unavailable", game)
        assert {player.call("GET", "/v1/games").status for player in newcomers} == {200}
        assert instance.api.call("GET", "/readyz").status == 200
        assert redis_client(instance.disk).config_get("auto-aof-*")["auto-aof-rewrite-percentage"] == "0"

        (instance.disk / "filler").unlink()
        eventually(lambda: ada.post(game, "bots").status == 200)
        assert redis_process(instance) == server
