"""The snapshot from which the private Redis will start, and which builds of Redis can read it."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from gofish.errors import StartupError

log = logging.getLogger(__name__)

# A snapshot opens with its format's number, and then the name and version of what wrote it.
_HEADER = re.compile(rb"(?:REDIS|VALKEY)(\d+)..(redis|valkey)-ver.(\d+)\.(\d+)\.", re.DOTALL)
# Redis and Valkey share these formats, each from this version on. They cannot read each other's later ones.
_SHARED_FORMATS = {9: (5, 0), 10: (7, 0), 11: (7, 2)}
# Where a snapshot may be, in order of precedence: Redis's own, a restored one, and two that are yet to be loaded.
_PLACES = ("appendonlydir/*.base.*", "appendonlydir/appendonly.aof", "appendonly.aof", "dump.rdb")


class Build(NamedTuple):
    name: str  # Redis or Valkey
    version: tuple[int, int]

    def __str__(self) -> str:
        return f"{self.name} {self.version[0]}.{self.version[1]}"


class Snapshot(NamedTuple):
    path: Path
    format: int
    writer: Build

    def is_readable_by(self, build: Build) -> bool:
        if self.format in _SHARED_FORMATS:
            return build.version >= _SHARED_FORMATS[self.format]
        return build.name == self.writer.name and build.version >= self.writer.version


def snapshots_in(data_dir: Path) -> list[Path]:
    return [path for pattern in _PLACES for path in data_dir.glob(pattern)]


def starting_snapshot(data_dir: Path) -> Snapshot | None:
    """`None` for a new directory, and for damaged data, about which Redis itself says more."""
    found = snapshots_in(data_dir)
    if not found:
        return None
    first, *others = found
    for ignored in others:
        if ignored.parent == data_dir:
            log.warning("%s is not loaded, since %s has data already. Restore it, or move it away.", ignored, data_dir)
    snapshot = _read_header(first)
    if not snapshot and first.name == "dump.rdb":
        raise StartupError(f"{first} is not a snapshot of Redis's. Replace it, or move it away to start empty.")
    return snapshot


def make_loadable(snapshot: Snapshot) -> None:
    """With the append-only file on, Redis ignores `dump.rdb`. It does load a snapshot that has that file's name."""
    if snapshot.path.name == "dump.rdb":
        log.info("Loading %s, which becomes the start of Redis's append-only file.", snapshot.path)
        snapshot.path.chmod(0o600)  # It holds every hidden card.
        snapshot.path.rename(snapshot.path.with_name("appendonly.aof"))


def _read_header(path: Path) -> Snapshot | None:
    with path.open("rb") as file:
        found = _HEADER.match(file.read(64))
    if not found:
        return None
    return Snapshot(path, int(found[1]), Build(found[2].decode().title(), (int(found[3]), int(found[4]))))
