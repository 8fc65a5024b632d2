"""Install conda-forge's build of Redis into the directory that is named."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    records = await solve(
        ["conda-forge"],
        ["redis-server >=8,<9"],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / "complete").touch()


def main(prefix: Path) -> None:
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "fetch.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            asyncio.run(fetch(prefix))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
