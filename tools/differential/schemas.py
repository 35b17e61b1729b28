"""Small random schemas that resemble one another, so that some changes are compatible."""

import json
from collections.abc import Callable
from random import Random

from tools.differential.exchange import Json

# A schema is a few numbered fields, each with the number of its variant.
Fields = dict[int, int]
FIELD_NUMBERS = range(1, 5)
VARIANTS = 1000

SHARED_NAMES = {"AVRO": "shop.Shared", "JSON": "shared.json", "PROTOBUF": "shop/shared.proto"}

AVRO_FIELDS: list[Json] = [
    {"type": "int"},
    {"type": "long", "default": 0},
    {"type": {"type": "string"}, "default": "é\n", "doc": 'a "doc"'},
    {"type": "bytes", "default": "\u00ff", "order": "descending"},
    {"type": "double", "default": 1e10},
    {"type": "float", "default": 1, "aliases": ["z#", "old#"]},
    {"type": ["null", "string"], "default": None},
    {"type": ["null", "int", "string"], "default": None, "z": 1.50, "a": {"y": 1, "x": []}},
    {"type": {"items": "int", "type": "array"}, "default": []},
    {"type": {"type": "map", "values": ["null", "Item"]}, "default": {}},
    {"type": {"type": "enum", "name": "E#", "symbols": ["A", "B"]}, "default": "A"},
    {"type": {"type": "enum", "name": "E#", "symbols": ["A"], "default": "A"}},
    {"type": {"type": "fixed", "name": "other.F#", "size": 4, "aliases": ["G#"]}},
    {"type": {"type": "string", "avro.java.string": "String"}, "confluent:tags": ["PII"]},
    {"type": {"type": "record", "name": "R#", "namespace": "", "fields": []}, "default": {}},
]
JSON_FIELDS: list[Json] = [
    {"type": "integer"},
    {"type": "number", "minimum": 1.50, "maximum": 1e3},
    {"type": "integer", "multipleOf": 2, "description": 'é "x" </a>'},
    {"type": "string"},
    {"type": "string", "maxLength": 5, "confluent:tags": ["PII"]},
    {"pattern": "^a", "type": "string", "format": "email"},
    {"type": ["string", "null"]},
    {"enum": ["b", "a"]},
    {"enum": ["a", "b", 3], "title": "T"},
    {"type": "string", "enum": ["a"]},
    {"const": "a"},
    {"oneOf": [{"type": "null"}, {"type": "string"}]},
    {"anyOf": [{"type": "string"}, {"type": "number"}]},
    {"allOf": [{"type": "string"}, {"minLength": 1}]},
    {"not": {"type": "string"}},
    {"type": "array", "items": {"type": "integer"}},
    {"type": "array", "items": {"type": "integer"}, "additionalItems": False},
    {"type": "array", "items": {"type": "number"}, "uniqueItems": True},
    {"type": "object", "additionalProperties": {"type": "string"}},
    {"$ref": "#"},
]
JSON_DRAFTS = [
    None,
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2020-12/schema",
]
PROTOBUF_FIELDS = [
    "int32 f# = #;",
    "int64 f# = # [deprecated = true];",
    "sint32 f# = #; // a comment",
    'string f# = # [json_name = "F#", deprecated = false];',
    "optional string f# = #;",
    "repeated string f# = #;",
    "bytes renamed# = #;",
    "map<string, int32> f# = #;",
    "Kind f# = #;",
    ".shop.Item f# = #;",
    "message N# { reserved 5, 2 to 3; reserved 'b', 'a'; } N# f# = #;",
    "google.protobuf.Timestamp f# = #;",
    "google.type.Money f# = #;",
    'string f# = # [(confluent.field_meta) = { tags: ["PII"] }];',
]
PROTOBUF_IMPORTS = {
    "Timestamp": "google/protobuf/timestamp.proto",
    "Money": "google/type/money.proto",
    "field_meta": "confluent/meta.proto",
    "Shared": SHARED_NAMES["PROTOBUF"],
}

