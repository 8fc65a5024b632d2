"""The schema that all others extend: nothing is silently ignored, and null means left out."""

from difflib import get_close_matches
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError

from gofish.api.schemas.errors import MAX_FAULTS, InvalidRequestError, faults_in
from gofish.api.schemas.fields import Field
from gofish.errors import one_of

_UNKNOWN = "Unknown."


class RequestSchema(Schema):
    error_messages = {"type": 'Must be a JSON object, as in {"name": "value"}.', "unknown": _UNKNOWN}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._readers = {name: field.read for name, field in self.fields.items() if isinstance(field, Field)}
        self._required = {name for name, field in self.fields.items() if field.required}
        self._is_flat = len(self._readers) == len(self.fields) and not any(self._hooks.values())

    def read(self, data: Any) -> dict[str, Any]:
        # Good input to a flat schema needs only its fields. `load` costs as much as the move itself.
        if self._is_flat and type(data) is dict and self._required <= data.keys() <= self._readers.keys():
            meanings = {name: self._readers[name](value) for name, value in data.items()}
            if None not in meanings.values():
                return meanings
        return given(self.load_or_refuse(data))

    def load_or_refuse(self, data: Any) -> Any:
        try:
            return self.load(data)
        except ValidationError as error:
            raise InvalidRequestError(*islice(faults_in(error.messages), MAX_FAULTS)) from None

    def handle_error(self, error: ValidationError, data: Any, **_: Any) -> None:
        assert isinstance(error.messages, dict)
        unknown = [name for name in data if name not in self.fields] if isinstance(data, dict) else []
        # Unknown names go first: a misspelt field is the reason that it is also missing.
        advice = {name: [self._advice_on(name)] for name in unknown[:MAX_FAULTS]}
        others = {name: inner for name, inner in error.messages.items() if inner != [_UNKNOWN]}
        raise ValidationError(advice | others)

    def _advice_on(self, name: str) -> str:
        if not self.fields:
            return "Unknown. Nothing is taken here, so leave it out."
        nearest = get_close_matches(name[:40].lower(), self.fields, n=1, cutoff=0.5)
        guess = f" Did you mean {nearest[0]}?" if nearest else ""
        return f"Unknown.{guess} Here you can give {one_of(*self.fields)}."


def given(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if value is not None}
