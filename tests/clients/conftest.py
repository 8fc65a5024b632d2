import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import ROOT


@pytest.fixture(scope="session")
def page():
    return (ROOT / "docs/clients.md").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A copy of examples/clients, so that nothing generated lands in the repository."""
    root = tmp_path_factory.mktemp("clients")
    shutil.copy(ROOT / "openapi.yaml", root)
    folder = root / "examples/clients"
    folder.mkdir(parents=True)
    for name in ("package.json", "play.py", "play.ts"):
        shutil.copy(ROOT / "examples/clients" / name, folder)
    return folder


@pytest.fixture(scope="session")
def run_documented(page, folder, instances):
    """Runs the page's commands under a heading as they are written, but for the port, and returns their output."""

    def run(heading):
        script = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
        env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "NO_COLOR": "1"}
        command = ["sh", "-ec", script.replace("http://localhost:8000", instances[0].url)]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        # What npm says of itself or its settings is not about the document.
        return re.sub("(?m)^npm .*\n", "", done.stderr) + done.stdout

    return run
