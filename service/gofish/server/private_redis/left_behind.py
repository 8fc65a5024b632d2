"""Stopping a start that would leave the private Redis's games behind, and serve an empty Redis in their place."""

import os
import subprocess
import sys

from gofish.errors import StartupError
from gofish.server.private_redis.snapshots import snapshots_in
from gofish.settings import Settings


def check_nothing_is_left_behind(settings: Settings) -> None:
    """A move can fail silently, since a Redis starts empty if it is not set to read the files that it was given."""
    if not os.access(settings.data_dir, os.R_OK | os.X_OK) or not snapshots_in(settings.data_dir):
        return
    # In a process of its own, since this one must not import the Redis client before gevent has patched its workers.
    probe = [sys.executable, "-P", "-m", "gofish.server.private_redis.player_probe"]
    done = subprocess.run(probe, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise StartupError(
            f"Redis at {settings.redis_url} {done.stdout.strip() or 'could not be asked'}, and {settings.data_dir} "
            "holds the private Redis's data. Move the data as docs/one-machine.md says, or unset GOFISH_REDIS_URL. "
            f"To go on without it, rename {settings.data_dir}."
        )
