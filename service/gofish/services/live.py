"""Holding a read until something happens, and following a game as it goes."""

import random
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager

from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services import games
from gofish.services.auth import Principal, dead_token
from gofish.services.backend import Backend
from gofish.services.commit import GameResult
from gofish.store.wakeups import Subscription
from gofish.telemetry import metrics

HEARTBEAT_SECONDS = 15.0


def wait_for(
    backend: Backend, principal: Principal, game_id: str, after: int | None, seconds: float, *, turn: bool
) -> GameResult:
    """Read the game once it has changed, or with `turn` once the caller must move, or when time is up."""
    time_up = time.monotonic() + seconds
    reading = games.read(backend, principal, game_id, after)
    known = reading.table.version if after is None else after
    had_a_seat = reading.table.seat_of(principal.player.id) is not None

    def is_ready(table: Table) -> bool:
        if table.version < known:  # The store has gone back, and the caller must start afresh.
            return True
        if not turn:
            return table.version > known
        seat = table.seat_of(principal.player.id)
        if seat is None:
            return table.is_over or had_a_seat
        return table.is_over or (table.game is not None and table.game.to_move == seat)

    if is_ready(reading.table) or not seconds:
        return reading
    with _listening(backend, principal, game_id) as bell:
        while not is_ready(reading.table) and (left := time_up - time.monotonic()) > 0:
            if not _sleep(backend, principal, bell, min(left, HEARTBEAT_SECONDS)):
                break
            reading = _read_again(backend, principal, game_id, after)
    return reading


def follow(backend: Backend, principal: Principal, reading: GameResult) -> Generator[GameResult | None, None, None]:
    """Yield this reading, then one for each change until the game is over, and `None` for each heartbeat."""
    if reading.table.is_over:
        yield reading
        return
    game_id, version = reading.table.id, reading.table.version
    with _listening(backend, principal, game_id) as bell:
        yield reading
        # Streams that reconnected together must not all beat together.
        next_beat = time.monotonic() + HEARTBEAT_SECONDS * random.uniform(0.2, 1)
        while not reading.table.is_over:
            del reading  # Thousands of streams may sleep here, so none keeps its game.
            if not _sleep(backend, principal, bell, next_beat - time.monotonic()):
                raise ServiceError("unavailable", "This server is stopping. Connect again.", retry_after=1)
            reading = _read_again(backend, principal, game_id, version)
            if reading.table.version != version:
                version = reading.table.version
                yield reading
            if time.monotonic() >= next_beat:
                next_beat = time.monotonic() + HEARTBEAT_SECONDS
                yield None


@contextmanager
def _listening(backend: Backend, principal: Principal, game_id: str) -> Iterator[Subscription]:
    with backend.wakeups.listen(game_id) as bell, metrics.WAITERS.track_inprogress():
        yield bell


def _sleep(backend: Backend, principal: Principal, bell: Subscription, seconds: float) -> bool:
    """Wait for the bell, and say whether the worker is still serving."""
    bell.wait(seconds)
    return not backend.wakeups.closed


def _read_again(backend: Backend, principal: Principal, game_id: str, after: int | None) -> GameResult:
    result = games.read(backend, principal, game_id, after)
    # The token is looked at second, so nothing that happened after its death is in the result.
    found = backend.players.with_token_hash(principal.player.id)
    if not found or found[1] != principal.token_hash:
        raise dead_token()
    return result
