"""Schemas of any size, for each limit that a schema can pass."""

from e2e.api import Error, reference
from e2e.schemas import field, proto, record


def many(template, count):
    return " ".join(template.format(n=n) for n in range(1, count + 1))


def enum(name, size=1):
    return {"type": "enum", "name": name, "symbols": [f"S{n}" for n in range(size)]}


def wide_record(size):
    return record("R", *(field(f"f{n}") for n in range(size)))


def many_types(size):
    """In records of a thousand, so as to pass no other limit."""
    groups = [range(start, min(start + 1000, size)) for start in range(0, size, 1000)]
    return [record(f"R{g[0]}", *(field(f"f{n}", enum(f"E{n}")) for n in g[1:])) for g in groups]


def members(keyword, size):
    return {keyword: {f"m{n}": {} for n in range(size)}}


PROTO_FIELD = "int32 f{n} = 1{n:05};"  # Numbered above the range that Protobuf reserves.
# Each entry: the setting, its default, a format, and a schema of a given size.
SIZED = [
    ("schema-bytes", 8 << 20, "AVRO", lambda n: '"int"'.ljust(n)),
    ("schema-bytes", 8 << 20, "JSON", lambda n: "{}".ljust(n)),
    ("schema-bytes", 8 << 20, "PROTOBUF", lambda n: "message M {}".ljust(n)),
    ("json-depth", 500, "AVRO", lambda n: '{"type":"array","items":' * n + '"int"' + "}" * n),
    ("json-depth", 500, "JSON", lambda n: '{"items":' * n + "true" + "}" * n),
    ("message-depth", 100, "PROTOBUF", lambda n: proto("message M {" * n + "}" * n)),
    ("fields", 20_000, "AVRO", wide_record),
    ("fields", 20_000, "PROTOBUF", lambda n: proto(f"message M {{ {many(PROTO_FIELD, n)} }}")),
    ("fields", 20_000, "JSON", lambda n: members("properties", n)),
    ("union-branches", 10_000, "JSON", lambda n: {"oneOf": [{"const": i} for i in range(n)]}),
    ("union-branches", 10_000, "AVRO", lambda n: [enum(f"E{i}") for i in range(n)]),
    ("enum-symbols", 100_000, "JSON", lambda n: {"enum": list(range(n))}),
    ("enum-symbols", 100_000, "AVRO", lambda n: enum("E", n)),
    (
        "enum-symbols",
        100_000,
        "PROTOBUF",
        lambda n: proto(f"enum E {{ Z = 0; {many('S{n} = {n};', n - 1)} }}"),
    ),
    ("named-types", 50_000, "AVRO", many_types),
    ("named-types", 50_000, "JSON", lambda n: members("definitions", n)),
    ("named-types", 50_000, "PROTOBUF", lambda n: proto(many("message M{n} {{}}", n))),
]


def assert_names_limit(result, setting):
    assert isinstance(result, Error), f"max-{setting} was not enforced"
    assert 400 <= result.status < 500
    assert f"max-{setting}" in result.message


def register_link(api, number, targets):
    schema = record(f"T{number}", *(field(f"f{n}", f"T{n}") for n in targets))
    references = [reference(f"T{n}", f"t{n}") for n in targets]
    return api.try_register(f"t{number}", schema, references=references)
