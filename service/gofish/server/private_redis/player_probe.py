"""Exit with 0 if the Redis of `GOFISH_REDIS_URL` holds a player. Otherwise print what is so instead."""

import os
import sys

from gofish.app import create_backend
from gofish.errors import ServiceError
from gofish.settings import read_settings
from gofish.store.player_scan import PlayerScan, ScanPosition
from gofish.telemetry.logs import send_notices_to_stderr


def _finds_a_player(scan: PlayerScan) -> bool:
    position: ScanPosition | None = ScanPosition()
    while position:
        players, position = scan.step(position)
        if players:
            return True
    return False


def main() -> int:
    send_notices_to_stderr()
    try:
        if _finds_a_player(create_backend(read_settings(os.environ)).store.scan):
            return 0
        print("has no players")
    except ServiceError:
        print("cannot be read")
    return 1


if __name__ == "__main__":
    sys.exit(main())
