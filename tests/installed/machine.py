"""A folder that stands in for a Debian machine, on which the commands of docs/one-machine.md run.

Paths move into the folder and ports become free ones. No systemd runs: `systemctl` is answered here, by starting what
the installed unit files say, without their sandbox. Caddy and Redis are Debian's, and listen on loopback only.
"""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.support.client import Api, over_http
from tests.support.processes import ROOT, Server, environment, free_port
from tests.support.waiting import eventually

CADDY = ROOT / ".tools/caddy/usr/bin/caddy"
_FOLDERS = ("etc/caddy", "etc/redis", "etc/systemd/system", "opt/gofish/service", "var/lib/redis")
_PRELUDE = """
apt-get() { :; }
useradd() { :; }
systemctl() { echo "systemctl $*"; read -r status; return $status; }
"""


def commands(heading):
    """The blocks of commands under a heading of the guide."""
    guide = (ROOT / "docs/one-machine.md").read_text()
    (section,) = [each for each in guide.split("\n## ") if each.startswith(heading)]
    return re.findall(r"(?ms)^```sh\n(.*?)^```", section)


class Unit(Server):
    """Runs a command. It is ready when the command says so to systemd, as all three of our daemons do."""

    def __init__(self):
        super().__init__()
        self.words, self.variables = [], {}

    def command(self):
        return self.words

    def env(self):
        ours = {"PATH": "/usr/bin:/bin", "TMPDIR": str(self.dir), "NOTIFY_SOCKET": str(self.dir / "notify")}
        return environment() | ours | self.variables

    def start(self):
        (self.dir / "notify").unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as self._notices:
            self._notices.bind(str(self.dir / "notify"))
            self._notices.setblocking(False)
            return super().start()

    def is_ready(self):
        with suppress(BlockingIOError):
            return b"READY=1" in self._notices.recv(4096)

    @property
    def is_active(self):
        return self.process is not None and self.process.poll() is None


class Machine(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root, self.port, self.redis_port, self.http_port = root, free_port(), free_port(), free_port()
        self.domain = f"localhost:{free_port()}"
        self.authority = root / "var/lib/caddy/pki/authorities/local/root.crt"
        self.api = Api(over_http(self.port))
        self.enabled = set()
        self.units = {name: Unit() for name in ("redis-server", "gofish", "caddy")}
        for unit in self.units.values():
            self.push(unit)
        for folder in _FOLDERS:
            (root / folder).mkdir(parents=True)
        # As Debian's: it keeps no append-only file, and has no password.
        config = f"bind 127.0.0.1\nport {self.redis_port}\ndir {root}/var/lib/redis\nappendonly no\n"
        (root / "etc/redis/redis.conf").write_text(config)

    def link_this_checkout(self):
        """In place of a clone and pip, which are slow."""
        shutil.copytree(ROOT / "service/systemd", self.root / "opt/gofish/service/systemd")
        shutil.copy(ROOT / "service/Caddyfile", self.root / "opt/gofish/service")
        (self.root / "opt/gofish/.venv").symlink_to(Path(sys.executable).parents[1])

    def moved(self, text):
        text = re.sub(r"(?<![\w/])/(etc|opt|var)/", rf"{self.root}/\1/", text)
        return text.replace("6379", str(self.redis_port)).replace("=gofish.example.com", f"={self.domain}")

    def run(self, *blocks):
        """Run commands that must all succeed, and return what they print."""
        # A failure inside a chain of && does not stop bash -e, so look at each block's status too.
        script = _PRELUDE + "".join(f"{self.moved(block)}\n[ $? = 0 ]\n" for block in blocks)
        variables = {"DOMAIN": self.domain, "CURL_CA_BUNDLE": str(self.authority), "no_proxy": "localhost"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        printed = []
        with subprocess.Popen(["bash", "-ec", script], cwd=self.root, env=environment() | variables, **pipes) as shell:
            for line in shell.stdout:
                if line.startswith("systemctl "):
                    print(self.systemctl(*line.split()[1:]), file=shell.stdin, flush=True)
                else:
                    printed.append(line)
        assert shell.returncode == 0, self.units["gofish"].log[-2000:]
        return "".join(printed)

    def systemctl(self, verb, *words):
        """Returns the exit status."""
        names = [word for word in words if word != "--now"]
        assert verb in ("enable", "disable", "start", "stop", "restart", "daemon-reload")
        if verb == "enable":
            self.enabled.update(names)
        if verb in ("enable", "disable") and "--now" in words:
            verb = "start" if verb == "enable" else "stop"
        if verb in ("stop", "restart"):
            for unit in map(self.units.get, names):
                if unit.is_active:
                    assert unit.stop() == 0
        return max(map(self._start, names)) if verb in ("start", "restart") else 0

    def _start(self, name):
        if name.endswith(".timer"):
            return int(not (self.root / "etc/systemd/system" / name).exists())
        if name == "gofish-backup":
            words, variables = self._read_unit(name)
            return subprocess.run(words, env=environment() | variables, check=False).returncode
        unit = self.units[name]
        if unit.is_active:
            return 0
        if name == "caddy":
            unit.words = [CADDY, "run", "--adapter", "caddyfile", "--config", self._caddyfile_for_loopback()]
            unit.variables = {"XDG_DATA_HOME": f"{self.root}/var/lib", "XDG_CONFIG_HOME": str(unit.dir)}
        elif name == "redis-server":
            unit.words = ["/usr/bin/redis-server", self.root / "etc/redis/redis.conf", "--supervised", "systemd"]
        else:
            unit.words, unit.variables = self._read_unit(name)
            unit.variables["GOFISH_PORT"] = str(self.port)
        with suppress(AssertionError):
            unit.start()
        if name == "caddy" and unit.is_active:
            eventually(self.authority.exists)
        return int(not unit.is_active)

    def _read_unit(self, name):
        """A unit's command and variables. Its state directory is made."""
        text = self.moved((self.root / f"etc/systemd/system/{name}.service").read_text())
        options = dict(re.findall(r"(?m)^(\w+)=(.*)", text))
        mode = int(options["StateDirectoryMode"], 8)
        (self.root / "var/lib" / options["StateDirectory"]).mkdir(mode, exist_ok=True)
        assignments = shlex.split(options["Environment"]) + Path(options["EnvironmentFile"]).read_text().splitlines()
        return shlex.split(options["ExecStart"]), dict(each.split("=", 1) for each in assignments)

    def _caddyfile_for_loopback(self):
        """The installed file, with Caddy's own authority in place of a public one, which no system is told to trust."""
        options = ["admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
        options += [f"http_port {self.http_port}", f"https_port {self.domain.partition(':')[2]}"]
        text = (self.root / "etc/caddy/Caddyfile").read_text()
        for old, new in {"\n{\n": "\n".join(["\n{", *options, ""]), "127.0.0.1:8000": f"127.0.0.1:{self.port}"}.items():
            assert text.count(old) == 1
            text = text.replace(old, new)
        assert f"\n{self.domain} {{" in text
        (self.root / "Caddyfile").write_text(text)
        return self.root / "Caddyfile"
