"""Why a move is advised. Each reason states only what the seat can see for itself."""

from msgspec import Struct

from gofish.engine.cards import Rank, Seat


class Reason(Struct, frozen=True):
    """A key in the `[hints]` table of the language catalogues, and what its sentence speaks of."""

    key: str
    target: Seat | None = None
    rank: Rank | None = None
