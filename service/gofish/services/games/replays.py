"""Replays. A long one is most of a second's work, so they take turns, and pause for the worker's other requests."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from gofish.domain.presenters.language import Language
from gofish.domain.presenters.record import show_record
from gofish.domain.replay.errors import RecordError
from gofish.domain.replay.reading import read_record
from gofish.domain.replay.steps import Replay, replay_of
from gofish.errors import ServiceError
from gofish.services.games.pacing import Pacer
from gofish.services.games.play import Games
from gofish.services.games.snapshot import paced
from gofish.services.principal import Principal

MAX_RECORD_BYTES = 1024 * 1024
# The JSON parser cannot pause within a run of texts or lists, so their number is limited too. A true record of
# MAX_RECORD_BYTES has fewer.
MAX_RECORD_VALUES = 120_000
REPLAYS_AT_ONCE = 2
SECONDS_IN_LINE = 10.0


class Replays:
    """Each caller has one replay worked on at a time. So however many they send, a place is left for somebody else."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._places = threading.Semaphore(REPLAYS_AT_ONCE)
        self._lock_by_caller: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def of_game(self, principal: Principal, game_id: str, seat: int | None, language: Language) -> Replay:
        with _held(self._lock_of(principal)), _held(self._places):
            game = self._games.read_finished(principal, game_id)
            record = show_record(game.table, principal.viewer, paced(game.entries))
            return replay_of(record, seat, language, Pacer().pause)

    def of_record(
        self, principal: Principal, receive: Callable[[], bytes], seat: int | None, language: Language
    ) -> Replay:
        """Raises `RecordError` if the bytes that `receive` gives are not a true record."""
        with _held(self._lock_of(principal)):
            # Receive only now, so that a caller's waiting requests hold no bodies in memory. But receive before taking
            # a place, so that a slow sender keeps nobody else waiting.
            raw = receive()
            with _held(self._places):
                _check_value_count(raw)
                pause = Pacer().pause
                record, _ = read_record(raw, pause)
                return replay_of(record, seat, language, pause)

    def _lock_of(self, principal: Principal) -> threading.Lock:
        return self._lock_by_caller.setdefault(principal.id, threading.Lock())


@contextmanager
def _held(lock: "threading.Lock | threading.Semaphore") -> Iterator[None]:
    if not lock.acquire(timeout=SECONDS_IN_LINE):
        raise ServiceError("unavailable", "Too many replays are waiting. Ask for one at a time.", retry_after=1)
    try:
        yield
    finally:
        lock.release()


def _check_value_count(raw: bytes) -> None:
    # Every value inside a list or an object follows one of these three marks.
    if sum(map(raw.count, b",[{")) > MAX_RECORD_VALUES:
        raise RecordError("", f"This is not a game's record: it has over {MAX_RECORD_VALUES:,} values.")
