"""Times as callers get them: RFC 3339, in UTC."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta

from gofish.domain.table.state import Millis

Time = Annotated[datetime, Meta(tz=True)]


def time_at(millis: Millis) -> Time:
    return datetime.fromtimestamp(millis / 1000, UTC)


def optional_time(millis: Millis | None) -> Time | None:
    return None if millis is None else time_at(millis)
