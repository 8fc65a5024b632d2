"""From the bytes of a body or a query to plain data, whatever `Content-Type` claims."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from encodings.aliases import aliases
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from marshmallow import Schema
from werkzeug.http import parse_options_header
from werkzeug.sansio import multipart

from gofish.api.forms import Pairs, shape
from gofish.api.schemas.errors import FieldError, InvalidRequestError, malformed
from gofish.api.strict_json import EXAMPLE, read_json

_T = TypeVar("_T")


_UTF_8 = "utf-8"
_MAX_FIELDS = 1000  # several times what the largest valid request has
_MAX_CONTENT_TYPE = 256  # characters that are read; a boundary has at most 70
# Python caches every codec name that it is asked for, even a wrong one. So only known names are looked up, or callers
# could fill the memory.
_CHARSETS = {*aliases, *aliases.values()}
_is_form = re.compile(r"[\w%+.\[\]-]+=").match


def read_body(raw: bytes, schema: Schema, content_type: str = "") -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte order mark, or else form fields."""
    if raw.startswith(b"--"):
        return shape(_read_parts(raw, content_type), schema)

    def read(charset: str) -> Any:
        text = raw.decode(json.detect_encoding(raw) if charset == _UTF_8 else charset)
        if not (trimmed := text.strip()):
            return {}
        if trimmed[0] != "{" and _is_form(trimmed):
            return shape(_read_pairs(trimmed, charset), schema)
        return {} if (document := read_json(text)) is None else document

    return _as_unicode_or_declared(read, content_type)


def read_query(raw: bytes, schema: Schema) -> dict[str, Any]:
    if not raw:
        return {}
    try:
        pairs = _read_pairs(raw.decode(), _UTF_8)
    except UnicodeError:
        raise InvalidRequestError(FieldError("", "The query is not valid UTF-8. Check its %-escapes.")) from None
    return shape([pair for pair in pairs if pair[0] != "_"], schema)  # `_` is jQuery's cache-buster.


def _read_pairs(text: str, charset: str) -> Pairs:
    """A body has room for 8,000 fields, and reading that many would hold the worker for tens of milliseconds."""
    if text.count("&") >= _MAX_FIELDS:
        advice = f"A form or a query has at most {_MAX_FIELDS:,} fields. Inside a value, write & as %26."
        raise InvalidRequestError(FieldError("", advice))
    return parse_qsl(text, keep_blank_values=True, encoding=charset, errors="strict")


def _as_unicode_or_declared(read: Callable[[str], _T], content_type: str) -> _T:
    """Libraries declare ISO-8859-1 even over UTF-8, so the declared charset is used only if UTF-8 fails."""
    try:
        return read(_UTF_8)
    except UnicodeDecodeError as error:
        charset = _option_in(content_type, "charset").lower().replace("-", "_")
        if charset in _CHARSETS:
            with suppress(UnicodeError, LookupError):
                return read(charset)
        fault = f"Byte {error.start} of the body, or of a form value in it, is not valid {error.encoding.upper()}"
        raise malformed(f"{fault}. Send UTF-8, or name the right charset in Content-Type.") from None


def _option_in(content_type: str, name: str) -> str:
    return _options_in(content_type[:_MAX_CONTENT_TYPE]).get(name, "")


@lru_cache(maxsize=16)
def _options_in(content_type: str) -> dict[str, str]:
    """Cached, because each of a multipart body's hundreds of parts may ask for the charset of the same header."""
    return parse_options_header(content_type)[1]


def _read_parts(raw: bytes, content_type: str) -> Pairs:
    # Not `request.form`, which silently replaces bad bytes and drops a broken body.
    if not (boundary := _option_in(content_type, "boundary")):
        raise malformed(f"Content-Type has no boundary: let your library set it for multipart. {EXAMPLE}")
    decoder, parts = multipart.MultipartDecoder(boundary.encode()), []
    decoder.receive_data(raw)
    decoder.receive_data(None)
    try:
        while not isinstance(event := decoder.next_event(), multipart.Epilogue):
            if isinstance(event, multipart.Field | multipart.File):
                parts.append((event.name or "", event.headers.get("Content-Type", content_type), data := bytearray()))
            elif isinstance(event, multipart.Data):
                data += event.data
    except ValueError:
        raise malformed(f"The multipart body is broken, or has another boundary. {EXAMPLE}") from None
    return [(name, _as_unicode_or_declared(data.decode, label)) for name, label, data in parts]
