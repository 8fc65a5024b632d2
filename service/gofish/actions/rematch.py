"""A rematch spans two games, so its steps are ordered to make repeating them safe: open or join, then stamp."""

from gofish.actions.callers import Caller
from gofish.actions.commit import commit
from gofish.actions.ids import derived_id
from gofish.actions.playing import open_table, perform
from gofish.actions.reading import Reading, Snapshot, load
from gofish.actions.receipts import attempt_of
from gofish.table import checks
from gofish.table.commands import Join
from gofish.table.draft import Draft
from gofish.table.events import Rematch
from gofish.table.opening import rematch_of


def rematch(caller: Caller, old_id: str, if_version: int | None, key: str | None, after: int | None) -> Reading:
    attempt = attempt_of(key, caller.id, old_id, ("rematch", if_version))
    loaded = load(caller.read, old_id, receipt_name=attempt.name if attempt else b"")
    if attempt and loaded.receipt:
        attempt.check_against(loaded.receipt)
    old = loaded.existing()
    new_id = derived_id(old.secret, "rematch")

    def open_or_join(snapshot: Snapshot) -> Draft:
        policy = old.seats[checks.own_seat(old, caller.id)].give_policy
        checks.check_version(old, if_version)
        new = snapshot.table
        if not new:
            return open_table(caller, new_id, rematch_of(old, policy), snapshot)
        if new.seat_of(caller.id) is None:
            return perform(caller, Join(policy), snapshot)
        return Draft(new, snapshot.now) if new.status == "finished" else perform(caller, Join(), snapshot)

    def stamp(snapshot: Snapshot) -> Draft:
        draft = Draft(snapshot.existing(), snapshot.now)
        if not draft.table.rematch_id:
            draft.update(rematch_id=new_id)
            draft.log(Rematch(new_id))
        return draft

    reading = commit(caller.backend, caller.read, new_id, open_or_join, attempt, after)
    commit(caller.backend, caller.read, old_id, stamp, attempt)
    return reading
