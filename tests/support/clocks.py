"""Letting time pass in an in-process service, without waiting for it."""

from gofish.domain.table.draft import Draft
from gofish.jobs.clocks import LEASE_MILLIS, LEASES_A_PARTITION
from gofish.store.deadlines import Uptime
from gofish.store.keys import PARTITION_COUNT

ALWAYS_UP = Uptime(since=0, now=0, until=2**62)
# For a real server whose Redis is emptied between tests. It takes the lost heartbeat for an outage, and would otherwise
# give an overdue clock half a minute more.
NO_GRACE = {"domain.table.clock.GRACE": 0}


def make_overdue(backend, game, millis=1):
    def backdate(stored):
        draft = Draft(stored.table, stored.now)
        assert draft.table.deadline, "the game has no deadline"
        draft.update(deadline=stored.now - millis)
        return draft

    backend.services.committer.commit(game["id"], backdate)


def sweep(backend):
    """Act on the deadlines that have passed, and count them."""
    leased, _ = backend.store.deadlines.lease(range(PARTITION_COUNT), LEASES_A_PARTITION, LEASE_MILLIS)
    for key in leased:
        backend.clock_job.run_clock(key, ALWAYS_UP)
    return len(leased)


def time_out(backend, game):
    make_overdue(backend, game)
    assert sweep(backend) == 1
