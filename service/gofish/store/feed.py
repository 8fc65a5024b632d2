"""The feed: one stream of every game's notices. A cursor is an entry's id, with a digest of what it said."""

from collections.abc import Sequence
from hashlib import sha1
from typing import NamedTuple, cast

from gofish.domain.table.notices import ChangeSummary, NoticeType
from gofish.domain.table.state import DAY, Millis
from gofish.store import formats, keys
from gofish.store.outboxes import READ_STREAM, OutboxEntry
from gofish.store.redis.calls import Argument, Script
from gofish.store.redis.client import RedisClient

KEEP: Millis = 7 * DAY
START = "0"  # the cursor of a feed that has never had a notice
CURSOR_PATTERN = "0|[0-9]{1,15}-[0-9]{1,15}-[0-9a-f]{8}"

_APPEND = Script("append_to_feed", durable=True)


class StoredNotice(NamedTuple):
    type: NoticeType
    summary: bytes
    previous: str  # the cursor before it

    @classmethod
    def from_fields(cls, fields: list[bytes]) -> "StoredNotice":
        kind, summary, previous = fields[1::2]
        return cls(cast(NoticeType, kind.decode()), summary, previous.decode())

    def unpacked(self) -> tuple[NoticeType, ChangeSummary]:
        return self.type, formats.unpack_summary(self.summary)


class Notices(NamedTuple):
    notices: list[tuple[NoticeType, ChangeSummary]]
    next_cursor: str


class FeedRepository:
    def __init__(self, client: RedisClient, length: int) -> None:
        self._client = client
        self._length = length

    def append(self, entries: Sequence[OutboxEntry]) -> None:
        """Copy those that it does not have yet, queue them for the webhook, and drop what is too old."""
        names = (keys.FEED, keys.FEED_MARKS, keys.WEBHOOK_QUEUE)
        words = cast(list[Argument], [word for entry in entries for word in entry])
        self._client.one(_APPEND(names, self._length, KEEP, *words))

    def read(self, cursor: str | None, limit: int) -> Notices | None:
        """From the oldest, without a cursor. `None` if what came right after the cursor is not here."""
        start = "-" if cursor in (None, START) else "(" + str(cursor).rpartition("-")[0]
        entries, end = self._read(start, limit)
        notices = [StoredNotice.from_fields(fields) for _, fields in entries]
        if cursor is not None and cursor != (notices[0].previous if notices else end):
            return None
        if notices:
            end = f"{entries[-1][0].decode()}-{sha1(notices[-1].summary, usedforsecurity=False).hexdigest()[:8]}"
        return Notices([each.unpacked() for each in notices], end)

    def end(self) -> str:
        return self._read("-", 0)[1]

    def _read(self, start: str, limit: int) -> tuple[list[tuple[bytes, list[bytes]]], str]:
        confirm = int(bool(self._client.wait_replicas))
        entries, end = self._client.one(READ_STREAM((keys.FEED, keys.FEED_MARKS), start, limit, confirm))
        return entries, end.decode() if end else START
