"""The JSON Schemas of answers, from their msgspec structs."""

import inspect
from collections.abc import Iterable
from typing import Any, get_args

from msgspec import json

from gofish.domain.engine.events import SeenEvent
from gofish.domain.presenters.events import type_of
from gofish.domain.table.events import TableEvent

Schema = dict[str, Any]


def reference_to(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def answer_schemas(structs: Iterable[type]) -> dict[str, Schema]:
    _, schemas = json.schema_components(list(structs), ref_template="#/components/schemas/{name}")
    for schema in schemas.values():
        # A field with a default is still always sent; only those that may be unset are optional.
        fields = schema["properties"]
        schema["required"] = [name for name in fields if name in schema["required"] or "default" in fields[name]]
        schema["properties"] = {name: _opened(field) for name, field in fields.items()}
    schemas["Result"]["required"] = list(schemas["Result"]["properties"])
    schemas["Event"]["description"] += f"\n\n{_table_of_events()}"
    for name in ("Event", "RecordEvent"):
        schemas[name]["properties"]["type"] = _opened({"enum": [type_of(each) for each in _event_types()]})
    # Generated clients know this one by its published name.
    schemas["Fault"] = schemas.pop("FieldError") | {"title": "Fault"}
    schemas["Problem"]["properties"]["errors"]["items"] = reference_to("Fault")
    return dict(sorted(schemas.items()))


def _opened(schema: Any) -> Any:
    """Turn each closed list of values into a string with known values, so that a generated client survives more."""
    if isinstance(schema, list):
        return [_opened(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    opened = {key: _opened(value) for key, value in schema.items() if key not in ("enum", "default")}
    if "enum" in schema:
        known = ", ".join(f"`{value}`" for value in schema["enum"])
        opened |= {"type": "string", "description": f"{known}, or a value added later.", "x-known": schema["enum"]}
    return opened


def _event_types() -> list[Any]:
    return [*get_args(SeenEvent), *get_args(TableEvent)]


def _table_of_events() -> str:
    rows = [
        f"| `{type_of(each)}` | {', '.join(each.__struct_fields__)} | {inspect.getdoc(each)} |"
        for each in _event_types()
    ]
    return "\n".join(["| type | keys | meaning |", "|---|---|---|", *rows])
