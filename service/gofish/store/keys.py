"""The name of everything in Redis. Keys that one script touches share a {hash tag}, and so a cluster slot."""

from zlib import crc32

from msgspec import Struct

from gofish.domain.ids import ID_PATTERN
from gofish.domain.table.state import Table

PARTITION_COUNT = 64

UPTIME = "gofish:uptime"
DEADLINES_CHANNEL = b"gofish:deadlines"
PROBE_CHANNEL = b"gofish:probe"

# A game's entry in a list. These sort by age, and no two are equal, which keeps paging stable.
SortKey = str
SORT_KEY_PATTERN = f"[0-9a-f]{{14}}{ID_PATTERN}"


class Partition(Struct, frozen=True):
    """A share of the games, with their deadlines and lobby lists."""

    number: int
    prefix: str
    deadlines: str
    open: str
    live: str


PARTITIONS = tuple(
    Partition(number, prefix, f"{prefix}deadlines", f"{prefix}open", f"{prefix}live")
    for number in range(PARTITION_COUNT)
    for prefix in [f"gofish:{{games{number}}}:"]
)


def partition_of(game_id: str) -> Partition:
    return PARTITIONS[crc32(game_id.encode()) % PARTITION_COUNT]


def of_game(game_id: str) -> tuple[str, str, str]:
    """Its state, its log and its receipts."""
    stem = partition_of(game_id).prefix + game_id
    return f"{stem}:state", f"{stem}:log", f"{stem}:receipts"


def of_player(player_id: str) -> tuple[str, str, str]:
    """The player, all their games, and those that may be unfinished."""
    stem = f"gofish:{{{player_id}}}"
    return f"{stem}:player", f"{stem}:games", f"{stem}:unfinished"


def of_address(address: str) -> str:
    return f"gofish:address:{address}"


def channel_of(game_id: str) -> bytes:
    return f"gofish:changed:{game_id}".encode()


def sort_key(created_micros: int, game_id: str) -> SortKey:
    return f"{created_micros:014x}{game_id}"


def sort_key_of(table: Table) -> SortKey:
    return sort_key(table.created_at * 1000 + table.tiebreak, table.id)


def game_id_in(key: SortKey) -> str:
    return key[14:]


def sort_keys_in(reply: list[bytes]) -> list[SortKey]:
    return [member.decode(errors="replace") for member in reply]
