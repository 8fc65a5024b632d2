"""Leaving defaults out of what must outlast a release, so that a field which is added later changes none of it."""

from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import asdict, fields


def without_defaults(struct: Struct) -> dict[str, Any]:
    """The fields that have no default, or differ from it."""
    defaults = _defaults_of(type(struct))
    return {name: value for name, value in asdict(struct).items() if value != defaults[name]}


@cache
def _defaults_of(kind: type[Struct]) -> dict[str, Any]:
    return {
        each.name: each.default if each.default_factory is NODEFAULT else each.default_factory()
        for each in fields(kind)
    }
