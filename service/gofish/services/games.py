"""Creating a game, reading one, and acting in one."""

import os
import secrets
from functools import partial

from msgspec.structs import replace

from gofish.domain.ids import derived_id, random_id
from gofish.domain.players import Profile
from gofish.domain.table.checks import finished_game, viewer_seat
from gofish.domain.table.commands import Command, Join, Leave, Look, Open
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table
from gofish.domain.table.state import Table
from gofish.errors import ServiceError
from gofish.services import credentials, own_games
from gofish.services.backend import Backend
from gofish.services.commit import commit
from gofish.services.idempotency import idempotent_request
from gofish.services.principal import Principal
from gofish.services.results import GameResult
from gofish.store.games import StoredGame


def create(backend: Backend, principal: Principal, command: Open, key: str | None, after: int | None) -> GameResult:
    player = principal.player
    game_id = random_id() if key is None else derived_id(player.secret, f"create:{key}")

    def decide(stored: StoredGame) -> Draft:
        assert not stored.table, "two games drew the same id"
        return open_table(backend, player, game_id, command, stored)

    result = commit(backend, game_id, decide, idempotent_request(key, player.id, "create", command))
    leave_if_deleted(backend, player, result.table)
    return replace(result, entries=result.entries[after:]) if after and after <= result.table.version else result


def read(backend: Backend, principal: Principal, game_id: str, after: int | None = None) -> GameResult:
    """Load a game that the caller may see now."""
    stored = backend.games.load(game_id, after)
    table = stored.existing()
    viewer_seat(table, principal.player.id)
    return GameResult(table, backend.games.entries(stored))


def read_finished(backend: Backend, principal: Principal, game_id: str) -> GameResult:
    """Load a finished game with its whole log."""
    stored = backend.games.load(game_id, after=0)
    table = stored.existing()
    viewer_seat(table, principal.player.id)
    finished_game(table)
    return GameResult(table, backend.games.entries(stored))


def act(
    backend: Backend, principal: Principal, game_id: str, command: Command, key: str | None, after: int | None
) -> GameResult:
    player = principal.player
    request = idempotent_request(key, player.id, game_id, command)
    result = commit(backend, game_id, partial(perform, backend, player, command), request, after, viewer=player.id)
    if isinstance(command, Join):
        leave_if_deleted(backend, player, result.table)
    return result


def issue_ticket(backend: Backend, principal: Principal, game_id: str, key: str | None) -> tuple[str, bool]:
    """The ticket, and whether the call was a repeat."""
    result = act(backend, principal, game_id, Look(), key, after=None)
    viewer_seat(result.table, principal.player.id)
    return credentials.ticket_for(principal.player, principal.token_hash, game_id), result.replayed


def leave(backend: Backend, player: Profile, table: Table) -> None:
    """Give up a seat, if the player still has one here."""
    try:
        if table.occupies(player.id):
            commit(backend, table.id, partial(perform, backend, player, Leave()))
    except ServiceError as error:
        if error.code == "unavailable":
            raise  # Any other means that there is nothing left to leave.


def leave_if_deleted(backend: Backend, player: Profile, table: Table) -> None:
    """After sitting down. A deletion that raced it may have looked too early to find the seat."""
    if not backend.players.exists(player.id):
        leave(backend, player, table)


def open_table(backend: Backend, player: Profile, game_id: str, command: Open, stored: StoredGame) -> Draft:
    table = empty_table(game_id, command.setup, stored.now, secret=os.urandom(16), seed=secrets.token_hex(32))
    draft = Draft(replace(table, tiebreak=stored.micros % 1000), stored.now)
    command.perform(draft, player.person)
    own_games.add(backend, player.id, draft.table, stored.now)
    return draft


def perform(backend: Backend, player: Profile, command: Command, stored: StoredGame) -> Draft:
    table = stored.existing()
    draft = Draft(table, stored.now)
    command.perform(draft, player.person)
    if isinstance(command, Join) and not table.occupies(player.id):
        own_games.add(backend, player.id, table, stored.now)
    return draft
