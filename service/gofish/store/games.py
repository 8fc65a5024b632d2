"""Games: their state, log and receipts."""

from collections.abc import Sequence

from msgspec import Struct

from gofish.domain.table.events import Entry
from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.store import formats, keys
from gofish.store.formats import REVISION_BYTES, Receipt
from gofish.store.keys import SortKey
from gofish.store.lists import lobby_of
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient, unreadable

_LOAD = Script("load")
# Sent twice, a commit would lose the race to itself, and the reload would play the move again.
_COMMIT = Script("commit", durable=True, repeatable=False)


class StoredGame(Struct, frozen=True):
    """A game, or its absence, at one instant by Redis's clock."""

    micros: int
    table: Table | None = None
    entries: list[Entry] = []
    receipt: Receipt | None = None
    state: bytes = b""  # as stored, for the repository to tell whether anybody has written since

    @property
    def now(self) -> Millis:
        return self.micros // 1000

    def existing(self) -> Table:
        if not self.table:
            raise ServiceError("game_not_found", "There is no such game. Check its id; old games expire.")
        return self.table


class GameRepository:
    def __init__(self, client: RedisClient) -> None:
        self._client = client

    def load(self, game_id: str, after: int | None = None, receipt_name: bytes = b"") -> StoredGame:
        """The game, with its events `after` some number and the receipt of that name."""
        call = _LOAD(keys.of_game(game_id), -1 if after is None else after, receipt_name)
        micros, state, log_length, receipt, tail = self._client.one(call)
        if state is None:
            return StoredGame(micros)
        table = formats.unpack_state(state)
        if table.version != log_length or table.id != game_id:
            raise unreadable("is damaged")
        entries = formats.unpack_entries(table, tail)
        return StoredGame(micros, table, entries, formats.unpack_receipt(receipt) if receipt else None, state)

    def tables(self, sort_keys: Sequence[SortKey]) -> dict[SortKey, Table | None]:
        """Each key's table, or `None` if it is gone. One that cannot be read is left out, to harm no other."""
        calls = [command("GET", keys.of_game(keys.game_id_in(key))[0]) for key in sort_keys]
        tables: dict[SortKey, Table | None] = {}
        for key, reply in zip(sort_keys, self._client.run(calls) if calls else (), strict=True):
            try:
                table = None if checked(reply) is None else formats.unpack_state(reply)
            except ServiceError as error:
                if error.code != "unreadable":
                    raise
            else:
                tables[key] = table if table and keys.sort_key_of(table) == key else None
        return tables

    def save(
        self, loaded: StoredGame, table: Table, entries: list[Entry], receipt: tuple[bytes, Receipt] | None = None
    ) -> bool:
        """Store the table, its new events and a named receipt at once. False if somebody else wrote first."""
        return self._commit(loaded, table, formats.pack_state(table), entries, receipt)

    def confirm(self, loaded: StoredGame) -> bool:
        """Make sure that the replicas hold what was loaded. False if somebody else wrote first."""
        # WAIT speaks only of its own connection's writes, so the same state is written again.
        return not self._client.wait_replicas or self._commit(loaded, loaded.existing(), loaded.state, [], None)

    def _commit(
        self,
        loaded: StoredGame,
        table: Table,
        state: bytes,
        entries: list[Entry],
        receipt: tuple[bytes, Receipt] | None,
    ) -> bool:
        partition, lobby = keys.partition_of(table.id), lobby_of(table)
        call = _COMMIT(
            (*keys.of_game(table.id), partition.deadlines, partition.open, partition.live),
            loaded.state[:REVISION_BYTES],
            state,
            table.expires_at,
            keys.sort_key_of(table),
            # A listed game without a clock still comes due once, to be taken off the list when it expires.
            table.deadline or (table.expires_at if lobby else ""),
            lobby or "",
            *((receipt[0], formats.pack(receipt[1])) if receipt else ("", "")),
            keys.channel_of(table.id),
            *formats.pack_entries(table, entries),
        )
        return bool(self._client.one(call))
