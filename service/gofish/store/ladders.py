"""Ladders. Each has a hash of its players' ratings, and a sorted set that ranks the players who are not suspended.

A player's value in the hash is their sort key in the sorted set, followed by their packed rating. So a script can move
or remove a player without unpacking anything.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from gofish.domain.ratings import Rating, RatingChanges
from gofish.domain.table.finish import Finish
from gofish.store import formats, keys
from gofish.store.keys import SORT_KEY_LENGTH, SortKey
from gofish.store.players import Validity
from gofish.store.redis.calls import Argument, Script, checked, command
from gofish.store.redis.client import RedisClient
from gofish.store.results import REMEMBER_FINISHES

_RATE = Script("rate", durable=True)
_READ = Script("read_ladder")
_SET_VISIBILITY = Script("set_ladder_visibility", durable=True)
_ID_LENGTH = 12
_HIGHEST_POINTS = 100_000

Rate = Callable[[Mapping[str, Rating]], tuple[Mapping[str, Rating], RatingChanges]]


class Rung(NamedTuple):
    """A player's place on a ladder."""

    rank: int | None  # `None` while the player is hidden
    key: SortKey
    rating: Rating

    @property
    def player_id(self) -> str:
        return self.key[-_ID_LENGTH:]


class LadderSlice(NamedTuple):
    size: int
    own: Rung | None
    rungs: list[Rung]


class LadderRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def rate_once(self, ladder: str, finish: Finish, rate: Rate) -> RatingChanges | None:
        """Store what `rate` makes of the players' ratings, and return the changes.

        If the finish has been rated before, the changes of that time are returned. `None` means that another game
        changed one of the ratings meanwhile, and nothing was stored.
        """
        names, people = keys.of_ladder(ladder), finish.people
        loaded = dict(zip(people, self._client.one(command("HMGET", names[0], *people)), strict=True))
        ratings, changes = rate({player_id: _rating_in(stored) for player_id, stored in loaded.items() if stored})
        words: list[Argument] = []
        for player_id, rating in ratings.items():
            words += (player_id, loaded[player_id] or "", _sort_key(player_id, rating), formats.pack(rating))
        memo = keys.of_rated_finish(ladder, finish)
        stored = self._client.one(_RATE((*names, memo), formats.pack(changes), REMEMBER_FINISHES, *words))
        return formats.unpack(RatingChanges, stored) if stored else None

    def read(self, ladder: str, player_id: str, after: SortKey | None, count: int) -> LadderSlice:
        """This player's own rung, and the best `count` after the cursor, all at one instant."""
        start = f"({after}" if after else "-"
        return _slice_in(self._client.one(_READ(keys.of_ladder(ladder), player_id, start, count)))

    def rungs_of(self, player_id: str, ladders: Sequence[str]) -> list[Rung | None]:
        calls = [_READ(keys.of_ladder(ladder), player_id, "-", 0) for ladder in ladders]
        return [_slice_in(checked(reply)).own for reply in self._client.run(calls)] if calls else []

    def set_visibility(self, ladders: Sequence[str], players: Mapping[str, Validity]) -> None:
        """Show the valid players, hide the suspended ones, and forget the dead ones."""
        words = [word for pair in players.items() for word in pair]
        for reply in self._client.run([_SET_VISIBILITY(keys.of_ladder(ladder), *words) for ladder in ladders]):
            checked(reply)


def _sort_key(player_id: str, rating: Rating) -> SortKey:
    """Higher ratings sort first. The key is text, not a score, so that a cursor stays exact among equal ratings."""
    return f"{round((_HIGHEST_POINTS - rating.points) * 2**32):014x}{player_id}"


def _rating_in(stored: bytes) -> Rating:
    return formats.unpack(Rating, stored[SORT_KEY_LENGTH:])


def _rung(index: int | None, stored: bytes) -> Rung:
    return Rung(None if index is None else index + 1, stored[:SORT_KEY_LENGTH].decode(), _rating_in(stored))


def _slice_in(reply: tuple[int, int | None, bytes | None, int, list[bytes]]) -> LadderSlice:
    size, own_index, own, first_index, page = reply
    rungs = [_rung(index, stored) for index, stored in enumerate(page, first_index)]
    return LadderSlice(size, _rung(own_index, own) if own else None, rungs)
