"""What the admin can do at any table, without a seat there."""

from collections.abc import Sequence

from msgspec import Struct

from gofish.domain.bots import Level
from gofish.domain.engine.rules import GivePolicy
from gofish.domain.table import checks, commands, seating, turns
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import Person, Setup
from gofish.errors import ServiceError, one_of


class Organize(Struct, frozen=True, tag="Organize"):
    """Seat the players at a new table, in order, and then the bots."""

    setup: Setup
    players: tuple[str, ...]
    bots: tuple[Level, ...] = ()
    give_policy: GivePolicy = "all"
    metadata: dict[str, str] = {}
    ladder: str | None = None

    def perform(self, draft: Draft, people: Sequence[Person]) -> None:
        draft.organize(organizer="admin", metadata=self.metadata, ladder=self.ladder)
        seating.furnish(draft, people, self.give_policy, self.bots)


class End(Struct, frozen=True, tag="End"):
    if_version: int | None = None


AdminCommand = End | commands.AddBot | commands.Remove | commands.Start


def perform(draft: Draft, command: AdminCommand) -> None:
    checks.check_version(draft.table, command.if_version)
    checks.check_not_over(draft.table)
    match command:
        case End() if draft.table.game:
            draft.organize(is_refereed=True)
            turns.end(draft)
        case End():
            seating.cancel(draft)
        case commands.Remove():
            _remove(draft, command.target)
        case _:
            command.manage(draft)


def _remove(draft: Draft, target: commands.Target) -> None:
    table = draft.table
    seat = commands.seat_named(table, target)
    removable = [
        place
        for place, sitter in enumerate(table.seats)
        if not table.game or (sitter.player_id and sitter.player_id not in table.removed)
    ]
    if seat not in removable:
        raise ServiceError(
            "invalid_target", f"That target cannot be removed. You can remove seat {one_of(*removable)}."
        )
    # A host could not have removed somebody in mid-game, or the host. Mark the game, since its record needs a newer
    # format.
    if table.game or seat == table.host:
        draft.organize(is_refereed=True)
    seating.remove(draft, seat)
