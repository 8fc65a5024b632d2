"""One caller's many requests take little from the worker. These tests count, and never time."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gofish.domain.table.events import Entry
from gofish.errors import ServiceError
from gofish.services.live.shared_read import SharedRead
from gofish.services.players import concurrency
from gofish.services.players.concurrency import MAX_RUNNING, ConcurrencyLimit
from tests.support.waiting import eventually


def test_a_players_further_requests_wait_in_order_and_nobody_elses_do():
    limit, started = ConcurrencyLimit(), []
    running = [limit.acquire("ada") for _ in range(MAX_RUNNING)]
    with ThreadPoolExecutor(2) as pool:
        for number in (1, 2):
            pool.submit(lambda number=number: started.append((number, limit.acquire("ada"))))
            eventually(lambda number=number: len(limit._queues["ada"]) == MAX_RUNNING + number)
        limit.release(limit.acquire("bo"))
        assert started == []
        limit.release(running.pop())
        assert eventually(lambda: [number for number, _ in started]) == [1]
        limit.release(running.pop())
    for permit in running + [permit for _, permit in started]:
        limit.release(permit)
    assert not limit._queues


def test_a_request_that_waits_too_long_is_refused_and_leaves_the_queue(monkeypatch):
    monkeypatch.setattr(concurrency, "SECONDS_IN_QUEUE", 0)
    limit = ConcurrencyLimit()
    running = [limit.acquire("ada") for _ in range(MAX_RUNNING)]
    with pytest.raises(ServiceError, match="Send fewer at once"):
        limit.acquire("ada")
    with limit.released(running[0]):
        limit.release(limit.acquire("ada"))
    assert len(limit._queues["ada"]) == MAX_RUNNING


def test_all_who_ask_during_a_read_share_the_next_one():
    reads, may_end = [], threading.Event()

    def read():
        reads.append(len(reads) + 1)
        may_end.wait(30)
        return reads[-1]

    shared = SharedRead(read)
    with ThreadPoolExecutor(9) as pool:
        first = pool.submit(shared)
        eventually(lambda: reads)
        others = [pool.submit(shared) for _ in range(8)]
        eventually(lambda: shared._next and len(shared._next._condition._waiters) == 7)
        may_end.set()
    assert (first.result(), [each.result() for each in others]) == (1, [2] * 8)


def test_held_reads_take_no_place_from_their_player_and_keep_no_events(ada, backend):
    def events_in_memory():
        gc.collect()
        # Entries have no cycles and may be untracked, so count them through the lists that hold them.
        return sum(isinstance(item, Entry) for each in gc.get_objects() if type(each) is list for item in each)

    game = ada.create(max_seats=3)
    for _ in range(25):
        assert ada.post(game, "bots").status == ada.post(game, "remove", target=1).status == 200
    before, count = events_in_memory(), 2 * MAX_RUNNING
    with ThreadPoolExecutor(count) as pool:
        held = [pool.submit(ada.read, game, after=0, until="turn", wait=60) for _ in range(count)]
        eventually(lambda: backend.services.waiters._count == count)
        assert ada.post(game, "bots").status == 200
        kept = events_in_memory() - before
        ada.post(game, "start")
    assert kept <= 1  # the change that is being broadcast
    assert [len(each.result()["events"]) for each in held] == [ada.read(game)["version"]] * count
