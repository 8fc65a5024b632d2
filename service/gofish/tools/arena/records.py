"""Saving the record of each finished game, for `gofish verify`, `gofish replay` and the web table."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gofish.domain.presenters.record import show_record
from gofish.domain.table.events import Entry, Joined
from gofish.domain.table.state import Sitter, Viewer
from gofish.tools.arena.game import PlayedGame, player_id_at

_NAME_BYTES = 28  # so that a file name with six of them stays under the usual limit of 255


class SaveError(Exception):
    def __init__(self, folder: Path, reason: str | None) -> None:
        super().__init__(folder, reason)  # An exception is rebuilt from these when a worker sends it to its parent.

    def __str__(self) -> str:
        return "Cannot save games in {}: {}.".format(*self.args)


def save_record(folder: Path, game: PlayedGame, names: Sequence[str]) -> None:
    """`names` are by seat. The file is named for them, the seed and the game's id."""
    # A record verifies only if a person opened its table, so the built-in bots are written down as people too.
    sitters = tuple(
        Sitter(name, player_id_at(seat), stand_in=seat in game.table.stand_ins) for seat, name in enumerate(names)
    )
    table = replace(game.table, seats=sitters)
    record = show_record(table, Viewer(player_id_at(0)), [_as_person(entry, names) for entry in game.log])
    path = folder / f"{'-vs-'.join(map(_for_a_file, names))}.{table.seed}.{table.id}.json"
    try:
        path.write_bytes(msgspec.json.encode(record))
    except OSError as error:
        raise SaveError(folder, error.strerror) from None


def _as_person(entry: Entry, names: Sequence[str]) -> Entry:
    if not isinstance(entry.event, Joined):
        return entry
    return replace(entry, event=Joined(entry.event.seat, names[entry.event.seat], bot=None))


def _for_a_file(name: str) -> str:
    """Without a leading dot or dash, which would hide the file or read as a command's option."""
    safe = re.sub(r"[^\w.-]+", "_", name).lstrip("._-") or "bot"
    return safe.encode()[:_NAME_BYTES].decode(errors="ignore")
