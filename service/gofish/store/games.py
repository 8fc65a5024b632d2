"""Games: their state, log and receipts."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gofish.domain.table.events import Entry
from gofish.domain.table.finish import Finish
from gofish.domain.table.notices import NoticeType, summary_of
from gofish.domain.table.state import Millis, Table
from gofish.errors import ServiceError
from gofish.store import formats, keys, migrations
from gofish.store.formats import REVISION_BYTES, Receipt
from gofish.store.keys import SortKey
from gofish.store.lists import lobby_of
from gofish.store.redis.calls import Script, checked, command
from gofish.store.redis.client import RedisClient, unless_unreadable, unreadable

_LOAD = Script("load")
# A commit is never sent twice. The second copy would report a lost race, and the caller would play the move again.
_COMMIT = Script("commit", repeatable=False)
_KEEP_RECEIPT = Script("keep_receipt")
_PARTITION_AGE = Script("partition_age")
_SET_ASIDE = Script("set_aside")
_FEW_EVENTS = 32
_EVENTS_A_PAGE = 500
_REVISIONS_TO_REMEMBER = 20_000


class StoredGame(Struct, frozen=True):
    """A game, or its absence, at one instant by Redis's clock."""

    micros: int
    table: Table | None = None
    receipt: Receipt | None = None
    after: int = 0  # the caller asked for the events after this `seq`
    tail: list[bytes] = []  # those events, still packed, if they are few; `GameRepository.entries` unpacks them
    state: bytes = b""  # the table as stored; its revision tells whether anybody has written since
    log: Sequence[Entry] = ()  # every event; loaded only for a change that needs the log, such as an erasure

    @property
    def now(self) -> Millis:
        return self.micros // 1000

    def existing(self) -> Table:
        if not self.table:
            raise ServiceError("game_not_found", "There is no such game. Check its id; old games expire.")
        return self.table


class Change(Struct, frozen=True):
    """All that one commit stores."""

    table: Table
    entries: Sequence[Entry] = ()
    rewrites: Sequence[Entry] = ()  # new versions of earlier entries, such as with a name erased
    receipt: tuple[bytes, Receipt] | None = None  # the receipt's name, and the receipt
    is_visible: bool = False  # those who follow the game would see a difference
    to_wake: Sequence[str] = ()  # the players whose turn it has become, or who have been invited
    notices: Sequence[NoticeType] = ()
    finish: Finish | None = None  # queued, for a job to record its results


