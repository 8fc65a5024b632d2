"""A player, as the service keeps them. Stored as an array, so the order of fields is part of the format."""

from msgspec import Struct

from gofish.domain.table.state import Millis, Person


class Profile(Struct, frozen=True, array_like=True):
    id: str
    name: str
    created_at: Millis
    secret: bytes  # keys the player's tickets, and the ids of the games that they create

    @property
    def person(self) -> Person:
        return Person(self.id, self.name)
