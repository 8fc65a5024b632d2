"""Where the tests of tournaments run their commands and bots."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.launching import launcher_variables
from tests.support.processes import GOFISH

PROGRAM = Path(__file__).with_name("misbehaving.py")
FINDS_MISBEHAVING = f"import sys; sys.path.append({str(PROGRAM.parent)!r})\n"
RANDOM_BOT = """
import random

def choose(game):
    can = game["you"]["can"]
    if can["give"]:
        return "give", {"give": random.choice(can["give"])}
    return "ask", {"rank": random.choice(can["ask"]["ranks"])}
"""


class Room:
    """An empty directory in which commands are run. Bots write their process ids there, to `pids`."""

    def __init__(self, path):
        self.path = path

    def program(self, fault="none", when="never"):
        return f"exec:{shlex.join([sys.executable, '-S', str(PROGRAM), fault, when])}"

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text.encode())

    def function(self, name, source):
        self.write(f"{name}/bot.py", FINDS_MISBEHAVING + source)
        return f"{name}={name}/bot.py:choose"

    def start(self, *words):
        return self._start([sys.executable, "-P", PROGRAM.with_name("clock.py"), *words])

    def start_on_the_real_clock(self, *words):
        """For a bot that is to stay stuck. It is killed without the usual wait."""
        timers = {"tools.arena.process.STOP_SECONDS": 0.01}
        return self._start([*GOFISH, *words], env=os.environ | launcher_variables(timers))

    def _start(self, command, env=None):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(list(map(str, command)), cwd=self.path, env=env, start_new_session=True, **pipes)

    def run(self, *words):
        with self.start(*words) as process:
            output, errors = process.communicate(timeout=120)
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def standings(self, *words):
        done = self.run("tournament", *words, "--json")
        assert done.returncode == 0, done.stderr
        return {each["bot"]: each for each in json.loads(done.stdout)["standings"]}

    def pids(self):
        file = self.path / "pids"
        return [int(line) for line in file.read_text().split()] if file.exists() else []

    def survivors(self):
        return [pid for pid in self.pids() if _is_running(pid)]


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
