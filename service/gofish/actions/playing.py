"""Creating a game, and acting in one."""

import os
import secrets

from msgspec.structs import replace

from gofish.actions import credentials, own_games
from gofish.actions.callers import Caller
from gofish.actions.commit import commit
from gofish.actions.ids import derived_id, random_id
from gofish.actions.reading import Reading, Snapshot, load
from gofish.actions.receipts import attempt_of
from gofish.table.checks import viewer_seat
from gofish.table.commands import Command, Join, Open
from gofish.table.draft import Draft
from gofish.table.opening import empty_table


def create(caller: Caller, command: Open, key: str | None, after: int | None) -> Reading:
    secret = caller.profile().secret
    game_id = random_id() if key is None else derived_id(secret, f"create:{key}")
    attempt = attempt_of(key, caller.id, "create", command)

    def decide(snapshot: Snapshot) -> Draft:
        assert not snapshot.table, "two games drew the same id"
        return open_table(caller, game_id, command, snapshot)

    reading = commit(caller.backend, caller.read, game_id, decide, attempt)
    return replace(reading, entries=reading.entries[after:]) if after and after <= reading.table.version else reading


def act(caller: Caller, game_id: str, command: Command, key: str | None, after: int | None) -> Reading:
    attempt = attempt_of(key, caller.id, game_id, command)
    return commit(
        caller.backend,
        caller.read,
        game_id,
        lambda snapshot: perform(caller, command, snapshot),
        attempt,
        after,
    )


def issue_ticket(caller: Caller, game_id: str, key: str | None) -> str:
    """Asking again gives the same ticket, so a key needs no receipt; it is only checked for reuse."""
    attempt = attempt_of(key, caller.id, game_id, "ticket")
    snapshot = load(caller.read, game_id, receipt_name=attempt.name if attempt else b"")
    if attempt and snapshot.receipt:
        attempt.check_against(snapshot.receipt)
    viewer_seat(snapshot.existing(), caller.id)
    return credentials.ticket_for(caller.profile(), caller.token_hash, game_id)


def open_table(caller: Caller, game_id: str, command: Open, snapshot: Snapshot) -> Draft:
    table = empty_table(game_id, command.setup, snapshot.now, secret=os.urandom(16), seed=secrets.token_hex(32))
    draft = Draft(replace(table, tiebreak=snapshot.micros % 1000), snapshot.now)
    command.perform(draft, caller.person())
    own_games.note(caller, draft.table, snapshot.now)
    return draft


def perform(caller: Caller, command: Command, snapshot: Snapshot) -> Draft:
    table = snapshot.existing()
    draft = Draft(table, snapshot.now)
    command.perform(draft, caller.person())
    if isinstance(command, Join) and not table.occupies(caller.id):
        own_games.note(caller, table, snapshot.now)
    return draft
