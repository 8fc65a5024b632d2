"""Finding a Redis server to run: on `PATH`, or else fetched once into the user's cache."""

import logging
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from gofish.errors import StartupError
from gofish.server.private_redis.snapshots import Build, Snapshot

log = logging.getLogger(__name__)

_OLDEST = (7, 0)
_NEWEST_FETCHED = Build("Redis", (8, 99))  # as fetch.py asks


def redis_binary(snapshot: Snapshot | None = None) -> str:
    """The first server that can read the snapshot. One of the kind that wrote it, Redis or Valkey, is preferred."""
    prefix = user_cache_path("gofish") / "redis"
    installed = _installed(prefix)
    about_fetching = ""
    if not _readers(installed, snapshot) and (not snapshot or snapshot.is_readable_by(_NEWEST_FETCHED)):
        about_fetching = _fetch(prefix)
        installed = _installed(prefix)
    if readers := _readers(installed, snapshot):
        return readers[0]
    found = " and ".join(f"{build} at {binary}" for binary, build in installed.items()) or "none"
    if snapshot:
        problem = (
            f"{snapshot.path} was written by {snapshot.writer}, and an older or different server cannot read it "
            f"(found: {found}). The data is untouched. Put {snapshot.writer} or newer on PATH."
        )
    else:
        problem = f"There is no recent Redis (found: {found}). Install Redis 7 or newer, or set GOFISH_REDIS_URL."
    raise StartupError(f"{problem} {about_fetching}".strip())


def _installed(prefix: Path) -> dict[str, Build]:
    """Every server on `PATH`, and then the fetched one."""
    names = ("redis-server", "valkey-server")
    binaries = [shutil.which(name, path=folder) for name in names for folder in os.get_exec_path()]
    if (prefix / "complete").exists():
        binaries.append(str(prefix / "bin" / "redis-server"))
    return {binary: build for binary in dict.fromkeys(binaries) if binary and (build := _build_of(binary))}


def _readers(installed: dict[str, Build], snapshot: Snapshot | None) -> list[str]:
    recent = [binary for binary, build in installed.items() if build.version >= _OLDEST]
    if not snapshot:
        return recent
    readers = [binary for binary in recent if snapshot.is_readable_by(installed[binary])]
    return sorted(readers, key=lambda binary: installed[binary].name != snapshot.writer.name)


def _build_of(binary: str) -> Build | None:
    try:
        said = subprocess.run([binary, "--version"], capture_output=True, text=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        log.warning("%s cannot be run: %s", binary, error)
        return None
    found = re.search(r"v=(\d+)\.(\d+)", said)
    return Build("Redis" if said.startswith("Redis") else "Valkey", (int(found[1]), int(found[2]))) if found else None


def _fetch(prefix: Path) -> str:
    """Returns a sentence on why Redis was not fetched, or an empty string if it was."""
    if not find_spec("rattler"):
        return 'Or run pip install ".[local]", so that one can be fetched.'
    print(f"Fetching Redis from conda-forge into {prefix}, once.", flush=True)
    # In a process of its own: rattler starts threads, and this process is going to fork.
    fetch = [sys.executable, "-P", "-m", "gofish.server.private_redis.fetch", str(prefix)]
    done = subprocess.run(fetch, capture_output=True, text=True, check=False)
    if (prefix / "complete").exists():
        return ""
    cause = (done.stderr.strip().splitlines() or ["no reason given"])[0][:200]
    return f"Or check the network, since none could be fetched ({cause})."
