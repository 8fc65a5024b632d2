"""Finding players by a part of their name, for the admin."""

from unicodedata import normalize
from zlib import crc32

from gofish.domain.ids import ID_PATTERN
from gofish.domain.players import Profile
from gofish.domain.presenters.language import fold
from gofish.store.player_scan import PlayerScan, ScanPosition
from gofish.store.players import PlayerRepository

# A cursor is a position of the scan. If a page ended within one step's players, the last id that it had and a mark of
# that step follow.
CURSOR_PATTERN = f"[0-9]{{1,6}}-[0-9]{{1,19}}(-{ID_PATTERN}-[0-9a-f]{{8}})?"

_STEPS_A_PAGE = 100  # bounds the time for one request when few names match
_WITHOUT_STROKES = str.maketrans("øłđħ", "oldh")  # Unicode has no accent to take off these.


class PlayerSearch:
    def __init__(self, scan: PlayerScan, players: PlayerRepository) -> None:
        self._scan = scan
        self._players = players

    def page(self, text: str, limit: int, cursor: str | None) -> tuple[list[Profile], str | None]:
        """Some of the players whose name holds the text, in no particular order, and the next page's cursor."""
        primary, scan_cursor, last_id, last_mark, *_ = (*(cursor or "0-0").split("-"), "", "")
        at, wanted = ScanPosition(int(primary), int(scan_cursor)), _plain(text)
        found: list[Profile] = []
        for _ in range(_STEPS_A_PAGE):
            player_ids, following = self._scan.step(at)
            mark = f"{crc32(repr(following).encode()):08x}"
            # If keys were added or removed since the last page, this step may end elsewhere than it did then, and hold
            # players whom that page never met. So all of it is given again.
            unseen = [each for each in player_ids if each > last_id or mark != last_mark]
            profiles = self._players.get_many(unseen)
            matches = [each for _, each in sorted(profiles.items()) if each and wanted in _plain(each.name)]
            room, last_id = limit - len(found), ""
            found += matches[:room]
            if len(matches) > room:
                return found, f"{at.primary}-{at.cursor}-{found[-1].id}-{mark}"
            if not following:
                return found, None
            at = following
            if len(found) == limit:
                break
        return found, f"{at.primary}-{at.cursor}"


def _plain(name: str) -> str:
    """Folding takes a Korean syllable apart. It is put together again, so that a part of one does not match."""
    return " ".join(normalize("NFC", fold(name)).translate(_WITHOUT_STROKES).split())
