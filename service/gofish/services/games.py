"""Creating a game, and acting in one."""

import os
import secrets
from functools import partial

from msgspec.structs import replace

from gofish.domain.ids import derived_id, random_id
from gofish.domain.table.checks import viewer_seat
from gofish.domain.table.commands import Command, Join, Leave, Look, Open
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services import credentials, own_games
from gofish.services.auth import Caller
from gofish.services.commit import commit
from gofish.services.idempotency import attempt_of
from gofish.services.reading import Reading, Snapshot
from gofish.store import players


def create(caller: Caller, command: Open, key: str | None, after: int | None) -> Reading:
    secret = caller.profile().secret
    game_id = random_id() if key is None else derived_id(secret, f"create:{key}")
    attempt = attempt_of(key, caller.id, "create", command)

    def decide(snapshot: Snapshot) -> Draft:
        assert not snapshot.table, "two games drew the same id"
        return open_table(caller, game_id, command, snapshot)

    reading = commit(caller.backend, caller.read, game_id, decide, attempt)
    leave_if_deleted(caller, reading.table)
    return replace(reading, entries=reading.entries[after:]) if after and after <= reading.table.version else reading


def act(caller: Caller, game_id: str, command: Command, key: str | None, after: int | None) -> Reading:
    attempt = attempt_of(key, caller.id, game_id, command)
    reading = commit(caller.backend, caller.read, game_id, partial(perform, caller, command), attempt, after)
    if isinstance(command, Join):
        leave_if_deleted(caller, reading.table)
    return reading


def issue_ticket(caller: Caller, game_id: str, key: str | None) -> tuple[str, bool]:
    """The ticket, and whether the call was a repeat."""
    reading = act(caller, game_id, Look(), key, after=None)
    viewer_seat(reading.table, caller.id)
    return credentials.ticket_for(caller.profile(), caller.token_hash, game_id), reading.replayed


def leave(caller: Caller, table: Table) -> None:
    """Give up a seat, if the caller still has one here."""
    try:
        if table.occupies(caller.id):
            act(caller, table.id, Leave(), key=None, after=None)
    except ServiceError as refusal:
        if refusal.code == "unavailable":
            raise  # Any other means that there is nothing left to leave.


def leave_if_deleted(caller: Caller, table: Table) -> None:
    """After sitting down. A deletion that raced it may have looked too early to find the seat."""
    if not caller.backend.link.one(players.exists(caller.id)):
        leave(caller, table)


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
