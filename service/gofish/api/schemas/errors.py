"""A request that cannot be read, or has bad fields."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError
from msgspec import Struct

from gofish.errors import ServiceError

MAX_ERRORS = 10


class FieldError(Struct):
    """One bad field of the body, query parameter or header, as a JSON Pointer such as `/rules/end`."""

    pointer: str
    detail: str


class InvalidRequestError(ServiceError):
    def __init__(self, *errors: FieldError) -> None:
        self.errors = list(errors[:MAX_ERRORS])
        sentences = (f"{each.pointer[1:]}: {each.detail}" if each.pointer else each.detail for each in self.errors)
        super().__init__("invalid_request", " ".join(sentences))


def load(schema: Schema, data: Any) -> Any:
    """`schema.load`, with its errors in the API's form."""
    try:
        return schema.load(data)
    except ValidationError as error:
        raise InvalidRequestError(*islice(_errors_in(error.messages), MAX_ERRORS)) from None


def pointer_to(parent: str, name: str | int) -> str:
    return f"{parent}/{str(name)[:100].replace('~', '~0').replace('/', '~1')}"


def given_twice(pointer: str) -> InvalidRequestError:
    return InvalidRequestError(FieldError(pointer, "Given more than once. Keep one."))


def malformed(detail: str) -> ServiceError:
    return ServiceError("malformed_body", detail)


def _errors_in(messages: Any, pointer: str = "") -> Iterator[FieldError]:
    """Flatten marshmallow's tree of messages."""
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _errors_in(inner, pointer if name == "_schema" else pointer_to(pointer, name))
    else:
        yield FieldError(pointer, messages[0])
