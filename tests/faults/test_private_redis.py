"""The private Redis, when its files, its disk or its memory let it down."""

import mmap
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import redis

from gofish.server.private_redis.binary import redis_binary
from gofish.server.private_redis.snapshots import starting_snapshot
from tests.support.processes import GOFISH, ROOT, Instance, free_port
from tests.support.waiting import eventually

MIB = 2**20
REDIS_7, REDIS_8, VALKEY = Path("/usr/bin"), ROOT / ".tools/redis/bin", ROOT / ".tools/valkey/bin"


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


@contextmanager
def spoiled(path, content):
    """Give the file this content for a while, or with `None` take it away."""
    whole = path.read_bytes()
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    yield
    path.write_bytes(whole)


def test_damage_stops_the_start_with_its_reason_and_a_command_that_repairs_it(stopped):
    instance, ada, game, file = stopped
    (snapshot,) = file.parent.glob("*.base.rdb")
    with spoiled(snapshot, snapshot.read_bytes()[:30]):
        assert "data is damaged" in failed_start(instance)
    with spoiled(file, None):
        assert file.name in failed_start(instance)

    before, _, after = file.read_bytes().rpartition(b"*1\r\n$5\r\nMULTI")
    file.write_bytes(before + b"garbage" + after)
    line = failed_start(instance)
    assert "Bad file format" in line
    command = shlex.split(line.partition(" with: ")[2])
    assert command[0].endswith("-check-aof")
    subprocess.run(command, input=b"y\n", check=True, capture_output=True)
    instance.start()
    assert ada.read(game) == game


def test_a_truncated_file_loads_and_its_warnings_and_exits_reach_the_log(stopped):
    instance, ada, game, file = stopped
    os.truncate(file, file.stat().st_size - 5)
    instance.start()
    assert ada.read(game) == game
    eventually(lambda: "truncat" in notices(instance, "warning").lower())
    assert "truncat" in (instance.settings["data_dir"] / "redis.log").read_text().lower()

    redis_process(instance).kill()
    eventually(lambda: "killed by signal 9" in notices(instance, "error"))
    eventually(lambda: instance.api.call("GET", "/readyz").status == 200)


def test_its_data_is_not_left_behind_for_a_redis_that_is_away_until_that_is_chosen(stopped, tmp_path):
    instance, *_ = stopped
    data_dir = instance.settings["data_dir"]
    instance.settings["redis_url"] = f"redis://:secret@127.0.0.1:{free_port()}"
    refusal = failed_start(instance)
    assert "cannot be read" in refusal and refusal.endswith(f"rename {data_dir}.") and "secret" not in refusal
    data_dir.rename(tmp_path / "renamed")
    instance.start()


def test_a_dump_is_loaded_in_a_new_directory_and_named_wherever_it_is_not(tmp_path):
    with Instance() as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        redis_client(instance.settings["data_dir"]).save()
        backup = (instance.settings["data_dir"] / "dump.rdb").read_bytes()
        instance.stop()

        instance.settings["data_dir"], dump = tmp_path, tmp_path / "dump.rdb"
        dump.touch()
        assert f"{dump} is not a snapshot" in failed_start(instance)
        dump.write_bytes(backup)
        instance.start()
        assert ada.read(game) == game
        assert (tmp_path / "appendonlydir/appendonly.aof").stat().st_mode & 0o077 == 0
        later = ada.read(ada.create())
        instance.stop()

        dump.write_bytes(backup)
        instance.start()
        assert ada.read(later) == later
        assert f"{dump} is not loaded" in notices(instance, "warning")


class WithPath(Instance):
    """Finds only the servers in the folders of `path`, and can fetch none."""

    def __init__(self, *path):
        script = "import sys; sys.modules['rattler'] = None; import gofish.__main__"
        super().__init__([sys.executable, "-c", script])
        self.path = path

    def env(self):
        return super().env() | {"PATH": os.pathsep.join(map(str, self.path)), "XDG_CACHE_HOME": str(self.dir)}


@pytest.mark.parametrize(
    ("writer", "other", "name"),
    [(REDIS_8, REDIS_7, "Redis"), pytest.param(VALKEY, REDIS_8, "Valkey", marks=pytest.mark.release)],
    ids=["older", "different"],
)
def test_a_server_that_cannot_read_the_data_is_passed_over_or_reported_as_that(writer, other, name):
    with WithPath(writer) as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        instance.stop()

        instance.path = [other]
        line = failed_start(instance)
        assert f"was written by {name} " in line and f"at {other}/redis-server" in line
        assert "damaged" not in line

        instance.path = [other, writer]
        instance.start()
        assert ada.read(game) == game


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (b"REDIS0010\xfa\x09redis-ver\x067.0.15", "path/redis-server"),
        (b"REDIS0011\xfa\x09redis-ver\x057.2.4", "gofish/redis/bin/redis-server"),
        (b"REDIS0011\xfa\x0avalkey-ver\x058.1.3", "path/valkey-server"),
        (b"REDIS0014\xfa\x09redis-ver\x058.8.1", "gofish/redis/bin/redis-server"),
    ],
)
def test_the_fetched_redis_keeps_its_data_when_others_appear_on_path(tmp_path, monkeypatch, header, expected):
    versions = {
        "path/redis-server": "Redis server v=7.0.15",
        "path/valkey-server": "Valkey server v=9.1.0",
        "gofish/redis/bin/redis-server": "Redis server v=8.8.0",
    }
    for name, version in versions.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version}")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "gofish/redis/complete").touch()
    (tmp_path / "appendonly.aof").write_bytes(header)
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert redis_binary(starting_snapshot(tmp_path)) == str(tmp_path / expected)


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


# A full disk keeps one page, for a heartbeat that comes before the guard has looked. The reads need more than that.
@pytest.mark.parametrize("left", [5 * MIB, mmap.PAGESIZE], ids=["nearly full", "full"])
def test_on_a_full_disk_changes_are_refused_and_reads_go_on(left):
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no mount namespace")
    with OnASmallDisk() as instance:
        ada = instance.api.sign_up()
        game = ada.read(ada.create())
        newcomers = [instance.api.sign_up() for _ in range(40)]  # The first read of each is written down.
        server, reserve = redis_process(instance), instance.disk / "reserve"
        eventually(lambda: reserve.exists() and reserve.stat().st_size == 4 * MIB)
        with suppress(OSError):  # No space left on device
            (instance.disk / "filler").write_bytes(bytes(psutil.disk_usage(str(instance.disk)).free - left))
        eventually(lambda: redis_client(instance.disk).config_get("maxmemory") == {"maxmemory": "1"})
        # The guard may have looked while the disk was still filling, and so give up its reserve only at its next look.
        eventually(lambda: reserve.exists() == (left > MIB))

        assert f"The disk that holds {instance.settings['data_dir']}" in notices(instance, "error")
        assert (ada.post(game, "bots").code, ada.read(game)) == ("unavailable", game)
        assert {player.call("GET", "/v1/games").status for player in newcomers} == {200}
        assert instance.api.call("GET", "/readyz").status == 200
        assert redis_client(instance.disk).config_get("auto-aof-*")["auto-aof-rewrite-percentage"] == "0"

        (instance.disk / "filler").unlink()
        eventually(lambda: ada.post(game, "bots").status == 200)
        assert redis_process(instance) == server
