"""Fields that take every way of writing one meaning, and refuse whatever has none or two."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from marshmallow import ValidationError, fields

from gofish.domain.engine.cards import RANKS, SUITS, Card, Rank
from gofish.domain.ids import read_id
from gofish.domain.presenters.labels import BLANK_LETTERS
from gofish.domain.presenters.language import LANGUAGES, Language, fold, rank_named
from gofish.domain.table.commands import Target
from gofish.errors import one_of

_T = TypeVar("_T")

MAX_NAME = 32
_is_whole_number = re.compile(r" *[+-]?[0-9]{1,18} *").fullmatch
_is_number = re.compile(r" *[+-]?(?:[0-9]{0,18}\.)?[0-9]{1,30}(?:[eE][+-]?[0-9]{1,3})? *").fullmatch
_DIRECTION_OVERRIDES = frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))))


class Field(fields.Field[_T], Generic[_T]):
    """A field that knows its own JSON Schema, and says what it takes whenever it refuses."""

    def __init__(self, about: str, expected: str, json_schema: dict[str, Any], **options: Any) -> None:
        missing = f"Missing. It must be {expected}."
        super().__init__(error_messages={"required": missing, "null": missing}, **options)
        self.expected = expected
        self.json_schema = json_schema | ({"description": about} if about else {})

    def read(self, value: Any) -> _T | None:
        raise NotImplementedError

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> _T:
        meaning = self.read(value)
        if meaning is None:
            raise ValidationError(f"Must be {self.expected}.")
        return meaning


class WholeNumber(Field[int]):
    def __init__(self, about: str, least: int, most: int | None = None, **options: Any) -> None:
        expected = f"a whole number from {least} " + ("up" if most is None else f"to {most}")
        bounds = {"minimum": least} | ({} if most is None else {"maximum": most})
        super().__init__(about, expected, {"type": "integer", **bounds}, **options)
        self._range = range(least, (2**53 if most is None else most) + 1)

    def read(self, value: Any) -> int | None:
        number = _whole_number(value)
        return number if number is not None and number in self._range else None


class Seconds(Field[float]):
    def __init__(self, about: str, most: int, **options: Any) -> None:
        super().__init__(
            about, f"a number of seconds from 0 to {most}", {"type": "number", "minimum": 0, "maximum": most}, **options
        )
        self._most = most

    def read(self, value: Any) -> float | None:
        seconds = _number(value)
        return seconds if seconds is not None and 0 <= seconds <= self._most else None


class Flag(Field[bool]):
    def __init__(self, about: str, **options: Any) -> None:
        super().__init__(about, "true or false", {"type": "boolean"}, **options)

    def read(self, value: Any) -> bool | None:
        if isinstance(value, str):
            return {"true": True, "false": False}.get(fold(value))
        return value if isinstance(value, bool) else None


class Choice(Field[str]):
    def __init__(self, about: str, choices: Iterable[str], **options: Any) -> None:
        self._choices = list(choices)
        super().__init__(about, one_of(*self._choices), {"type": "string", "enum": self._choices}, **options)

    def read(self, value: Any) -> str | None:
        return word if isinstance(value, str) and (word := fold(value)) in self._choices else None


class Text(Field[str]):
    def __init__(self, about: str, expected: str, pattern: str, **options: Any) -> None:
        super().__init__(about, expected, {"type": "string"}, **options)
        self._fits = re.compile(pattern, re.DOTALL).fullmatch

    def read(self, value: Any) -> str | None:
        return value if isinstance(value, str) and self._fits(value) else None


class Name(Field[str]):
    def __init__(
        self, about: str = "What others see: any script, or emoji.", most: int = MAX_NAME, **options: Any
    ) -> None:
        expected = f"text of 1 to {most} characters, with no control or direction-override characters"
        schema = {"type": "string", "minLength": 1, "maxLength": most}
        super().__init__(about, expected, schema, **options)
        self._most = most

    def read(self, value: Any) -> str | None:
        # Normalizing a long run of combining marks takes quadratic time, so length is looked at first.
        if not isinstance(value, str) or len(value.strip()) > 4 * self._most:
            return None
        name = unicodedata.normalize("NFC", value.strip())
        kinds = {unicodedata.category(character) for character in name if character not in BLANK_LETTERS}
        is_visible = kinds - {"Cf", "Zs", "Mn", "Me"}
        is_safe = not kinds & {"Cc", "Zl", "Zp"} and _DIRECTION_OVERRIDES.isdisjoint(name)
        return name if len(name) <= self._most and is_visible and is_safe else None


class RankField(Field[Rank]):
    def __init__(self, **options: Any) -> None:
        about = f"{one_of(*RANKS)}; or a word such as `queens` or `sekizli`, in any case."
        super().__init__(about, f"a rank: {one_of(*RANKS)}, or its name", {"type": "string"}, **options)

    def read(self, value: Any) -> Rank | None:
        if isinstance(value, str) and (rank := rank_named(value)):
            return rank
        return rank_named(str(_whole_number(value)))


class CardField(Field[Card]):
    def __init__(self) -> None:
        super().__init__("", "a card: a rank, then C, D, H or S, as in 8H or 10S", {"type": "string"})

    def read(self, value: Any) -> Card | None:
        text = value.strip().upper() if isinstance(value, str) else ""
        rank, suit = "10" if text[:-1] == "T" else text[:-1], text[-1:]
        return rank + suit if rank in RANKS and suit in SUITS else None


class TargetField(Field[Target]):
    def __init__(self, about: str, **options: Any) -> None:
        schema = {"anyOf": [{"type": "integer"}, {"type": "string"}]}
        super().__init__(about, "a seat number or a player's id", schema, **options)

    def read(self, value: Any) -> Target | None:
        if isinstance(value, str) and (player_id := read_id(value)):
            return player_id
        if (seat := _whole_number(value)) is not None:
            return seat
        # Other text, such as a name, is left for the table to refuse: it can list the seats.
        return value if isinstance(value, str) and value.strip() else None


class PlayerId(Field[str]):
    def __init__(self, about: str = "", **options: Any) -> None:
        super().__init__(about, "a player's id, which has 12 letters and digits", {"type": "string"}, **options)

    def read(self, value: Any) -> str | None:
        return read_id(value) if isinstance(value, str) else None


class LanguageField(Field[Language]):
    def __init__(self) -> None:
        about = f"The language of `text` and `why`: {one_of(*LANGUAGES)}. Overrides `Accept-Language`."
        super().__init__(about, one_of(*LANGUAGES), {"type": "string"})

    def read(self, value: str) -> Language | None:
        return language_tagged(value)


class BoundedList(fields.List[Any]):
    """A list whose length is checked before its items, so that a long one is refused quickly."""

    def __init__(self, about: str, item: Field[Any], most: int, example: str, least: int = 0, **options: Any) -> None:
        expected = f"a list of {f'{least} to' if least else 'up to'} {most}, such as {example}"
        messages: dict[str, Any] = {"required": f"Missing. It must be {expected}.", "invalid": f"Must be {expected}."}
        super().__init__(item, error_messages=messages, **options)
        self.json_schema = {"type": "array", "items": item.json_schema, "maxItems": most, "description": about}
        self.json_schema |= {"minItems": least} if least else {}
        self._lengths = range(least, most + 1)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(value, list) or len(value) not in self._lengths:
            raise self.make_error("invalid")
        return tuple(super()._deserialize(value, *args, **kwargs))


def language_tagged(tag: str) -> Language | None:
    """The language of a tag such as `tr` or `en-GB`."""
    return LANGUAGES.get(fold(tag).replace("_", "-").partition("-")[0])


def _number(value: Any) -> float | None:
    """A JSON number, or the text of one."""
    if isinstance(value, str):
        return int(value) if _is_whole_number(value) else float(value) if _is_number(value) else None
    return value if type(value) in (int, float) else None


def _whole_number(value: Any) -> int | None:
    number = _number(value)
    return int(number) if number is not None and abs(number) < 2**63 and number == int(number) else None
