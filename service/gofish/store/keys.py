"""The name of everything in Redis. Keys that one script touches share a {hash tag}, and so a cluster slot."""

from zlib import crc32

from msgspec import Struct

PARTITION_COUNT = 64


class Partition(Struct, frozen=True):
    """A share of the games, with their deadlines and lobby lists."""

    prefix: str
    deadlines: str
    open: str
    live: str


PARTITIONS = tuple(
    Partition(prefix, f"{prefix}deadlines", f"{prefix}open", f"{prefix}live")
    for prefix in (f"gofish:{{games{number}}}:" for number in range(PARTITION_COUNT))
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


def sort_key(created_micros: int, game_id: str) -> bytes:
    """A game's entry in a list. Labels sort by age, and no two are equal, which keeps paging stable."""
    return f"{created_micros:014x}{game_id}".encode()


def game_id_in(entry: bytes) -> str:
    return entry[14:].decode(errors="replace")
