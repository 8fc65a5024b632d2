"""From a file's bytes to a record of the right shape, however an editor or a shell has saved it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import ValidationError, convert, to_builtins
from msgspec.json import encode

from gofish.domain.presenters.record_format import RECORD_FORMAT, Record
from gofish.domain.replay.errors import RecordError, quoted

MAX_BYTES = 32 * 2**20

_SOURCE = "A record comes from GET /v1/games/{id}/record."
# An unknown key in one of these objects is refused, since it could change how the game was dealt, played or won.
_CLOSED = (".rules", ".practice", ".result")


Pause = Callable[[], None]  # called often during long work, so that a server can attend to other requests


def never_pause() -> None:
    """The `Pause` of a caller that has nothing else to do."""


def read_record(raw: bytes, pause: Pause = never_pause) -> tuple[Record, list[str]]:
    """The record, and the paths of the keys in it that this release does not know."""
    document = _parsed(raw, pause)
    _check_format(document)
    pause()
    try:
        record = convert(document, Record)
    except ValidationError as error:
        fault, _, path = str(error).partition(" - at `$")
        if missing := re.fullmatch(r"Object missing required field `(\w+)`", fault):
            raise RecordError(f"{path.rstrip('`')}.{missing[1]}", "is missing.") from None
        subject = "" if path else "The record "
        raise RecordError(path.rstrip("`"), f"{subject}is malformed: {fault[:200]}.") from None
    pause()
    return record, list(dict.fromkeys(_unknown_keys("", document, to_builtins(record), pause)))


def _parsed(raw: bytes, pause: Pause) -> Any:
    # The JSON parser cannot be interrupted, so it is these hooks that pause.
    def read_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        pause()
        return _without_repeats(pairs)

    def read_number(text: str) -> int | float:
        pause()
        return _number(text)

    if len(raw) > MAX_BYTES:
        raise _no_record(f"it is over {MAX_BYTES // 2**20} MiB")
    text = _decoded(raw)
    if not text.strip():
        raise _no_record("it is empty")
    try:
        decoder = json.JSONDecoder(object_pairs_hook=read_object, parse_int=read_number, parse_float=read_number)
        document = decoder.decode(text)
        pause()
        encode(document)  # JSON's escapes can spell half of a surrogate pair, which fails here and not in an answer.
    except json.JSONDecodeError as error:
        raise _no_record(f"it is not JSON at line {error.lineno}, column {error.colno}") from None
    except UnicodeEncodeError:
        raise _no_record("its text has half of a surrogate pair") from None
    except RecursionError:
        raise _no_record("it nests too deep") from None
    return document


def _decoded(raw: bytes) -> str:
    encoding = json.detect_encoding(raw)
    try:
        # A file in a Windows code page is read as UTF-8. Its bad bytes are only in names, which do not affect the game.
        return raw.decode(encoding, errors="replace" if encoding.startswith("utf-8") else "strict")
    except UnicodeDecodeError as error:
        raise _no_record(f"it is not JSON, since byte {error.start} is not valid {encoding.upper()}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise RecordError("", f"The key {json.dumps(key[:40])} is given twice, so two readers could see two games.")
        members[key] = value
    return members


def _number(text: str) -> int | float:
    """Read `1.0` as 1, since some tools write every number so. A huge one stays a float, which is cheap to handle."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _check_format(document: Any) -> None:
    match document:
        case {"format": int(number)} if number > RECORD_FORMAT:
            raise RecordError(
                ".format", f"is {quoted(number)}, but this release reads up to {RECORD_FORMAT}. Upgrade gofish."
            )
        case {"format": number}:
            if number not in range(1, RECORD_FORMAT + 1):
                raise RecordError(".format", f"must be a number from 1 to {RECORD_FORMAT}.")
        case {"code": str(), "detail": str(detail)}:
            raise _no_record(f"it is the service's refusal, {quoted(detail)}")
        case {"status": _, "you": _}:
            raise _no_record("it is one player's view of a game")
        case _:
            raise _no_record('it is not an object with a "format"')


def _unknown_keys(path: str, written: Any, understood: Any, pause: Pause) -> Iterator[str]:
    """Compare the file with what was read from it, and yield the path of each key that was passed over.

    The paths have `[]` for every index, so that a key that each event has is one path.
    """
    pause()
    if isinstance(written, list):
        for place, (item, known) in enumerate(zip(written, understood, strict=True)):
            yield from _unknown_keys(f"{path}[{place}]", item, known, pause)
    elif isinstance(written, dict):
        for key, known in understood.items():
            yield from _unknown_keys(f"{path}.{key}", written[key], known, pause)
        for key in written:
            if key not in understood:
                pause()
                name = key if re.fullmatch("[A-Za-z0-9_]{1,40}", key) else quoted(key)
                if path in _CLOSED:
                    raise RecordError(
                        f"{path}.{name}", "is unknown to this release, and could change the game. Try a newer gofish."
                    )
                yield f"{re.sub('[0-9]+', '', path)}.{name}"


def _no_record(reason: str) -> RecordError:
    return RecordError("", f"This is not a game's record: {reason}. {_SOURCE}")
