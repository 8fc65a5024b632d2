"""Each player's list of invitations. A game is added before it is stored, and dropped by a reader once stale."""

from collections import Counter
from collections.abc import Sequence

from gofish.domain.table.state import Millis, Table
from gofish.services.principal import Principal
from gofish.store.games import GameRepository
from gofish.store.invitations import Invitation, InvitationRepository
from gofish.store.keys import sort_key, sort_key_of
from gofish.store.players import PlayerRepository

MAX_INVITATIONS = 100
MAX_FROM_ONE_PLAYER = 5  # so that no stranger can push a friend's invitation off the list
_MILLIS_TO_BE_STORED = 60_000  # A listed game that is missing and younger than this may still be on its way.


class Invitations:
    def __init__(self, invitations: InvitationRepository, games: GameRepository, players: PlayerRepository) -> None:
        self._invitations = invitations
        self._games = games
        self._players = players

    def add(self, caller: Principal, guests: Sequence[str], table: Table) -> None:
        """List a new table for its guests."""
        if not guests:
            return
        new = Invitation(sort_key_of(table), caller.viewer.player_id or "")
        for player_id, listed in self._invitations.add(guests, new).items():
            from_caller = [each for each in listed if each.inviter == new.inviter]
            # The new table is not stored yet and may never be, so this tidying does not count it against a limit.
            if len(listed) > MAX_INVITATIONS:
                self._tidy(player_id, listed, table.created_at)
            elif new.inviter and len(from_caller) > MAX_FROM_ONE_PLAYER:
                self._tidy(player_id, from_caller, table.created_at)

    def waiting(self, player_id: str) -> list[Table]:
        """The games that wait for this player to sit down."""
        listed = self._invitations.of_player(player_id)
        return self._tidy(player_id, listed, self._players.now(player_id)) if listed else []

    def _tidy(self, player_id: str, listed: Sequence[Invitation], now: Millis) -> list[Table]:
        """Drop the invitations that are stale or over a limit, and return the tables of the others."""
        tables = self._games.tables([each.key for each in listed])
        kept: list[Table] = []
        dropped: list[Invitation] = []
        unloaded: list[Invitation] = []  # These stay, since their games may yet be stored or restored.
        on_its_way = sort_key((now - _MILLIS_TO_BE_STORED) * 1000, "")
        from_each: Counter[str] = Counter()
        for invitation in reversed(listed):
            if not (table := tables.get(invitation.key)):
                is_gone = invitation.key in tables and invitation.key < on_its_way
                (dropped if is_gone or len(unloaded) >= MAX_INVITATIONS else unloaded).append(invitation)
                continue
            has_room = not invitation.inviter or from_each[invitation.inviter] < MAX_FROM_ONE_PLAYER
            if player_id in table.awaited_guests and has_room and len(kept) < MAX_INVITATIONS:
                kept.append(table)
                from_each[invitation.inviter] += 1
            else:
                dropped.append(invitation)
        self._invitations.remove(player_id, dropped)
        return kept
