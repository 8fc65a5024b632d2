"""From the bytes of a body or a query to plain data, whatever `Content-Type` claims."""

import json
import re
from typing import Any, NoReturn
from urllib.parse import parse_qsl

from gofish.api.schemas.errors import FieldError, InvalidRequestError, given_twice, pointer_to
from gofish.errors import ServiceError

MAX_DEPTH = 16

_EXAMPLE = 'Send JSON such as {"rank": "8"}, or form fields such as rank=8.'
_is_form = re.compile(r"[\w%+.\[\]-]+=").match
_has_lone_surrogate = re.compile("[\ud800-\udfff]").search
_TWICE = object()


def read_body(raw: bytes) -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte order mark, or else form fields."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        raise _malformed(f"Byte {error.start} is not valid {error.encoding.upper()}. Send UTF-8.") from None
    trimmed = text.strip()
    if not trimmed:
        return {}
    if trimmed[0] != "{" and _is_form(trimmed):
        try:
            return _read_fields(trimmed)
        except UnicodeDecodeError:
            raise _malformed("A %-escape in the form is not valid UTF-8. Send UTF-8.") from None
    document = _read_json(text)
    return {} if document is None else document


def read_query(raw: bytes) -> dict[str, str]:
    try:
        return _read_fields(raw.decode()) if raw else {}
    except UnicodeError:
        raise InvalidRequestError(FieldError("", "The query is not valid UTF-8. Check its %-escapes.")) from None


def _read_fields(text: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, value in parse_qsl(text, keep_blank_values=True, errors="strict"):
        if name in fields:
            raise given_twice(pointer_to("", name))
        fields[name] = value
    return fields


def _read_json(text: str) -> Any:
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        advice = "Your shell passed its quotes on: use double quotes." if text[0] == "'" else _EXAMPLE
        where = f"line {error.lineno}, column {error.colno}"
        raise _malformed(f"The body is not valid JSON at {where}: {error.msg}. {advice}") from None
    except RecursionError:
        raise _malformed(f"The body nests more than {MAX_DEPTH} deep. Flatten it.") from None
    except ValueError:
        raise _malformed("A number in the body has too many digits. Shorten it.") from None
    _check(document, ())
    return document


def _check(value: Any, path: tuple[str | int, ...]) -> None:
    """Refuse what the decoder lets through."""
    if isinstance(value, str):
        if not value.isascii() and _has_lone_surrogate(value):
            raise _malformed(f"The text at {_pointer(path)} has half of a surrogate pair. Send whole characters.")
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise _malformed(f"The body nests more than {MAX_DEPTH} deep at {_pointer(path)}. Flatten it.")
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check(name, path)
            _check(inner, (*path, name))
    elif value is _TWICE:
        raise given_twice(_pointer(path))


def _pointer(path: tuple[str | int, ...]) -> str:
    return "".join(pointer_to("", name) for name in path) or "/"


def _marking_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        members[name] = _TWICE if name in members else value
    return members


def _refuse_constant(word: str) -> NoReturn:
    raise _malformed(f"The body is not valid JSON at {word}: JSON has no such number.")


def _malformed(detail: str) -> ServiceError:
    return ServiceError("malformed_body", detail)


_DECODER = json.JSONDecoder(object_pairs_hook=_marking_repeats, parse_constant=_refuse_constant)
