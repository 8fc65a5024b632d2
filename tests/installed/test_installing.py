"""Each way to get a server, from what is committed."""

import json
import os
import re
import shutil
import subprocess
import sys

import psutil
import pytest

from tests.support.processes import ROOT, Instance, RedisServer, environment, free_port, redis_under_test


def run(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


@pytest.fixture
def programs(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv/bin"


def check_that_it_serves(instance):
    assert instance.api.sign_up().call("POST", "/v1/games", {"bots": ["hard"]}, lang="tr").ok["status"] == "playing"
    for path in ("/", "/docs", "/docs/reference.js"):
        assert instance.api.call("GET", path).status == 200
    # Behind a proxy that does not say its scheme, the served document gives only a path as the server's address.
    served = instance.api.call("GET", "/openapi.yaml").text.replace(f'"{instance.url}"', '"/"')
    assert served.replace('url: "/"', "url: /") == (ROOT / "openapi.yaml").read_text()


@pytest.mark.release
def test_make_run_needs_no_installed_redis(clone, tmp_path):
    bare = tmp_path / "bin"
    bare.mkdir()
    for program in ("make", "rm", "touch"):
        (bare / program).symlink_to(shutil.which(program))

    class MakeRun(Instance):
        def command(self):
            return [bare / "make", "-C", clone, "run", f"PYTHON={sys.executable}"]

        def env(self):
            return super().env() | {"PATH": str(bare), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    with MakeRun() as instance:
        check_that_it_serves(instance)
        assert "Fetching Redis" in instance.log


@pytest.mark.release
@pytest.mark.parametrize("source", ["directory", "wheel", "git"])
def test_pip_gives_a_command_that_works_from_any_directory(clone, programs, tmp_path, source):
    wanted = f"gofish-server[local] @ git+file://localhost{clone}" if source == "git" else ".[local]"
    if source == "wheel":
        run(programs / "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, clone)
        wanted = f"{next(tmp_path.glob('*.whl'))}[local]"
    run(programs / "pip", "install", "--quiet", wanted, cwd=clone)
    shutil.rmtree(clone)
    with Instance(program=[programs / "gofish"]) as instance:
        check_that_it_serves(instance)


def compose_services(**settings):
    config = run("docker-compose", "config", "--format", "json", cwd=ROOT, env=environment(**settings))
    return json.loads(config.replace("$$", "$"))["services"]


@pytest.fixture
def compose():
    return compose_services()


class ComposeRedis(RedisServer):
    """Compose's command, with a stand-in for the image's entry script that keeps Redis on loopback."""

    def __init__(self, service):
        super().__init__()
        self.service = service
        script = self.dir / "docker-entrypoint.sh"
        script.write_text(f'#!/bin/sh\nshift\nexec "{redis_under_test()}" "$@" --bind 127.0.0.1 --port {self.port}\n')
        script.chmod(0o755)

    def command(self):
        return self.service["command"]

    def env(self):
        return environment() | self.service["environment"] | {"PATH": f"{self.dir}:{os.environ['PATH']}"}


def test_composes_redis_keeps_every_change_and_has_a_memory_limit():
    def config(**settings):
        with ComposeRedis(compose_services(**settings)["redis"]) as redis:
            return redis.client.config_get()

    expected = {"appendonly": "yes", "appendfsync": "always", "save": "", "maxmemory-policy": "noeviction"}
    default = config()
    assert {name: default[name] for name in expected} == expected
    assert int(default["maxmemory"]) == pytest.approx(psutil.virtual_memory().total * 0.8, abs=2**20)
    assert int(config(redis_memory_mb=50)["maxmemory"]) == 50 * 2**20


def test_composes_redis_loads_a_dump_in_a_new_volume_and_in_no_other(compose):
    with RedisServer() as source:
        source.client.set("game", "backed up")
        source.client.save()
        backup = (source.dir / "dump.rdb").read_bytes()
    redis = ComposeRedis(compose["redis"])
    (redis.dir / "dump.rdb").write_bytes(backup)
    with redis:
        assert redis.client.set("game", "played on", get=True) == b"backed up"
        redis.stop()
        (redis.dir / "dump.rdb").write_bytes(backup)
        assert redis.start().client.get("game") == b"played on"


def dead_proxy():
    return {"http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "", "NO_PROXY": ""}


def test_compose_publishes_only_nginx_and_gives_redis_a_volume(compose):
    assert [name for name, service in compose.items() if "ports" in service] == ["nginx"]
    assert [volume["type"] for volume in compose["redis"]["volumes"]] == ["volume"]
    assert set(re.findall(r"server (\w+):8000", (ROOT / "service/nginx.conf").read_text())) < compose.keys()


@pytest.mark.parametrize(
    ("settings", "address"),
    [
        ({}, ("127.0.0.1", "8000")),
        ({"host": "", "port": ""}, ("127.0.0.1", "8000")),
        ({"host": "0.0.0.0", "port": 80}, ("0.0.0.0", "80")),
        ({"host": "::"}, ("::", "8000")),
    ],
)
def test_compose_publishes_on_loopback_unless_told_otherwise(settings, address):
    (port,) = compose_services(**settings)["nginx"]["ports"]
    assert (port["host_ip"], port["published"]) == address


def test_compose_rotates_every_log_and_takes_an_empty_redis_url_for_its_own():
    services = compose_services(redis_url="")
    assert [each["logging"]["options"] for each in services.values()] == [{"max-size": "20m", "max-file": "5"}] * 4
    assert services["api1"]["environment"]["GOFISH_REDIS_URL"] == "redis://redis:6379"


@pytest.mark.parametrize("file", ["", "/etc/ours.pem"])
def test_compose_mounts_the_file_of_authorities_if_there_is_one(monkeypatch, file):
    monkeypatch.setenv("SSL_CERT_FILE", file)
    instance = compose_services()["api2"]
    (mount,) = instance["volumes"]
    expected = (file, mount["target"]) if file else ("/dev/null", "")
    assert (mount["source"], instance["environment"]["SSL_CERT_FILE"]) == expected


def test_the_images_steps_work_outside_docker_and_herokus_requirements_install(clone, programs, compose, tmp_path):
    """One test, so that the two share a virtual environment."""
    steps = re.findall(r"^([A-Z]+) (.*)", (clone / "service/Dockerfile").read_text(), re.MULTILINE)
    workdir, env = tmp_path / "src", environment() | {"PATH": f"{programs}:{os.environ['PATH']}"}
    for instruction, words in steps:
        if instruction == "COPY":
            *sources, target = words.split()
            (workdir / target).mkdir(parents=True, exist_ok=True)
            for source in sources:
                run("cp", "-r", f"{clone / source}{'/.' if (clone / source).is_dir() else ''}", workdir / target)
        elif instruction == "RUN":
            run("sh", "-c", words.replace("pip install", "pip install --no-compile"), cwd=workdir, env=env)
    shutil.rmtree(workdir)

    last = dict(steps)
    (program, _), probe = json.loads(last["CMD"]), json.loads(last["HEALTHCHECK"].partition("CMD ")[2])
    probe_env = env | dead_proxy()
    settings = {name.removeprefix("GOFISH_").lower(): value for name, value in compose["api1"]["environment"].items()}
    del settings["ssl_cert_file"]
    with (
        ComposeRedis(compose["redis"]) as redis,
        Instance([programs / program], **settings | {"redis_url": redis.url}) as instance,
    ):
        check_that_it_serves(instance)
        probe_env["GOFISH_PORT"] = str(instance.port)
        run(*probe, env=probe_env)
        nginxs = [word.replace(":8000", f":{instance.port}") for word in compose["nginx"]["healthcheck"]["test"][1:]]
        run("busybox", *nginxs, env=probe_env)
        redis.kill()
        with pytest.raises(subprocess.CalledProcessError):
            run(*probe, env=probe_env, stderr=subprocess.DEVNULL)
    assert not last["USER"].startswith(("0", "root"))

    (recipe,) = re.findall(r"^```sh\n(.*?)^```", (clone / "docs/running.md").read_text(), re.MULTILINE | re.DOTALL)
    run(programs / "pip", "uninstall", "--yes", "gofish-server", "click")
    run("sh", "-ec", f"{recipe}pip install --no-compile -r requirements.txt", cwd=clone, env=env)
    assert "Run the service" in run(programs / program, "serve", "--help")
    assert f"python:{(clone / '.python-version').read_text().strip()}-" in last["FROM"]
