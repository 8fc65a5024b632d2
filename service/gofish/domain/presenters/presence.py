"""Who is there at a table."""

from collections.abc import Container

from msgspec import Struct

from gofish.domain.table.state import Table


class SeatPresence(Struct):
    """A bot is always online."""

    seat: int
    online: bool


class Presence(Struct):
    """Who is there."""

    seats: list[SeatPresence]


def show_presence(table: Table, online_players: Container[str]) -> Presence:
    seats = enumerate(table.seats)
    return Presence(
        [SeatPresence(seat, not each.player_id or each.player_id in online_players) for seat, each in seats]
    )
