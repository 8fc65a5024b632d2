"""The schema that all others extend: nothing is silently ignored, and null means left out."""

from difflib import get_close_matches
from typing import Any

from marshmallow import Schema, ValidationError, pre_load

from gofish.api.schemas.errors import MAX_ERRORS
from gofish.errors import one_of

Data = dict[str, Any]  # what a schema loads

_UNKNOWN = "Unknown."


class RequestSchema(Schema):
    error_messages = {"type": 'Must be a JSON object, as in {"name": "value"}.', "unknown": _UNKNOWN}  # noqa: RUF012

    @pre_load
    def _drop_nulls(self, data: Any, **_: Any) -> Any:
        if not isinstance(data, dict) or None not in data.values():
            return data
        return {name: value for name, value in data.items() if value is not None or name not in self._names()}

    def handle_error(self, error: ValidationError, data: Any, **_: Any) -> None:
        assert isinstance(error.messages, dict)
        unknown = [name for name in data if error.messages.get(name) == [_UNKNOWN]] if isinstance(data, dict) else []
        # Unknown names go first: a misspelt field is the reason that it is also missing.
        advice = {name: [self._advice_on(name)] for name in unknown[:MAX_ERRORS]}
        others = {name: inner for name, inner in error.messages.items() if inner != [_UNKNOWN]}
        raise ValidationError(advice | others)

    def _names(self) -> list[str]:
        return [field.data_key or name for name, field in self.load_fields.items()]

    def _advice_on(self, name: str) -> str:
        if not (names := self._names()):
            return "Unknown. Nothing is taken here, so leave it out."
        nearest = get_close_matches(name[:40].lower(), names, n=1, cutoff=0.5)
        guess = f" Did you mean {nearest[0]}?" if nearest else ""
        return f"Unknown.{guess} Here you can give {one_of(*names)}."
