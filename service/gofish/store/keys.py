"""The name of everything in Redis. Keys that one script touches share a {hash tag}, and so a cluster slot."""

from hashlib import sha256
from typing import Literal
from zlib import crc32

from msgspec import Struct

from gofish.domain.ids import ID_PATTERN
from gofish.domain.table.finish import Finish
from gofish.domain.table.state import Table

PARTITION_COUNT = 64

ADMIN_SECRET = "gofish:admin_secret"
CLEANUPS = "gofish:cleanups"
FEED = "gofish:{feed}:notices"
FEED_MARKS = "gofish:{feed}:marks"  # the feed's last cursor, and the last id copied from each outbox
WEBHOOK_QUEUE = "gofish:{feed}:webhook_queue"
WEBHOOK_FAILURES = "gofish:{feed}:webhook_failures"
TOURNAMENTS_DUE = "gofish:{tournaments}:due"  # when each tournament that is playing must next be looked at
TOURNAMENTS_SINCE = "gofish:{tournaments}:since"  # the time from which their slot is known to have kept its data
UPTIME = "gofish:uptime"
DEADLINES_CHANNEL = b"gofish:deadlines"
SUSPENDED_CHANNEL = b"gofish:suspended"
FEED_CHANNEL = b"gofish:feed"
PROBE_CHANNEL = b"gofish:probe"

# An entry of an ordered list: 14 hex digits to sort by, then an id. No two are equal, which keeps paging stable.
SortKey = str
SORT_KEY_PATTERN = f"[0-9a-f]{{14}}{ID_PATTERN}"
SORT_KEY_LENGTH = 26


Index = Literal["open", "live", "waiting", "playing", "finished"]


class Partition(Struct, frozen=True):
    """A share of the games, in one cluster slot with all that a commit to one of them must write."""

    number: int
    prefix: str
    deadlines: str
    outbox: str
    finishes: str
    since: str  # the time from which the partition is known to have kept its games
    open: str  # the two lobbies, of public games
    live: str
    waiting: str  # the admin's three lists, which have private games too and are kept only while there is an admin
    playing: str
    finished: str


PARTITIONS = tuple(
    Partition(number, prefix, *(prefix + name for name in Partition.__struct_fields__[2:]))
    for number in range(PARTITION_COUNT)
    for prefix in [f"gofish:{{games{number}}}:"]
)


def partition_of(game_id: str) -> Partition:
    return PARTITIONS[crc32(game_id.encode()) % PARTITION_COUNT]


def of_game(game_id: str) -> tuple[str, str, str]:
    """The game's state, its log and its receipts."""
    stem = partition_of(game_id).prefix + game_id
    return f"{stem}:state", f"{stem}:log", f"{stem}:receipts"


def of_player(player_id: str) -> tuple[str, str, str, str]:
    """The player; their games; those games that may be unfinished; and, for erasure, every game they ever sat in."""
    stem = f"gofish:{{{player_id}}}"
    return f"{stem}:player", f"{stem}:games", f"{stem}:unfinished", f"{stem}:history"


PLAYER_PATTERN = of_player("*")[0]


def player_id_in(player_key: bytes) -> str:
    return player_key.decode(errors="replace").partition("{")[2].partition("}")[0]


def of_results(player_id: str) -> tuple[str, str]:
    """A player's results, and their totals."""
    return f"gofish:{{{player_id}}}:results", f"gofish:{{{player_id}}}:totals"


def of_trimmed_results(player_id: str) -> str:
    """The results that have lately made way for newer ones, so that a late repeat is not counted again."""
    return f"gofish:{{{player_id}}}:trimmed"


def of_ladder(name: str) -> tuple[str, str]:
    """The ladder's ratings by player, and the order of the players who are shown on it."""
    return f"gofish:{{ladder:{name}}}:ratings", f"gofish:{{ladder:{name}}}:order"


def of_rated_finish(ladder: str, finish: Finish) -> str:
    """How this finish changed the ladder's ratings, kept to answer a repeat."""
    return f"gofish:{{ladder:{ladder}}}:rated:{sort_key_of_finish(finish)}"


def of_deleted(player_id: str) -> str:
    """Holds the time at which a player was deleted, until their erasure is complete."""
    return f"gofish:{{{player_id}}}:deleted"


def of_invitations(player_id: str) -> str:
    return f"gofish:{{{player_id}}}:invitations"


def of_tournament(tournament_id: str) -> tuple[str, str]:
    """The tournament's state and its receipts."""
    return f"gofish:{{tournaments}}:{tournament_id}:state", f"gofish:{{tournaments}}:{tournament_id}:receipts"


def of_organizer(player_id: str) -> tuple[str, str]:
    """The player's tournaments that are not over, by when each would expire; and how many they have opened today."""
    return f"gofish:{{tournaments}}:held:{player_id}", f"gofish:{{tournaments}}:opened:{player_id}"


def of_tournament_list(player_id: str) -> str:
    """The tournaments that the player, or `admin`, holds or has joined."""
    return f"gofish:{{{player_id}}}:tournaments"


def of_pin(player_id: str, call: str) -> str:
    return f"gofish:{{{player_id}}}:match:{call}"


def of_pins(player_id: str) -> str:
    """The keys of the player's pins, by age."""
    return f"gofish:{{{player_id}}}:matches"


def of_pool(choices: str) -> str:
    return f"gofish:pool:{choices}"


def of_external_id(external_id: str) -> str:
    return f"gofish:external:{sha256(external_id.encode()).hexdigest()}"


def of_address(address: str) -> str:
    return f"gofish:address:{address}"


def of_guest(address: str) -> str:
    return f"gofish:guest:{address}"


def of_wrong_sign_up_keys(address: str) -> str:
    return f"gofish:wrong_sign_up_keys:{address}"


def channel_of(game_id: str) -> bytes:
    return f"gofish:changed:{game_id}".encode()


def channel_of_tournament(tournament_id: str) -> bytes:
    return f"gofish:tournament:{tournament_id}".encode()


def channel_of_player(player_id: str) -> bytes:
    """Signals that it has become the player's turn somewhere, or that they have been invited."""
    return f"gofish:player:{player_id}".encode()


def sort_key(created_micros: int, game_id: str) -> SortKey:
    return f"{created_micros:014x}{game_id}"


def sort_key_of(table: Table) -> SortKey:
    return sort_key(table.created_at * 1000 + table.tiebreak, table.id)


def sort_key_of_finish(finish: Finish) -> SortKey:
    return sort_key(finish.at * 1000, finish.game_id)


def game_id_in(key: SortKey) -> str:
    return key[14:]


def sort_keys_in(reply: list[bytes]) -> list[SortKey]:
    return [member.decode(errors="replace") for member in reply]