class GameRepository:
    def __init__(
        self, client: RedisClient, game_life: Millis, index_all: bool, webhook_types: Sequence[NoticeType]
    ) -> None:
        self._client = client
        self._game_life = game_life
        self._index_all = index_all  # whether to keep the admin's lists of every game
        self._webhook_types = webhook_types
        self._confirmed: set[bytes] = set()  # revisions that replicas hold, so that a load of one waits for nothing
        self.origin = os.urandom(8)  # published with each change, so that this worker can skip its own signals

    def load(self, game_id: str, after: int | None = None, receipt_name: bytes = b"") -> StoredGame:
        """Load the game, and the receipt of that name. Pass the answer to `entries` for the events past `after`."""
        arguments = (-1 if after is None else after, receipt_name, _FEW_EVENTS)
        call = _LOAD(keys.of_game(game_id), *arguments, is_confirmed=partial(self._is_confirmed, after or 0))
        micros, state, log_length, receipt, tail = self._client.one(call)
        if state is None:
            return StoredGame(micros)
        self._note_confirmed(state)
        table = formats.unpack_state(state)
        if table.version != log_length or table.id != game_id:
            raise unreadable("is damaged")
        # If `after` is past the game's version, a restore or a failover has undone events. Send the whole log then.
        after = table.version if after is None else after if after <= table.version else 0
        return StoredGame(micros, table, formats.unpack(Receipt, receipt) if receipt else None, after, tail, state)

    def entries(self, stored: StoredGame) -> list[Entry]:
        """The events that `load` was asked for. This may read a long log, so check the caller's right to it first."""
        if not (table := stored.table) or stored.after == table.version:
            return []
        if stored.tail:
            return formats.unpack_entries(table, stored.tail, stored.after)
        entries: list[Entry] = []
        for start in range(stored.after, table.version, _EVENTS_A_PAGE):
            end = min(start + _EVENTS_A_PAGE, table.version)
            # Replicas hold these events, since they hold the state that was loaded.
            page = self._client.one(command("LRANGE", keys.of_game(table.id)[1], start, end - 1, durable=False))
            if len(page) != end - start:
                raise ServiceError("unavailable", "The game's log changed while it was read. Try again.", retry_after=1)
            entries += formats.unpack_entries(table, page, start)
        return entries

    def whole_log(self, stored: StoredGame) -> list[Entry]:
        log = self.entries(replace(stored, after=0, tail=[]))
        return migrations.with_player_ids(stored.table, log) if stored.table else log

    def by_id(self, game_ids: Iterable[str]) -> dict[str, Table | None]:
        """Each game's table, or `None` if it is missing. A damaged table is left out, so that the others load."""
        distinct = list(dict.fromkeys(game_ids))
        calls = [command("GET", keys.of_game(game_id)[0]) for game_id in distinct]
        tables: dict[str, Table | None] = {}
        for game_id, reply in zip(distinct, self._client.run(calls) if calls else (), strict=True):
            with unless_unreadable():
                tables[game_id] = None if checked(reply) is None else formats.unpack_state(reply)
        return tables

    def tables(self, sort_keys: Sequence[SortKey]) -> dict[SortKey, Table | None]:
        """The table of each entry of a list, or `None` if it is gone for good, so that the entry may be dropped.

        A table that may yet be restored is left out: one that is damaged, or missing from a partition that may have
        been emptied.
        """
        found = self.by_id(map(keys.game_id_in, sort_keys))
        expired = self._surely_expired([game_id for game_id, table in found.items() if not table])
        tables: dict[SortKey, Table | None] = {}
        for key in sort_keys:
            if table := found.get(keys.game_id_in(key)):
                tables[key] = table if keys.sort_key_of(table) == key else None
            elif keys.game_id_in(key) in expired:
                tables[key] = None
        return tables

    def set_aside(self, game_id: str) -> None:
        """Move a game that cannot be read to other keys, where it stays for inspection until it expires."""
        names = keys.of_game(game_id)
        self._client.one(_SET_ASIDE((*names, *(f"{name}:damaged" for name in names)), self._game_life))

    def save(self, loaded: StoredGame, change: Change) -> bool:
        """Store the change. Returns False, and stores nothing, if somebody else has written since `loaded`."""
        state = formats.pack_state(change.table)
        if is_stored := self._commit(loaded, change, state):
            self._note_confirmed(state)
        return is_stored

    def save_receipt(self, loaded: StoredGame, name: bytes, receipt: Receipt, quota: str, most: int) -> bool:
        """Store a receipt without a change, unless the quota has `most` already. False if somebody else wrote first."""
        table = loaded.existing()
        state, _, receipts = keys.of_game(table.id)
        arguments = (loaded.state[:REVISION_BYTES], name, formats.pack(receipt), f"idle:{quota}", most)
        return bool(self._client.one(_KEEP_RECEIPT((state, receipts), *arguments, table.expires_at)))

    def _is_confirmed(self, after: int, loaded: list[Any]) -> bool:
        """Whether a reply of load.lua can be used without waiting for replicas.

        A receipt can be stored without a new revision, so it is always waited for. So is a game that is missing, or
        older than the caller has seen: it may come from a primary that has been replaced, and then the wait fails.
        """
        _, state, version, receipt, _ = loaded
        return bool(state) and not receipt and after <= version and state[:REVISION_BYTES] in self._confirmed

    def _note_confirmed(self, state: bytes) -> None:
        if len(self._confirmed) >= _REVISIONS_TO_REMEMBER:
            self._confirmed.clear()
        self._confirmed.add(state[:REVISION_BYTES])

    def _surely_expired(self, missing_ids: Sequence[str]) -> set[str]:
        """A game is also missing while its shard is empty, as after a restart and before a restore.

        So a partition is believed only once it has kept its data for a game's whole life. By then any game that it lost
        would have expired in the backup too.
        """
        marks = list({keys.partition_of(game_id).since for game_id in missing_ids})
        ages = self._client.run([_PARTITION_AGE((mark,)) for mark in marks]) if marks else []
        old = {mark for mark, age in zip(marks, ages, strict=True) if isinstance(age, int) and age >= self._game_life}
        return {game_id for game_id in missing_ids if keys.partition_of(game_id).since in old}

    def _commit(self, loaded: StoredGame, change: Change, state: bytes) -> bool:
        table, receipt = change.table, change.receipt
        partition, lobby = keys.partition_of(table.id), lobby_of(table)
        more_keys: tuple[str, ...] = ()
        if self._index_all:
            more_keys = (partition.outbox, partition.finishes, partition.waiting, partition.playing, partition.finished)
        elif change.notices or change.finish:
            more_keys = (partition.outbox, partition.finishes)
        # A listed game without a clock gets a deadline at its expiry, so that the clock job takes it off the lists.
        is_listed = lobby or (self._index_all and not table.cancelled)
        deadline = table.deadline or (table.expires_at if is_listed else None)
        channels = [keys.channel_of(table.id), *map(keys.channel_of_player, change.to_wake)]
        call = _COMMIT(
            (*keys.of_game(table.id), partition.deadlines, partition.open, partition.live, *more_keys),
            loaded.state[:REVISION_BYTES],
            state,
            table.expires_at,
            keys.sort_key_of(table),
            deadline or "",
            lobby or "",
            table.status,
            *((receipt[0], formats.pack(receipt[1])) if receipt else ("", "")),
            b" ".join(channels) if change.is_visible else "",
            self.origin,
            f"{partition.number} {max(deadline - loaded.now, 0)}" if deadline else "",
            *(self._outbox_entry(change) if change.notices else ("", "", "")),
            formats.pack(change.finish) if change.finish else "",
            len(change.rewrites),
            *[
                word
                for entry in change.rewrites
                for word in (b"%d" % (entry.seq - 1), *formats.pack_entries(table, [entry]))
            ],
            *formats.pack_entries(table, change.entries),
        )
        try:
            return bool(self._client.one(call))
        except ServiceError:
            # A worker skips signals with its own origin, since it has already broadcast those changes. This commit may
            # have run without our knowing, so take a new origin, and its signal will not be skipped.
            self.origin = os.urandom(8)
            raise

    def _outbox_entry(self, change: Change) -> tuple[str, str, bytes]:
        to_send = [each for each in change.notices if each in self._webhook_types]
        summary = summary_of(change.table, after=change.table.version - len(change.entries))
        return " ".join(change.notices), " ".join(to_send), formats.pack(summary)
