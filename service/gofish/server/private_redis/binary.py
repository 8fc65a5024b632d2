"""Finding a Redis server to run: on `PATH`, or else fetched once into the user's cache."""

import logging
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from gofish.errors import StartupError

log = logging.getLogger(__name__)

_OTHER_WAYS = "install Redis 7 or newer, or set GOFISH_REDIS_URL"


def redis_binary() -> str:
    prefix = user_cache_path("gofish") / "redis"
    fetched = str(prefix / "bin" / "redis-server")
    for candidate in (shutil.which("redis-server"), shutil.which("valkey-server")):
        if candidate and _is_recent(candidate):
            return candidate
    if not ((prefix / "complete").exists() and _is_recent(fetched)):
        _fetch(prefix)
    return fetched


def _is_recent(binary: str) -> bool:
    try:
        said = subprocess.run([binary, "--version"], capture_output=True, text=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        log.warning("%s cannot be run: %s", binary, error)
        return False
    found = re.search(r"v=(\d+)\.", said)
    return found is not None and int(found[1]) >= 7


def _fetch(prefix: Path) -> None:
    if not find_spec("rattler"):
        raise StartupError(f'No Redis was found. Run pip install ".[local]" so that one can be fetched, {_OTHER_WAYS}.')
    print(f"Fetching Redis from conda-forge into {prefix}, once.", flush=True)
    # In a process of its own: rattler starts threads, and this process is going to fork.
    fetch = [sys.executable, "-P", "-m", "gofish.server.private_redis.fetch", str(prefix)]
    done = subprocess.run(fetch, capture_output=True, text=True, check=False)
    if not (prefix / "complete").exists():
        cause = (done.stderr.strip().splitlines() or ["no reason given"])[0][:200]
        raise StartupError(f"Redis could not be fetched ({cause}). Check the network, {_OTHER_WAYS}.")
