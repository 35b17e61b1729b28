"""Schemas and records that grow in one way each, for the `growth` scenario."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class Edition(IntEnum):
    """The second edition reads what the first wrote, and the third does not. Both change every
    number in the schema, so that no part of a check can be skipped."""

    FIRST = 0
    WIDER = 1
    BROKEN = 2


@dataclass(frozen=True)
class Shape:
    kind: str
    name: str
    largest: int
    schema: Callable[[int, Edition], Any]  # Text, or a value to write as JSON.
    record: Callable[[int], Any]  # Valid under the first edition.

    def text(self, size: int, edition: Edition) -> str:
        schema = self.schema(size, edition)
        return schema if isinstance(schema, str) else json.dumps(schema, separators=(",", ":"))


def _numbered(size: int, value: Any = 1) -> dict[str, Any]:
    return {f"f{i}": value for i in range(size)}


def _nested(size: int) -> dict[str, Any]:
    record: dict[str, Any] = _numbered(_LEVEL_FIELDS)
    for _ in range(size - 1):
        record = _numbered(_LEVEL_FIELDS) | {"next": record}
    return record


def _symbols(size: int, edition: Edition) -> list[str]:
    return [f"S{i}" for i in (range(size), range(size, -1, -1), range(0, size, 2))[edition]]


def _prose(size: int) -> str:
    return 'A "long" remark, naïve and\non two lines. ' * (size // 40)


_LEVEL_FIELDS = 100

# Avro

_AVRO_NUMBER = ("int", "long", "string")


def _record(name: str, types: dict[str, Any], **more: Any) -> dict[str, Any]:
    fields = [{"name": field, "type": type_} for field, type_ in types.items()]
    return {"type": "record", "name": name, "fields": fields, **more}


def _avro_deep(size: int, edition: Edition) -> Any:
    inner: dict[str, Any] = {}
    for level in range(size):
        inner = {
            "next": _record(f"T{level}", _numbered(_LEVEL_FIELDS, _AVRO_NUMBER[edition]) | inner)
        }
    return inner["next"]


def _avro_chain(size: int, edition: Edition) -> Any:
    """Each type may hold the one at half its number, and all of them the same wide one."""
    number = _AVRO_NUMBER[edition]
    types = {"f0": _record("T0", _numbered(size, number))}
    for i in range(1, size):
        types[f"f{i}"] = _record(f"T{i}", {"v": number, "up": ["null", f"T{i // 2}"]})
    return _record("Root", types)


def _avro_union(size: int, edition: Edition) -> Any:
    branches = [_record(f"T{i}", {f"f{i}": _AVRO_NUMBER[edition]}) for i in range(size)]
    order = branches if edition == Edition.FIRST else branches[::-1]
    return _record("Root", {"all": {"type": "array", "items": order}})


def _avro_enum(size: int, edition: Edition) -> Any:
    symbols = {"type": "enum", "name": "Code", "symbols": _symbols(size, edition)}
    return _record("Root", {"all": {"type": "array", "items": symbols}})


def _avro_annotated(size: int, edition: Edition) -> Any:
    """The later editions rename every field, and keep its first name as an alias."""
    number = _AVRO_NUMBER[edition]
    fields = [
        {"name": f"{'fgg'[edition]}{i}", "aliases": [f"{'eff'[edition]}{i}"], "doc": "A field."}
        | {"type": {"type": "map", "values": ["null", number]}, "default": {"k": None}}
        for i in range(size)
    ]
    return _record("Root", {}, **_numbered(size, [2, 1])) | {"fields": fields}


def _avro_wide(size: int, edition: Edition) -> Any:
    return _record("Root", _numbered(size, _AVRO_NUMBER[edition]))


def _avro_doc(size: int, edition: Edition) -> Any:
    return _record("Root", {"f0": _AVRO_NUMBER[edition]}, doc=_prose(size))


# JSON Schema

_JSON_NUMBER = ({"type": "integer"}, {"type": "number"}, {"type": "string"})
_MODERN = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _array(items: Any) -> dict[str, Any]:
    return _object({"all": {"type": "array", "items": items}})


def _json_deep(size: int, edition: Edition) -> Any:
    inner: dict[str, Any] = {}
    for _ in range(size):
        inner = {"next": _object(_numbered(_LEVEL_FIELDS, _JSON_NUMBER[edition]) | inner)}
    return inner["next"]


def _json_definitions(size: int, edition: Edition) -> Any:
    def use(i: int) -> Any:
        return {"$ref": f"#/$defs/T{i}"}

    definitions = {
        f"T{i}": {"type": "object", "properties": {"v": _JSON_NUMBER[edition], "up": use(i // 2)}}
        for i in range(size)
    }
    return _MODERN | _object({f"f{i}": use(i) for i in range(size)}) | {"$defs": definitions}


def _json_union(size: int, edition: Edition) -> Any:
    branches = {
        f"T{i}": _object({"tag": {"const": i}, "v": _JSON_NUMBER[edition]}) for i in range(size)
    }
    uses = [{"$ref": f"#/definitions/{name}"} for name in branches]
    order = uses if edition == Edition.FIRST else uses[::-1]
    return _array({"oneOf": order}) | {"definitions": branches}


def _json_enum(size: int, edition: Edition) -> Any:
    return _array({"enum": _symbols(size, edition)})


def _json_tuple(size: int, edition: Edition) -> Any:
    return {"type": "array", "items": [_JSON_NUMBER[edition]] * size}


def _json_patterns(size: int, edition: Edition) -> Any:
    patterns = {f"^f{i}$": _JSON_NUMBER[edition] for i in range(size)}
    return {"type": "object", "patternProperties": patterns, "additionalProperties": False}


def _json_wide(size: int, edition: Edition) -> Any:
    return _object(_numbered(size, _JSON_NUMBER[edition]))


def _json_doc(size: int, edition: Edition) -> Any:
    return _json_wide(1, edition) | {"description": _prose(size)}


# Protobuf

_PROTO_NUMBER = ("int32", "int64", "string")


def _file(body: str) -> str:
    return f'syntax = "proto3";\npackage bench;\n{body}'


def _message(name: str, members: Iterable[str]) -> str:
    return f"message {name} {{\n{''.join(members)}}}\n"


def _fields(types: Iterable[str], options: str = "") -> list[str]:
    # Field numbers 19,000 to 19,999 are reserved.
    return [f"  {type_} f{i} = {20_000 + i}{options};\n" for i, type_ in enumerate(types)]


def _proto_wide(size: int, edition: Edition) -> str:
    return _file(_message("Root", _fields([_PROTO_NUMBER[edition]] * size)))


def _proto_deep(size: int, edition: Edition) -> str:
    fields = _fields([_PROTO_NUMBER[edition]] * _LEVEL_FIELDS)
    text = _message("T0", fields)
    for level in range(1, size):
        text = _message(f"T{level}", [*fields, f"  T{level - 1} next = 1;\n", text])
    return _file(text)


def _proto_messages(size: int, edition: Edition) -> str:
    root = _message("Root", _fields(f"T{i}" for i in range(size)))
    others = (
        _message(f"T{i}", [f"  {_PROTO_NUMBER[edition]} v = 1;\n  T{i // 2} up = 2;\n"])
        for i in range(size)
    )
    return _file(root + "".join(others))


def _proto_oneof(size: int, edition: Edition) -> str:
    choice = ["  oneof choice {\n", *_fields([_PROTO_NUMBER[edition]] * size), "  }\n"]
    return _file(_message("Root", ["  repeated T all = 1;\n"]) + _message("T", choice))


def _proto_enum(size: int, edition: Edition) -> str:
    constants = "".join(f"  S{i} = {i};\n" for i in range(size + edition))
    root = _message("Root", [f"  repeated Code all = 1;\n  {_PROTO_NUMBER[edition]} v = 2;\n"])
    return _file(f"{root}enum Code {{\n{constants}}}\n")


def _proto_maps(size: int, edition: Edition) -> str:
    """In messages of 100 fields, each with options."""
    options = ' [deprecated = true, (confluent.field_meta) = { doc: "A map." }]'
    fields = _fields([f"map<string, {_PROTO_NUMBER[edition]}>"] * _LEVEL_FIELDS, options)
    messages = "".join(_message(f"T{i}", fields) for i in range(size // _LEVEL_FIELDS))
    return _file(f'import "confluent/meta.proto";\n{messages}')


def _proto_doc(size: int, edition: Edition) -> str:
    prose = json.dumps(_prose(size // 2), ensure_ascii=False)
    return f"{_proto_wide(1, edition)}// {prose}\noption java_package = {prose};\n"


def _each_type(size: int) -> Any:
    return _numbered(size, {"v": 1})


def _each_symbol(size: int) -> Any:
    return {"all": _symbols(size, Edition.FIRST)}


def _one_field(_: int) -> Any:
    return _numbered(1)


SCHEMAS = [
    Shape("AVRO", "fields", 20_000, _avro_wide, _numbered),
    Shape("AVRO", "levels", 90, _avro_deep, _nested),
    Shape(
        "AVRO",
        "named types",
        10_000,
        _avro_chain,
        lambda size: _numbered(size, {"v": 1, "up": None}) | {"f0": _numbered(size)},
    ),
    Shape(
        "AVRO",
        "union branches",
        10_000,
        _avro_union,
        lambda size: {"all": [{f"T{i}": {f"f{i}": 1}} for i in range(size)]},
    ),
    Shape("AVRO", "enum symbols", 90_000, _avro_enum, _each_symbol),
    Shape("AVRO", "aliased maps", 10_000, _avro_annotated, lambda size: _numbered(size, {})),
    Shape("AVRO", "bytes of doc", 4_000_000, _avro_doc, _one_field),
    Shape("JSON", "properties", 20_000, _json_wide, _numbered),
    Shape("JSON", "levels", 90, _json_deep, _nested),
    Shape("JSON", "$defs", 10_000, _json_definitions, _each_type),
    Shape("JSON", "oneOf branches", 2_000, _json_union, lambda _: {"all": [{"tag": 0, "v": 1}]}),
    Shape("JSON", "enum values", 90_000, _json_enum, _each_symbol),
    Shape("JSON", "tuple items", 50_000, _json_tuple, lambda size: [1] * size),
    Shape("JSON", "patterns", 2_000, _json_patterns, _one_field),
    Shape("JSON", "bytes of doc", 4_000_000, _json_doc, _one_field),
    Shape("PROTOBUF", "fields", 20_000, _proto_wide, _numbered),
    Shape("PROTOBUF", "levels", 30, _proto_deep, _nested),
    Shape("PROTOBUF", "messages", 10_000, _proto_messages, _each_type),
    Shape(
        "PROTOBUF",
        "oneof members",
        10_000,
        _proto_oneof,
        lambda size: {"all": [{f"f{size - 1}": 1}] * 100},
    ),
    Shape("PROTOBUF", "enum constants", 90_000, _proto_enum, _each_symbol),
    Shape("PROTOBUF", "maps with options", 10_000, _proto_maps, lambda _: {"f0": {"k": 1}}),
    Shape("PROTOBUF", "bytes of doc", 4_000_000, _proto_doc, _one_field),
]

_CONTAINERS = {
    "AVRO": _record(
        "Root",
        {
            "items": {"type": "array", "items": _record("Item", {"v": "long"})},
            "entries": {"type": "map", "values": "long"},
            "text": "string",
        },
    ),
    "JSON": _object(
        {
            "items": {"items": _object({"v": {"type": "integer"}}), "uniqueItems": True},
            "entries": {"patternProperties": {"^f[0-9]+$": {"type": "integer"}}},
            "text": {"type": "string", "pattern": "[a-z]+[.]$"},
        }
    ),
    "PROTOBUF": _file(
        "message Root { repeated Item items = 1; map<string, int64> entries = 2; string text = 3; }"
        "message Item { int64 v = 1; }"
    ),
}


def _grown(kind: str, name: str, largest: int, part: Callable[[int], dict[str, Any]]) -> Shape:
    empty = {"items": [], "entries": {}, "text": "a."}
    return Shape(kind, name, largest, lambda *_: _CONTAINERS[kind], lambda n: empty | part(n))


# The schema stays small, and the record grows.
RECORDS = [
    shape
    for kind in _CONTAINERS
    for shape in (
        _grown(kind, "items", 300_000, lambda size: {"items": [{"v": i} for i in range(size)]}),
        _grown(kind, "map entries", 300_000, lambda size: {"entries": _numbered(size)}),
        _grown(kind, "bytes of prose", 4_000_000, lambda size: {"text": _prose(size) + "a."}),
        _grown(kind, "letters", 100_000, lambda size: {"text": "a" * size + " a."}),
    )
]
