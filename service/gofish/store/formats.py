"""How values are stored: a format number in one byte, then MessagePack.

This release writes `FORMAT` alone. An older value is migrated as it is read, and a newer one is refused and left alone.
"""

import os
from collections.abc import Sequence
from typing import TypeVar
from zlib import crc32

from msgspec import Struct, convert, msgpack

from gofish.domain.engine.events import Event
from gofish.domain.table.events import Entry, TableEvent
from gofish.domain.table.state import Millis, Table
from gofish.store.migrations import migrations_after
from gofish.store.redis.client import unreadable

FORMAT = 4
REVISION_BYTES = 8

_T = TypeVar("_T")
_MARK = bytes([FORMAT])
_CHECKSUM_BYTES = 4
_encode = msgpack.Encoder().encode


class Receipt(Struct, frozen=True, array_like=True):
    """Proof that a call with some `Idempotency-Key` took effect."""

    fingerprint: bytes | None  # a hash of the request; `None` matches any request with the key
    version: int  # of the game before the call


class LogEntry(Struct, frozen=True, array_like=True, omit_defaults=True):
    """An `Entry` as it is stored. Its place in the log is its `seq`."""

    age: Millis  # since the game's creation
    event: Event | TableEvent
    player_id: str | None = None


def pack(value: object) -> bytes:
    return _MARK + _encode(value)


def unpack(kind: type[_T], stored: bytes) -> _T:
    """Raises `unreadable` unless the bytes are a value of this type, in this format or an older one."""
    number, packed = stored[0] if stored else 0, stored[1:]
    if number > FORMAT:
        raise unreadable(f"is damaged, or has a newer format ({number}) than this release reads ({FORMAT})")
    try:
        if number == FORMAT:
            return msgpack.decode(packed, type=kind)
        if number:
            value = msgpack.decode(packed)
            for migrate in migrations_after(number, kind.__name__):
                value = migrate(value)
            return convert(value, kind)
    except (AttributeError, LookupError, TypeError, ValueError):
        pass  # The error is not passed on, since its message may quote a hidden card.
    raise unreadable("is damaged")


def pack_state(state: object) -> bytes:
    """A fresh random revision, the state, and a checksum. Damaged bytes may well decode, and must not be played on."""
    packed = pack(state)
    return os.urandom(REVISION_BYTES) + packed + _checksum(packed)


def unpack_state(stored: bytes) -> Table:
    return unpack_checked(Table, stored)


def unpack_checked(kind: type[_T], stored: bytes) -> _T:
    """Read what `pack_state` wrote."""
    packed = stored[REVISION_BYTES:-_CHECKSUM_BYTES]
    state = unpack(kind, packed)
    if _checksum(packed) != stored[-_CHECKSUM_BYTES:]:
        raise unreadable("is damaged")
    return state


def pack_entries(table: Table, entries: Sequence[Entry]) -> list[bytes]:
    return [pack(LogEntry(entry.at - table.created_at, entry.event, entry.player_id)) for entry in entries]


def unpack_entries(table: Table, packed: list[bytes], after: int) -> list[Entry]:
    logged = enumerate((unpack(LogEntry, each) for each in packed), after + 1)
    return [Entry(seq, table.created_at + each.age, each.event, each.player_id) for seq, each in logged]


def _checksum(packed: bytes) -> bytes:
    return crc32(packed).to_bytes(_CHECKSUM_BYTES)
