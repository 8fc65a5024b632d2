"""The feed: one stream of every game's notices.

A cursor is an entry's id with a digest of its contents. The digest tells the entry from another that got the same id
after Redis was restored.
"""

import logging
from collections.abc import Collection, Sequence
from hashlib import sha1
from typing import NamedTuple, cast, get_args

from gofish.domain.table.notices import ChangeSummary, NoticeType
from gofish.domain.table.state import DAY, Millis
from gofish.store import formats, keys
from gofish.store.outboxes import OutboxEntry
from gofish.store.redis.calls import Argument, Script, command
from gofish.store.redis.client import RedisClient, unless_unreadable
from gofish.store.streams import RawEntry, values_in

log = logging.getLogger(__name__)

KEEP: Millis = 7 * DAY
START = "0"  # the cursor of a feed that has never had a notice
CURSOR_PATTERN = "0|[0-9]{1,15}-[0-9]{1,15}-[0-9a-f]{8}"

_APPEND = Script("append_to_feed")
_READ = Script("read_feed")
_ENTRIES_A_CALL = 500  # Redis serves nobody else while a script runs, and some hosts limit its arguments.
_NOTICES_TO_SIFT = 1000  # how many are looked at by one read that wants only some types


class StoredNotice(NamedTuple):
    """An entry of the feed. Nothing in it has been checked, so that a damaged one can be passed over."""

    id: str
    type: str
    summary: bytes
    previous: str  # the cursor of the notice before this one

    @classmethod
    def from_entry(cls, entry: RawEntry) -> "StoredNotice":
        kind, summary, previous = values_in(entry, b"type", b"summary", b"previous")
        return cls(entry[0].decode(), kind.decode(errors="replace"), summary, previous.decode(errors="replace"))

    @property
    def cursor(self) -> str:
        return f"{self.id}-{sha1(self.summary, usedforsecurity=False).hexdigest()[:8]}"

    def unpacked(self) -> tuple[NoticeType, ChangeSummary] | None:
        """`None` if the notice cannot be read, which is logged."""
        with unless_unreadable():
            if self.type in get_args(NoticeType):
                return cast(NoticeType, self.type), formats.unpack(ChangeSummary, self.summary)
        log.warning("Entry %s of the feed is damaged, or from a newer release, and is passed over.", self.id)
        return None


class Notices(NamedTuple):
    notices: list[tuple[NoticeType, ChangeSummary]]
    next_cursor: str
    has_more: bool  # the feed goes on after `next_cursor`


class FeedRepository:
    def __init__(self, client: RedisClient, length: int) -> None:
        self._client = client
        self._length = length

    def append(self, entries: Sequence[OutboxEntry]) -> None:
        """Copy the entries that the feed does not have yet, queue them for the webhook, and trim the feed."""
        for start in range(0, len(entries), _ENTRIES_A_CALL):
            self._append(entries[start : start + _ENTRIES_A_CALL])

    def trim(self) -> None:
        self._append(())

    def read(self, cursor: str | None, limit: int, types: Collection[NoticeType] | None = None) -> Notices | None:
        """The notices after the cursor, or from the oldest if there is no cursor.

        Returns `None` if the reader has missed some: the notice that followed the cursor has been trimmed or lost.
        """
        # The cursor's own notice is read too, and one beyond the page, which shows whether there are more.
        start = cursor.rpartition("-")[0] if cursor and cursor != START else "-"
        count = _NOTICES_TO_SIFT if types else limit
        stored, end = self._read(start, count + 2)
        own = stored.pop(0).cursor if stored and stored[0].id == start else None
        # The feed is trimmed from its head, so a cursor whose own notice is still there has missed nothing either.
        # With two ways to vouch for a cursor, one damaged notice stops no reader.
        if cursor is not None and cursor not in (own, stored[0].previous if stored else end):
            return None
        wanted, next_cursor = [], cursor or end
        for notice in stored[:count]:
            next_cursor = notice.cursor
            if (not types or notice.type in types) and (unpacked := notice.unpacked()):
                wanted.append(unpacked)
            if len(wanted) == limit:
                break
        return Notices(wanted, next_cursor, has_more=bool(stored) and next_cursor != stored[-1].cursor)

    def end(self) -> str:
        """The newest notice's cursor. The mark, which might be damaged, is needed only once all have been trimmed."""
        newest = self._client.one(command("XREVRANGE", keys.FEED, "+", "-", "COUNT", 1))
        return StoredNotice.from_entry(newest[0]).cursor if newest else self._read("-", 0)[1]

    def _append(self, entries: Sequence[OutboxEntry]) -> None:
        names = (keys.FEED, keys.FEED_MARKS, keys.WEBHOOK_QUEUE)
        words = cast(list[Argument], [word for entry in entries for word in entry])
        self._client.one(_APPEND(names, self._length, KEEP, *words))

    def _read(self, start: str, limit: int) -> tuple[list[StoredNotice], str]:
        entries, end = self._client.one(_READ((keys.FEED, keys.FEED_MARKS), start, limit))
        return list(map(StoredNotice.from_entry, entries)), end.decode(errors="replace") if end else START
