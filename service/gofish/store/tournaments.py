"""Tournaments: each one's state and receipts, and the queue of those that are playing.

They are all in one cluster slot, so that one script stores a change, queues the tournament and counts its organizer's.
"""

from typing import Literal, NamedTuple, cast

from msgspec import Struct

from gofish.domain.table.state import Millis
from gofish.domain.tournament.state import TournamentState
from gofish.errors import ServiceError
from gofish.store import formats, keys
from gofish.store.formats import REVISION_BYTES, Receipt
from gofish.store.redis.calls import Script
from gofish.store.redis.client import RedisClient, unreadable

# A tournament that is playing is looked at this often, in case a worker died before it could act on a finished game.
# A lease is as long, so leasing a tournament also schedules the next look.
LOOK_MILLIS = 10_000

SaveOutcome = Literal["saved", "lost", "too_many", "too_many_today"]

_LOAD = Script("load_tournament")
# A save is never sent twice. The second copy would report a lost race, and the change would be decided again.
_SAVE = Script("save_tournament", repeatable=False)
_LEASE = Script("lease")
_HASTEN = Script("hasten")
_RETIRE = Script("retire_tournament")


class StoredTournament(Struct, frozen=True):
    """A tournament, or its absence, at one instant by Redis's clock."""

    micros: int
    state: TournamentState | None = None
    revision: bytes = b""
    receipt: Receipt | None = None

    @property
    def now(self) -> Millis:
        return self.micros // 1000

    def existing(self) -> TournamentState:
        if not self.state:
            raise ServiceError("tournament_not_found", "There is no such tournament. Check its id; old ones expire.")
        return self.state


class NewReceipt(NamedTuple):
    name: bytes
    receipt: Receipt
    quota: str
    most: int  # It is not stored if its quota has this many already. 0 is no limit.


class OrganizerLimits(NamedTuple):
    """On the tournaments that one player opens."""

    held: int  # that are not over
    a_day: int  # in the 24 hours from the first


class TournamentRepository:
    def __init__(self, client: RedisClient, keep: Millis) -> None:
        self._client = client
        self._keep = keep

    def load(self, tournament_id: str, receipt_name: bytes = b"") -> StoredTournament:
        micros, packed, receipt = self._client.one(_LOAD(keys.of_tournament(tournament_id), receipt_name))
        if packed is None:
            return StoredTournament(micros)
        state = formats.unpack_checked(TournamentState, packed)
        if state.id != tournament_id:
            raise unreadable("is damaged")
        return StoredTournament(micros, state, packed[:REVISION_BYTES], receipt and formats.unpack(Receipt, receipt))

    def save(
        self,
        loaded: StoredTournament,
        state: TournamentState,
        receipt: NewReceipt | None,
        limits: OrganizerLimits | None = None,
    ) -> SaveOutcome:
        """Store the receipt, and the state if its version is new. `limits` apply only to a new tournament."""
        is_changed = not loaded.state or state.version != loaded.state.version
        call = _SAVE(
            (*keys.of_tournament(state.id), keys.TOURNAMENTS_DUE, *keys.of_organizer(state.organizer_id or "")),
            loaded.revision,
            formats.pack_state(state) if is_changed else "",
            state.id,
            state.status,
            self._keep,
            LOOK_MILLIS,
            *(limits or ("", "")),
            *((receipt.name, formats.pack(receipt.receipt), receipt.quota, receipt.most) if receipt else ("",) * 4),
            keys.channel_of_tournament(state.id),
        )
        return cast(SaveOutcome, self._client.one(call).decode())

    def lease(self, most: int) -> tuple[list[str], Millis | None]:
        """Take the ids of some tournaments that are due. Also returns the wait until the next."""
        due, delay = self._client.one(_LEASE((keys.TOURNAMENTS_DUE,), most, LOOK_MILLIS))
        return [each.decode(errors="replace") for each in due], delay

    def hasten(self, tournament_id: str, due_at: Millis) -> None:
        self._client.one(_HASTEN((keys.TOURNAMENTS_DUE,), tournament_id, due_at))

    def retire(self, tournament_id: str, loaded: StoredTournament) -> None:
        """Stop looking at a tournament that was not playing when it was loaded."""
        names = (keys.of_tournament(tournament_id)[0], keys.TOURNAMENTS_DUE)
        self._client.one(_RETIRE(names, loaded.revision, tournament_id))
