"""How values are stored: a format number in one byte, then MessagePack. A newer number is never guessed at."""

import os
from typing import TypeVar
from zlib import crc32

from msgspec import DecodeError, Struct, msgpack

from gofish.domain.engine.events import Event
from gofish.domain.players import Profile
from gofish.domain.table.events import Entry, TableEvent
from gofish.domain.table.state import Millis, Table
from gofish.store.redis.client import unreadable

FORMAT = 1
REVISION_BYTES = 8

_T = TypeVar("_T")
_MARK = bytes([FORMAT])
_CHECKSUM_BYTES = 4


class Receipt(Struct, frozen=True, array_like=True):
    """Proof that a call with some `Idempotency-Key` took effect."""

    fingerprint: bytes  # of the request
    version: int  # of the game before it


_encode = msgpack.Encoder().encode
_PROFILE = msgpack.Decoder(Profile)
_RECEIPT = msgpack.Decoder(Receipt)
_TABLE = msgpack.Decoder(Table)
_ENTRY: "msgpack.Decoder[tuple[Millis, Event | TableEvent]]" = msgpack.Decoder(tuple[Millis, Event | TableEvent])


def pack(value: object) -> bytes:
    return _MARK + _encode(value)


def unpack_profile(stored: bytes | None) -> Profile:
    return _unpack(_PROFILE, stored or b"")


def unpack_receipt(stored: bytes) -> Receipt:
    return _unpack(_RECEIPT, stored)


def pack_state(table: Table) -> bytes:
    """A fresh revision, the table and a checksum: damage may well decode, and must not be played on."""
    packed = pack(table)
    return os.urandom(REVISION_BYTES) + packed + _checksum(packed)


def unpack_state(stored: bytes) -> Table:
    packed = stored[REVISION_BYTES:-_CHECKSUM_BYTES]
    table = _unpack(_TABLE, packed)
    if _checksum(packed) != stored[-_CHECKSUM_BYTES:]:
        raise unreadable("is damaged")
    return table


def pack_entries(table: Table, entries: list[Entry]) -> list[bytes]:
    """An entry's place in the log is its `seq`, and its time counts from the game's creation."""
    return [_MARK + _encode((entry.at - table.created_at, entry.event)) for entry in entries]


def unpack_entries(table: Table, packed: list[bytes], after: int) -> list[Entry]:
    entries = []
    for seq, stored in enumerate(packed, after + 1):
        age, event = _unpack(_ENTRY, stored)
        entries.append(Entry(seq, table.created_at + age, event))
    return entries


def _unpack(decoder: "msgpack.Decoder[_T]", stored: bytes) -> _T:
    if stored[:1] > _MARK:
        raise unreadable(f"is damaged, or has a newer format ({stored[0]}) than this release reads ({FORMAT})")
    try:
        if stored[:1] == _MARK:
            return decoder.decode(stored[1:])
    except (DecodeError, UnicodeDecodeError):
        pass  # Its message may quote a card.
    raise unreadable("is damaged")


def _checksum(packed: bytes) -> bytes:
    return crc32(packed).to_bytes(_CHECKSUM_BYTES)