INVALID = {
    "AVRO": [
        "{",
        '"Missing"',
        '["int","int"]',
        '{"type":"record","name":"a-b","fields":[]}',
        '{"type":"enum","name":"E","symbols":["A","A"]}',
        '{"type":"record","name":"R","fields":[{"name":"a","type":"int","default":"x"}]}',
    ],
    "JSON": ["{", "[]", "3", '{"type":"text"}', '{"$ref":"#/missing"}', '{"required":"a"}'],
    "PROTOBUF": [
        "message {",
        'syntax = "proto4";',
        'syntax = "proto3"; message M { Missing m = 1; }',
        'syntax = "proto3"; message M { int32 a = 1; int32 b = 1; }',
        'syntax = "proto3"; import "missing.proto"; message M {}',
    ],
}


def evolve(random: Random, fields: Fields) -> Fields:
    """Adds, changes or drops one field."""
    number = random.choice(FIELD_NUMBERS)
    if number in fields and random.random() < 0.5:
        return {kept: variant for kept, variant in fields.items() if kept != number}
    return fields | {number: random.randrange(VARIANTS)}


def shared_text(kind: str, extended: bool) -> str:
    """A schema for others to refer to, in two versions."""
    if kind == "PROTOBUF":
        extra = "string note = 2;" if extended else ""
        return f'syntax = "proto3"; package shop; message Shared {{ int32 id = 1; {extra} }}'
    if kind == "JSON":
        return json.dumps({"type": "number" if extended else "integer"})
    field = {"name": "id", "type": "long" if extended else "int"}
    return json.dumps({"type": "record", "name": "shop.Shared", "fields": [field]})


def text(kind: str, fields: Fields, refers: bool, random: Random) -> str:
    return _WRITERS[kind](fields, refers, random)


def _dump(schema: Json, random: Random) -> str:
    return json.dumps(schema, indent=random.choice([None, 1]), sort_keys=random.random() < 0.2)


def _avro(fields: Fields, refers: bool, random: Random) -> str:
    members = []
    for number, variant in fields.items():
        member = json.dumps({"name": "f#"} | AVRO_FIELDS[variant % len(AVRO_FIELDS)])
        members.append(json.loads(member.replace("#", str(number))))
    if refers:
        members.append({"name": "shared", "type": ["null", "shop.Shared"], "default": None})
    names = random.choice([{"name": "shop.Item"}, {"namespace": "shop", "name": "Item"}])
    return _dump({"type": "record", **names, "fields": members}, random)


def _json(fields: Fields, refers: bool, random: Random) -> str:
    members = {f"f{n}": JSON_FIELDS[variant % len(JSON_FIELDS)] for n, variant in fields.items()}
    if refers:
        members["shared"] = {"$ref": SHARED_NAMES["JSON"]}
    schema: Json = {"type": "object", "properties": members}
    if draft := JSON_DRAFTS[fields.get(1, 0) % len(JSON_DRAFTS)]:
        schema["$schema"] = draft
    if required := [f"f{number}" for number, variant in fields.items() if variant % 7 == 0]:
        schema["required"] = required
    if fields.get(2, 1) % 4:
        schema["additionalProperties"] = False
    return _dump(schema, random)


def _protobuf(fields: Fields, refers: bool, random: Random) -> str:
    members = [
        PROTOBUF_FIELDS[variant % len(PROTOBUF_FIELDS)].replace("#", str(number))
        for number, variant in fields.items()
    ]
    if refers:
        members.append("Shared shared = 9;")
    body = "\n".join(members)
    lines = [
        'syntax = "proto3";',
        "package shop;",
        *(f'import "{path}";' for word, path in PROTOBUF_IMPORTS.items() if word in body),
        'option java_package = "com.shop"; option go_package = "shop";',
        "enum Kind { NONE = 0; B = 2; A = 1; }",
        f"message Item {{\n{body}\noneof choice {{ string y = 21; int32 x = 20; }} }}",
    ]
    return random.choice(["\n", " "]).join(lines)


_WRITERS: dict[str, Callable[[Fields, bool, Random], str]] = {
    "AVRO": _avro,
    "JSON": _json,
    "PROTOBUF": _protobuf,
}
