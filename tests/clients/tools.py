"""Running other languages' tools, from PATH or .tools, with their telemetry and update checks off."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import ROOT

_TOOLS = ROOT / ".tools"
_PATH = [Path(sys.executable).parent, _TOOLS / "java/bin", _TOOLS / "go/bin", _TOOLS / "dotnet/lib/dotnet"]
ENV = os.environ | {
    "PATH": os.pathsep.join([*map(str, _PATH), os.environ["PATH"]]),
    "NO_COLOR": "1",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
    "NPM_CONFIG_AUDIT": "false",
    "REDOCLY_TELEMETRY": "off",
    "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": "1",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
}


def run(script, folder, url="http://localhost:8000"):
    """The output of a shell script that must succeed."""
    command = ["sh", "-ec", script.replace("http://localhost:8000", url)]
    done = subprocess.run(command, cwd=folder, env=ENV, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    # What npm says of itself or its settings is not about the document.
    return re.sub("(?m)^npm .*\n", "", done.stderr) + done.stdout


def copy_examples(root, document):
    """A copy of examples/clients under this document, so that nothing generated lands in the repository."""
    (root / "openapi.yaml").write_bytes(document)
    generated = [Path(line).name for line in (ROOT / "examples/clients/.gitignore").read_text().split()]
    ignore = shutil.ignore_patterns("node_modules", *generated)
    return shutil.copytree(ROOT / "examples/clients", root / "examples/clients", ignore=ignore)


@contextmanager
def serving(server):
    """Runs one of the standard library's servers on a thread, and gives its URL."""
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def is_a_whole_game(output, seats=3):
    ending = re.search(r"You ask \w+.*Game \w{12} is finished.\n$", output, re.DOTALL)
    return bool(ending) and output.count(" the table.") == seats
