"""Creating a game, reading one, and acting in one."""

import os
import secrets
from collections.abc import Callable
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from gofish.domain.ids import derived_id, random_id
from gofish.domain.table import admin
from gofish.domain.table.checks import finished_game, seat_for
from gofish.domain.table.commands import AddBot, Command, Join, Open, Remove, Start
from gofish.domain.table.draft import Draft
from gofish.domain.table.opening import empty_table, invite_only
from gofish.domain.table.state import Person, Setup
from gofish.services.games.commit import Committer
from gofish.services.games.departures import Departures
from gofish.services.games.idempotency import idempotent_request
from gofish.services.games.snapshot import Snapshot
from gofish.services.principal import ADMIN, Admin, Principal, no_such_player, suspended
from gofish.store.games import GameRepository, StoredGame
from gofish.store.players import PlayerRepository
from gofish.store.redis.client import unless_unreadable


class NewTable(Struct, frozen=True):
    """The random values of a game that may be created. They are drawn before the commit, so that `decide` is pure."""

    id: str
    secret: bytes = field(default_factory=partial(os.urandom, 16))
    seed: str = field(default_factory=partial(secrets.token_hex, 32))

    def draft(self, setup: Setup, stored: StoredGame) -> Draft:
        table = empty_table(self.id, setup, stored.now, secret=self.secret, seed=self.seed)
        return Draft(replace(table, tiebreak=stored.micros % 1000), stored.now)


def perform(command: Command, person: Person, stored: StoredGame) -> Draft:
    """Decide what a player's command makes of a game that exists."""
    draft = Draft(stored.existing(), stored.now)
    command.perform(draft, person)
    return draft


class Games:
    """In each method, `key` is the call's Idempotency-Key, and `after` the version whose later events are wanted."""

    def __init__(
        self, committer: Committer, departures: Departures, games: GameRepository, players: PlayerRepository
    ) -> None:
        self._committer = committer
        self._departures = departures
        self._games = games
        self._players = players

    def create(self, principal: Principal, command: Open, key: str | None, after: int | None) -> Snapshot:
        player = principal.player

        def furnish(draft: Draft) -> None:
            invite_only(draft, [player.id])
            command.perform(draft, player.person)

        snapshot = self._create(principal, player.secret, command, furnish, key, after)
        self._departures.leave_if_gone(player.id, snapshot.table.id)
        return snapshot

    def organize(self, command: admin.Organize, key: str | None, after: int | None) -> Snapshot:
        """Open a game for other people, and seat all of them or none."""
        profiles = {player_id: self._players.get(player_id) for player_id in command.players}

        def furnish(draft: Draft) -> None:
            # The players are checked here, not above, so that a repeat is answered even if one has gone since.
            people = []
            for player_id, profile in profiles.items():
                if not profile:
                    raise no_such_player(player_id)
                if profile.suspended:
                    raise suspended(player_id)
                people.append(profile.person)
            invite_only(draft, command.players)
            command.perform(draft, people)

        # The game's id is not derived from the admin key, so that a repeat still works after that key is replaced.
        secret = self._players.admin_secret().get_or_set(secrets.token_hex(16)).encode() if key else b""
        snapshot = self._create(ADMIN, secret, command, furnish, key, after)
        # Skip this on a repeat: by then a missing player may have expired rather than been deleted, and keeps the seat.
        for player_id in () if snapshot.is_repeat else command.players:
            self._departures.leave_if_gone(player_id, snapshot.table.id)
        return snapshot

    def read(self, principal: Principal, game_id: str, after: int | None = None) -> Snapshot:
        """Load a game that the caller may see now."""
        return self.with_events(self.load(principal, game_id, after))

    def read_finished(self, principal: Principal, game_id: str) -> Snapshot:
        """Load a finished game with its whole log."""
        stored = self.load(principal, game_id)
        finished_game(stored.existing())
        return Snapshot(stored.existing(), self._games.whole_log(stored), stored.now)

    def load(self, principal: Principal, game_id: str, after: int | None = None) -> StoredGame:
        """The first half of `read`, for a caller who may turn out not to need the events."""
        stored = self._games.load(game_id, after)
        seat_for(stored.existing(), principal.viewer)
        return stored

    def with_events(self, stored: StoredGame) -> Snapshot:
        return Snapshot(stored.existing(), self._games.entries(stored), stored.now)

    def act(self, principal: Principal, game_id: str, command: Command, key: str | None, after: int | None) -> Snapshot:
        if isinstance(principal.who, Admin) and isinstance(command, AddBot | Remove | Start):
            return self.referee(game_id, command, key, after)
        player = principal.player
        request = idempotent_request(key, player.id, game_id, command)
        snapshot = self._committer.commit(game_id, partial(perform, command, player.person), principal, request, after)
        if isinstance(command, Join):
            self._departures.leave_if_gone(player.id, game_id)
        return snapshot

    def referee(self, game_id: str, command: admin.AdminCommand, key: str | None, after: int | None) -> Snapshot:
        """Act as the admin, who has no seat."""

        def decide(stored: StoredGame) -> Draft:
            draft = Draft(stored.existing(), stored.now)
            admin.perform(draft, command)
            return draft

        request = idempotent_request(key, ADMIN.id, game_id, command)
        return self._committer.commit(game_id, decide, ADMIN, request, after)

    def end(self, game_id: str, command: admin.End, key: str | None, after: int | None) -> Snapshot:
        """End a game as the admin. One that cannot be read is set aside, and an empty, cancelled one takes its id."""
        if command.if_version is not None or self._is_readable(game_id):
            return self.referee(game_id, command, key, after)
        new = NewTable(game_id)

        def decide(stored: StoredGame) -> Draft:
            draft = Draft(stored.table, stored.now) if stored.table else new.draft(Setup(), stored)
            admin.perform(draft, command)
            return draft

        self._games.set_aside(game_id)
        return self._committer.commit(
            game_id, decide, ADMIN, idempotent_request(key, ADMIN.id, game_id, command), after
        )

    def _is_readable(self, game_id: str) -> bool:
        with unless_unreadable():
            self._games.load(game_id)
            return True
        return False

    def _create(
        self,
        creator: Principal,
        secret: bytes,
        command: Open | admin.Organize,
        furnish: Callable[[Draft], None],
        key: str | None,
        after: int | None,
    ) -> Snapshot:
        # With a key, the id is derived from it, so that a repeat loads the same game and finds its receipt there.
        new = NewTable(random_id() if key is None else derived_id(secret, f"create:{key}"))

        def decide(stored: StoredGame) -> Draft:
            assert not stored.table, "two games drew the same id"
            draft = new.draft(command.setup, stored)
            furnish(draft)
            return draft

        request = idempotent_request(key, creator.id, "create", command)
        return self._committer.commit(new.id, decide, creator, request, after)
