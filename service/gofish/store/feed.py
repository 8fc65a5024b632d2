"""The feed: one stream of every game's notices.

A cursor is an entry's id with a digest of its contents. The digest tells the entry from another that got the same id
after Redis was restored.
"""

from collections.abc import Collection, Sequence
from hashlib import sha1
from typing import NamedTuple, cast

from gofish.domain.table.notices import ChangeSummary, NoticeType
from gofish.domain.table.state import DAY, Millis
from gofish.store import formats, keys
from gofish.store.outboxes import OutboxEntry
from gofish.store.redis.calls import Argument, Script
from gofish.store.redis.client import RedisClient

KEEP: Millis = 7 * DAY
START = "0"  # the cursor of a feed that has never had a notice
CURSOR_PATTERN = "0|[0-9]{1,15}-[0-9]{1,15}-[0-9a-f]{8}"

_APPEND = Script("append_to_feed")
_READ = Script("read_feed")
_ENTRIES_A_CALL = 500  # Each takes five arguments, and ElastiCache Serverless allows a call 3,999.
_NOTICES_TO_SIFT = 1000  # how many are looked at by one read that wants only some types


class StoredNotice(NamedTuple):
    type: NoticeType
    summary: bytes
    previous: str  # the cursor of the notice before this one

    @classmethod
    def from_fields(cls, fields: list[bytes]) -> "StoredNotice":
        kind, summary, previous = fields[1::2]
        return cls(cast(NoticeType, kind.decode()), summary, previous.decode())

    def unpacked(self) -> tuple[NoticeType, ChangeSummary]:
        return self.type, formats.unpack(ChangeSummary, self.summary)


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
        start = "-" if cursor in (None, START) else "(" + str(cursor).rpartition("-")[0]
        entries, end = self._read(start, _NOTICES_TO_SIFT if types else limit)
        stored = [StoredNotice.from_fields(fields) for _, fields in entries]
        if cursor is not None and cursor != (stored[0].previous if stored else end):
            return None
        wanted, next_cursor = [], end
        for (entry_id, _), notice in zip(entries, stored, strict=True):
            next_cursor = f"{entry_id.decode()}-{sha1(notice.summary, usedforsecurity=False).hexdigest()[:8]}"
            if not types or notice.type in types:
                wanted.append(notice.unpacked())
            if len(wanted) == limit:
                break
        return Notices(wanted, next_cursor, has_more=next_cursor != end)

    def end(self) -> str:
        return self._read("-", 0)[1]

    def _append(self, entries: Sequence[OutboxEntry]) -> None:
        names = (keys.FEED, keys.FEED_MARKS, keys.WEBHOOK_QUEUE)
        words = cast(list[Argument], [word for entry in entries for word in entry])
        self._client.one(_APPEND(names, self._length, KEEP, *words))

    def _read(self, start: str, limit: int) -> tuple[list[tuple[bytes, list[bytes]]], str]:
        entries, end = self._client.one(_READ((keys.FEED, keys.FEED_MARKS), start, limit))
        return entries, end.decode() if end else START
