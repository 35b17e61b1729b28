"""Generated schemas. Two that differ only in their `tag` are fully compatible."""

import itertools
import json
from collections.abc import Callable
from typing import Any

_AVRO_TYPES: list[Any] = ["string", "long", "double", "boolean", {"type": "array", "items": "int"}]
_JSON_TYPES = ["string", "integer", "number", "boolean"]
_PROTOBUF_TYPES = ["string", "int64", "double", "bool", "repeated int32"]
_GROUP_FIELDS = range(20)
_serial = itertools.count()


def body(schema: str, kind: str = "AVRO", references: object = None) -> str:
    """The request that registers, looks up or checks a schema."""
    extra = {"references": references} if references else {}
    return json.dumps({"schema": schema, "schemaType": kind, **extra})


def made_unique(kind: str, text: str) -> str:
    """The change survives in the canonical text, so that no cache knows the schema."""
    serial = next(_serial)
    if kind == "PROTOBUF":
        return f"{text}\nenum Unique{serial} {{ UNIQUE_{serial} = 0; }}\n"
    return text.replace("{", f'{{"unique": "{serial}", ', 1)


def _avro_fields(count: int) -> list[dict[str, Any]]:
    # `type` comes first, so the text is not the canonical text that a registry stores.
    return [
        {"type": _AVRO_TYPES[index % len(_AVRO_TYPES)], "name": f"attribute_{index}"}
        for index in range(count)
    ]


def _avro_event(fields: list[dict[str, Any]], tag: str, tag_type: str = "string") -> str:
    optional = {"name": f"extra_{tag}", "type": ["null", tag_type], "default": None}
    return json.dumps(
        {"namespace": "bench", "name": "Event", "type": "record", "fields": [*fields, optional]}
    )


def typical(tag: str) -> str:
    """An Avro record of about 1 KB, spaced and ordered as a client might send it."""
    return _avro_event(_avro_fields(20), tag)


def small(tag: str) -> str:
    return _avro_event(_avro_fields(1), tag)


def _large_avro(groups: int, tag: int, clash: bool) -> str:
    fields = _avro_fields(len(_GROUP_FIELDS))
    records = [
        {"name": f"group_{g}", "type": {"type": "record", "name": f"Group{g}", "fields": fields}}
        for g in range(groups)
    ]
    return _avro_event(records, str(tag), "long" if clash else "string")


def _large_json(groups: int, tag: int, clash: bool) -> str:
    properties = {}
    for g in range(groups):
        fields = {
            f"attribute_{g}_{index}": {"type": _JSON_TYPES[index % len(_JSON_TYPES)]}
            for index in _GROUP_FIELDS
        }
        properties[f"group_{g}"] = {"type": "object", "properties": fields}
    properties[f"extra_{tag}"] = {"type": "integer" if clash else "string"}
    # A string property can come and go only where undeclared ones are strings too.
    schema = {
        "type": "object",
        "properties": properties,
        "additionalProperties": {"type": "string"},
    }
    return json.dumps(schema, separators=(",", ":"))


def _large_protobuf(groups: int, tag: int, clash: bool) -> str:
    fields = "".join(
        f"  {_PROTOBUF_TYPES[index % len(_PROTOBUF_TYPES)]} attribute_{index} = {index + 1};\n"
        for index in _GROUP_FIELDS
    )
    uses = "".join(f"  Group{g} group_{g} = {g + 1};\n" for g in range(groups))
    # Field numbers 19,000 to 19,999 are reserved.
    extra = f"  {'double' if clash else 'string'} extra_{tag} = {20_000 + tag};\n"
    messages = "".join(f"message Group{g} {{\n{fields}}}\n" for g in range(groups))
    return f'syntax = "proto3";\npackage bench;\nmessage Event {{\n{uses}{extra}}}\n{messages}'


_LARGE: dict[str, Callable[[int, int, bool], str]] = {
    "AVRO": _large_avro,
    "JSON": _large_json,
    "PROTOBUF": _large_protobuf,
}
FORMATS = list(_LARGE)


def large(kind: str, size_bytes: int, tag: int, *, clash: bool = False) -> str:
    """A schema of about `size_bytes`. With `clash` it is incompatible with its own tag's."""
    build = _LARGE[kind]
    group_bytes = len(build(12, 0, False)) - len(build(11, 0, False))
    return build(max(round(size_bytes / group_bytes), 1), tag, clash)
