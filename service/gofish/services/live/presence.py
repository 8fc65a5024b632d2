"""Who is online. A request marks its player as seen, and each worker keeps marking those whose waits it holds."""

from gofish.domain.ids import read_id
from gofish.domain.presenters import presence
from gofish.domain.table.checks import check_not_over, own_seat
from gofish.domain.table.state import Millis
from gofish.services.games.play import Games
from gofish.services.live.waiters import Waiters
from gofish.services.principal import Admin, Principal
from gofish.store.presence import PresenceRepository

SECONDS_BETWEEN_REFRESHES = 15
ONLINE_FOR: Millis = 2 * SECONDS_BETWEEN_REFRESHES * 1000  # after a player was last seen; a refresh may be late


class Presence:
    def __init__(self, games: Games, waiters: Waiters, sightings: PresenceRepository) -> None:
        self._games = games
        self._waiters = waiters
        self._sightings = sightings

    def at_table(self, principal: Principal, game_id: str) -> presence.Presence:
        stored = self._games.load(principal, game_id)
        table = stored.existing()
        if not isinstance(principal.who, Admin):
            own_seat(table, principal.player.id)
        check_not_over(table)
        people = [sitter.player_id for sitter in table.seats if sitter.player_id]
        return presence.show_presence(table, self._sightings.seen_since(people, stored.now - ONLINE_FOR))

    def refresh(self) -> None:
        """Mark each player who has a stream or a held read on this worker. The admin and guests have no such id."""
        self._sightings.mark_seen([owner for owner in self._waiters.owners() if read_id(owner) == owner])
