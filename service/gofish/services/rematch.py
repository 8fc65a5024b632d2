"""A rematch spans two games, so its steps are ordered to make repeating them safe: open or join, then stamp."""

from gofish.domain.ids import derived_id
from gofish.domain.table import checks
from gofish.domain.table.commands import Join
from gofish.domain.table.draft import Draft
from gofish.domain.table.events import Rematch
from gofish.domain.table.opening import rematch_of
from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services.auth import Caller
from gofish.services.commit import commit
from gofish.services.games import leave_if_deleted, open_table, perform
from gofish.services.idempotency import IdempotentRequest, attempt_of
from gofish.services.reading import Reading, Snapshot, load

MAX_REMATCHES = 10  # A cancelled one is followed by another.


def rematch(caller: Caller, old_id: str, if_version: int | None, key: str | None, after: int | None) -> Reading:
    # Both games keep the receipt: the new one to answer a repeat, the old one to refuse the key for anything else.
    attempt = attempt_of(key, caller.id, old_id, ("rematch", if_version))
    old = load(caller.read, old_id, attempt=attempt).existing()
    policy = old.seats[checks.own_seat(old, caller.id)].give_policy
    ids = [derived_id(old.secret, f"rematch:{number}") for number in range(MAX_REMATCHES)]

    def announced(table: Table) -> list[str]:
        return ids[: ids.index(table.rematch_id) + 1] if table.rematch_id else []

    def open_or_join(snapshot: Snapshot) -> Draft:
        checks.check_version(old, if_version)
        new = snapshot.table
        if not new:
            return open_table(caller, new_id, rematch_of(old, policy), snapshot)
        if new.seat_of(caller.id) is None:
            return perform(caller, Join(policy), snapshot)
        return Draft(new, snapshot.now) if new.status == "finished" else perform(caller, Join(), snapshot)

    def stamp(snapshot: Snapshot) -> Draft:
        draft = Draft(snapshot.existing(), snapshot.now)
        if new_id not in announced(draft.table):
            draft.update(rematch_id=new_id)
            draft.log(Rematch(new_id))
        return draft

    new_id = _first_that_stands(caller, ids, announced(old), attempt)
    reading = commit(caller.backend, caller.read, new_id, open_or_join, attempt, after)
    leave_if_deleted(caller, reading.table)
    commit(caller.backend, caller.read, old_id, stamp, attempt)
    return reading


def _first_that_stands(caller: Caller, ids: list[str], announced: list[str], attempt: IdempotentRequest | None) -> str:
    """Pass over rematches that were cancelled or have expired, unless this call is a repeat of one."""
    for game_id in ids:
        snapshot = load(caller.read, game_id, attempt=attempt)
        is_gone = snapshot.table.cancelled if snapshot.table else game_id in announced
        if snapshot.receipt or not is_gone:
            return game_id
    raise ServiceError("game_over", f"All {MAX_REMATCHES} rematches of this game were cancelled. Open a new game.")
