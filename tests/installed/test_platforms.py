"""The manual's Procfile lines and Kubernetes example, taken as far as they can be without their platforms."""

import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import yaml

from gofish.settings import Settings
from tests.support.games import play_out
from tests.support.processes import ROOT, Instance, RedisServer, environment
from tests.support.tls import private_authority, tls_redis
from tests.support.waiting import eventually

PROGRAMS = Path(sys.executable).parent


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs/running.md").read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def redis():
    with RedisServer(appendonly="yes") as server:
        yield server


def check_that_it_plays(instance, redis):
    ada = instance.api.sign_up()
    assert play_out(ada.create(bots=["easy"]), ada)["status"] == "finished"
    assert redis.client.dbsize()
    assert not re.search("is not read|is not a setting", instance.log)


class Dyno(Instance):
    def __init__(self, procfile, redis_url):
        super().__init__()
        (self.dir / "Procfile").write_text(procfile.replace("--host 0.0.0.0", "--host 127.0.0.1"))
        self._redis_url = redis_url

    def command(self):
        return [PROGRAMS / "honcho", "start"]

    def env(self):
        host = {"PORT": str(self.port), "REDIS_URL": self._redis_url, "TMPDIR": str(self.dir)}
        host["XDG_DATA_HOME"] = str(self.dir)  # A developer's own games, from `make run`, would stop the start.
        return environment() | host | {"PATH": f"{PROGRAMS}:{environment()['PATH']}"}


def test_the_procfile_line_serves_under_honcho(redis):
    with Dyno(blocks("procfile")[0], redis.url) as dyno:
        check_that_it_plays(dyno, redis)
        family = psutil.Process(dyno.process.pid).children(recursive=True)
        dyno.stop()
        eventually(lambda: not any(each.is_running() for each in family))


def test_herokus_line_accepts_its_certificate_and_outwaits_its_router(tmp_path):
    line = blocks("procfile")[1]
    assert int(re.search(r"GOFISH_KEEP_ALIVE_SECONDS=(\d+)", line)[1]) > 90
    with tls_redis(*private_authority(tmp_path)) as redis, Dyno(line, f"rediss://localhost:{redis.port}") as dyno:
        check_that_it_plays(dyno, redis)


@pytest.mark.parametrize("line", blocks("procfile"), ids=["any platform", "Heroku"])
def test_no_line_starts_before_a_redis_is_attached(line):
    env = environment() | {"PATH": f"{PROGRAMS}:{environment()['PATH']}", "PORT": "0", "REDIS_URL": ""}
    command = line.removeprefix("web: ").replace("0.0.0.0", "127.0.0.1").replace("gofish serve", "exec gofish serve")
    done = subprocess.run(["sh", "-c", command], env=env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Error: GOFISH_REDIS_URL " in done.stderr) == (1, True)


def test_the_kubernetes_example_fits_the_schemas(tmp_path):
    (tmp_path / "gofish.yaml").write_text(*blocks("yaml"))
    subprocess.run([PROGRAMS / "kubernetes-validate", "--strict", tmp_path / "gofish.yaml"], check=True)


def test_the_kubernetes_examples_container_serves_among_the_variables_of_its_service(redis):
    deployment, service = yaml.safe_load_all(*blocks("yaml"))
    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert deployment["spec"]["strategy"] == {"type": "Recreate"}
    assert service["spec"]["selector"] == pod["metadata"]["labels"]
    assert service["spec"]["ports"][0]["targetPort"] == container["ports"][0]["containerPort"] == Settings.port

    links = {"PORT": "tcp://10.0.0.11:80", "PORT_80_TCP": "tcp://10.0.0.11:80", "SERVICE_HOST": "10.0.0.11"}
    variables = {f"{service['metadata']['name'].upper()}_{name}": value for name, value in links.items()}
    variables |= {each["name"]: each.get("value", redis.url) for each in container["env"]}  # The secret is the URL.
    assert int(variables["GOFISH_KEEP_ALIVE_SECONDS"]) > 60

    class Pod(Instance):
        def command(self):
            return [*super().command(), "--port", str(self.port)]

        def env(self):
            return super().env() | variables

    with Pod() as instance:
        check_that_it_plays(instance, redis)
        for probe in ("readinessProbe", "livenessProbe"):
            assert instance.api.call("GET", container[probe]["httpGet"]["path"]).status == 200
