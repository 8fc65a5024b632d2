"""Letting time pass in an in-process service, without waiting for it."""

from gofish.domain.table.draft import Draft
from gofish.jobs.clocks import sweep
from gofish.services.commit import commit


def make_overdue(backend, game):
    def backdate(stored):
        draft = Draft(stored.table, stored.now)
        assert draft.table.deadline, "the game has no deadline"
        draft.update(deadline=stored.now - 1)
        return draft

    commit(backend, game["id"], backdate)


def time_out(backend, game):
    make_overdue(backend, game)
    assert sweep(backend) == 1
