"""New tables, for a first game, a quick match or a rematch."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.engine.rules import MIN_SEATS, GivePolicy, Rules
from gofish.domain.table.checks import finished_game
from gofish.domain.table.commands import Open
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import MATCH_LADDER, PUBLIC_TURN_SECONDS, Millis, Setup, Table


class Match(Struct, frozen=True, tag="Match"):
    """What a caller of quick match asks for."""

    setup: Setup
    bots_after: int  # seconds; 0 for never
    give_policy: GivePolicy | None = None  # `None` keeps the policy of a player who is waiting already

    @property
    def policy(self) -> GivePolicy:
        return self.give_policy or "all"

    def prepare(self, draft: Draft) -> Open:
        """Make a new table a quick match, and return the command that seats its opener."""
        setup, starts_at = self.setup, draft.now + self.bots_after * 1000 if self.bots_after else None
        is_standard = setup.turn_seconds == PUBLIC_TURN_SECONDS and setup.rules == Rules().for_seats(setup.max_seats)
        draft.organize(organizer="match", starts_at=starts_at, ladder=MATCH_LADDER if is_standard else None)
        return Open(self.setup, give_policy=self.policy)


def empty_table(game_id: str, setup: Setup, now: Millis, *, secret: bytes, seed: str) -> Table:
    """A table with nobody at it yet. A practice game's own seed takes the place of `seed`."""
    if setup.practice and setup.practice.seed is not None:
        seed = setup.practice.seed
    return Table(game_id, secret, seed, setup, created_at=now)


def invite_only(draft: Draft, founders: Sequence[str]) -> None:
    """If a new table is by invitation only, add the players who open it to those who are invited."""
    setup = draft.table.setup
    if setup.invited is not None:
        draft.update(setup=replace(setup, invited=tuple(dict.fromkeys((*founders, *setup.invited)))))


def rematch_of(old: Table, give_policy: GivePolicy) -> Open:
    """The command that opens the same game again, for the same people except any whom the admin removed."""
    kept = [sitter for sitter in old.seats if sitter.player_id not in old.removed]
    setup = Setup(
        max_seats=max(len(kept), MIN_SEATS),
        rules=finished_game(old).rules,
        visibility="private" if old.setup.visibility == "private" else "unlisted",
        turn_seconds=old.setup.turn_seconds,
        hints=old.setup.hints,
        invited=tuple(sitter.player_id for sitter in kept if sitter.player_id),
    )
    return Open(setup, tuple(sitter.bot for sitter in old.seats if sitter.bot), give_policy)
