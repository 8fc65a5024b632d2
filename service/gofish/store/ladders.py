"""Ladders. Each has a hash of its players' ratings, and a sorted set that ranks the players who are shown.

A player's value in the hash is their sort key in the sorted set, followed by their packed rating. So a script can move
or remove a player without unpacking anything.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from gofish.domain.ratings import Rating, RatingChanges
from gofish.domain.table.finish import Finish
from gofish.store import formats, keys
from gofish.store.keys import SORT_KEY_LENGTH, SortKey
from gofish.store.redis.calls import Argument, Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable
from gofish.store.results import REMEMBER_FINISHES

_RATE = Script("rate")
_READ = Script("read_ladder")
_SET_VISIBILITY = Script("set_ladder_visibility")
_ID_LENGTH = 12
_HIGHEST_POINTS = 100_000

Rate = Callable[[Mapping[str, Rating]], tuple[Mapping[str, Rating], RatingChanges]]
Visibility = Literal["shown", "hidden", "forgotten"]


class Rung(NamedTuple):
    """A player's rating on a ladder."""

    key: SortKey
    rating: Rating
    is_shown: bool = True

    @property
    def player_id(self) -> str:
        return self.key[-_ID_LENGTH:]


class LadderSlice(NamedTuple):
    """A damaged rating is left out of `own` and `rungs`, so that the others are shown."""

    size: int
    own: Rung | None
    rungs: list[Rung]
    orphans: list[bytes]  # entries of the order that no rating belongs to, since that rating has been lost
    last_key: SortKey | None  # of all the entries that were read, if as many were read as were asked for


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
        size, own, is_shown, order, values = self._client.one(_READ(keys.of_ladder(ladder), player_id, start, count))
        pairs = list(zip(order, values, strict=True))
        orphans = [key for key, value in pairs if not value or value[:SORT_KEY_LENGTH] != key]
        rungs = [rung for key, value in pairs if key not in orphans and (rung := _rung(value))]
        last_key = keys.sort_keys_in(order)[-1] if order and len(order) == count else None
        return LadderSlice(size, _rung(own, bool(is_shown)), rungs, orphans, last_key)

    def rungs_of(self, player_id: str, ladders: Sequence[str]) -> dict[str, Rung]:
        """The player's rung on each of these ladders. A damaged ladder is left out."""
        calls = [_READ(keys.of_ladder(ladder), player_id, "-", 0) for ladder in ladders]
        rungs = {}
        for ladder, reply in zip(ladders, self._client.run(calls) if calls else (), strict=True):
            with unless_unreadable():
                _, own, is_shown, *_ = checked(reply)
                if rung := _rung(own, bool(is_shown)):
                    rungs[ladder] = rung
        return rungs

    def ranks(self, wanted: Iterable[tuple[str, int]]) -> dict[tuple[str, int], int]:
        """For each ladder and rounded rating: 1 plus the number of players there whose rounded rating is higher."""
        distinct = list(set(wanted))
        calls = [command("ZLEXCOUNT", keys.of_ladder(ladder)[1], "-", _above(rounded)) for ladder, rounded in distinct]
        replies = self._client.run(calls) if calls else []
        return {each: 1 + checked(reply) for each, reply in zip(distinct, replies, strict=True)}

    def set_visibility(self, ladders: Sequence[str], players: Mapping[str, Visibility]) -> None:
        """A damaged ladder is passed over. If it is mended, its next reader hides whoever should be hidden."""
        words = [word for pair in players.items() for word in pair]
        for reply in self._client.run([_SET_VISIBILITY(keys.of_ladder(ladder), *words) for ladder in ladders]):
            with unless_unreadable():
                checked(reply)

    def drop_orphans(self, ladder: str, orphans: Sequence[bytes]) -> None:
        if orphans:
            self._client.one(command("ZREM", keys.of_ladder(ladder)[1], *orphans))


def _sort_key(player_id: str, rating: Rating) -> SortKey:
    """Higher ratings sort first. The key is text, not a score, so that a cursor stays exact among equal ratings."""
    return f"{_depth(rating.points):014x}{player_id}"


def _above(rounded: int) -> str:
    """The bound before which every sort key has a rating that rounds to more than this. A half rounds to even."""
    half = rounded + 0.5
    return f"({_depth(half) + (round(half) > rounded):014x}"


def _depth(points: float) -> int:
    return round((_HIGHEST_POINTS - points) * 2**32)


def _rating_in(stored: bytes) -> Rating:
    return formats.unpack(Rating, stored[SORT_KEY_LENGTH:])


def _rung(stored: bytes | None, is_shown: bool = True) -> Rung | None:
    if stored:
        with unless_unreadable():
            return Rung(stored[:SORT_KEY_LENGTH].decode(errors="replace"), _rating_in(stored), is_shown)
    return None
