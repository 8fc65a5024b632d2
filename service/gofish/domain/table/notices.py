"""What the feed and the webhook say of a change. A notice has no name and no card."""

from typing import Literal

from msgspec import Struct

from gofish.domain.engine.cards import Seat
from gofish.domain.table.draft import Draft
from gofish.domain.table.state import Millis, Status, Table

NoticeType = Literal["game.created", "game.started", "game.turn", "game.ended", "game.changed"]


class ChangeSummary(Struct, frozen=True, array_like=True):
    """What all the notices of one change share. Stored as an array, so the order of fields is part of the format."""

    at: Millis
    game_id: str
    after: int
    version: int
    status: Status
    player_ids: list[str | None]
    turn_player_id: str | None
    invited: tuple[str, ...] | None
    metadata: dict[str, str]
    winners: tuple[Seat, ...] | None = None


def summary_of(table: Table, after: int) -> ChangeSummary:
    return ChangeSummary(
        table.changed_at,
        table.id,
        after,
        table.version,
        table.status,
        [sitter.player_id for sitter in table.seats],
        table.player_to_move,
        table.invited,
        table.organization.metadata,
        table.game.result.winners if table.game and table.game.result else None,
    )


def notice_types(draft: Draft, caller_id: str | None) -> list[NoticeType]:
    """The notices that a change with events gives, in order."""
    before, table = draft.before, draft.table
    is_dealt = table.game is not None and before.game is None
    applies: dict[NoticeType, bool] = {
        "game.created": not before.version,
        "game.started": is_dealt,
        "game.turn": (is_dealt or draft.moves > 0) and table.player_to_move not in (None, caller_id),
        "game.ended": table.is_over and not before.is_over,
        "game.changed": True,
    }
    return [kind for kind, does in applies.items() if does]
