"""Seeded random Avro schemas, their later versions, and values, for tests and benchmarks."""

import copy
import io
import json
import struct
from random import Random
from typing import Any

import fastavro

# A schema's JSON. In a `Design`, named types appear only by name.
Type = Any
PRIMITIVES = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"]
PROMOTIONS = {"int": ["long", "float", "double"], "long": ["float", "double"], "float": ["double"]}
# fastavro picks a union's branch from the Python value, so a union has one type from each family.
FAMILIES = [
    ["null"],
    ["boolean"],
    ["int", "long", "float", "double"],
    ["string", "enum"],
    ["bytes", "fixed", "array"],
    ["map", "record"],
]
ADDED_FIELDS: list[tuple[Type, Any]] = [
    ("long", -(2**40)),
    ("string", "caf\u00e9"),
    ("double", 1.5),
    (["null", "int"], None),
    (["boolean", "null"], True),
    ({"type": "array", "items": "string"}, ["a", "b" * 40]),
    ({"type": "map", "values": "int"}, {"k": 7}),
]


def kind_of(type_: Type) -> str:
    if isinstance(type_, list):
        return "union"
    return str(type_["type"] if isinstance(type_, dict) else type_)


class Design:
    """A random record, held as a table of named types so that its fields can be rearranged."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.named: dict[str, dict[str, Any]] = {}
        self._open: list[str] = []
        self.root = self.new("record", 0)

    def schema(self) -> Type:
        """With each named type defined at its first use."""
        defined: set[str] = set()

        def written(type_: Type) -> Type:
            if isinstance(type_, list):
                return [written(branch) for branch in type_]
            if isinstance(type_, dict):
                return {k: written(v) if k in ("items", "values") else v for k, v in type_.items()}
            if type_ not in self.named or type_ in defined:
                return type_
            defined.add(type_)
            whole = dict(self.named[type_])
            if "fields" in whole:
                whole["fields"] = [f | {"type": written(f["type"])} for f in whole["fields"]]
            return whole

        return written(self.root)

    def evolved(self) -> "Design":
        """A later version that can read everything written with this one."""
        later = copy.deepcopy(self)
        later.random = self.random
        for whole in later.named.values():
            if whole["type"] == "record" and self.random.random() < 0.8:
                later._evolve_record(whole)
            elif whole["type"] == "enum" and self.random.random() < 0.5:
                symbols = [*whole["symbols"], "OTHER"]
                whole["symbols"] = self.random.sample(symbols, self.random.randint(1, len(symbols)))
                whole["default"] = whole["symbols"][0]
        return later

    def _any(self, depth: int) -> Type:
        nested = ["union", "union", "array", "map", "record"] * 2 if depth < 4 else []
        return self.new(self.random.choice([*PRIMITIVES, "enum", "fixed", *nested]), depth)

    def new(self, kind: str, depth: int) -> Type:
        if kind in PRIMITIVES:
            return kind
        if kind == "union":
            return self._union(depth)
        if kind in ("array", "map"):
            recurs = self.random.random() < 0.15
            element = self.random.choice(self._open) if recurs else self._any(depth + 1)
            return {"type": kind, "items" if kind == "array" else "values": element}
        known = [n for n, t in self.named.items() if t["type"] == kind and n not in self._open]
        if known and self.random.random() < 0.3:
            return self.random.choice(known)
        return self.define(kind, depth)

    def define(self, kind: str, depth: int) -> str:
        number = len(self.named)
        name = f"{self.random.choice(['a', 'a.b', 'c'])}.T{number}"
        whole: dict[str, Any] = {"type": kind, "name": name}
        self.named[name] = whole
        if kind == "enum":
            whole["symbols"] = [f"S{i}" for i in range(self.random.choice([1, 3, 70]))]
        elif kind == "fixed":
            whole["size"] = self.random.choice([1, 5, 16, 40])
        else:
            self._open.append(name)
            types = [self._any(depth + 1) for _ in range(self.random.randint(0, 8 - depth))]
            # The first field tells the records of a union apart.
            whole["fields"] = [{"name": f"id{number}", "type": "boolean"}]
            whole["fields"] += [{"name": f"f{i}", "type": t} for i, t in enumerate(types)]
            self._open.pop()
        return name

    def _union(self, depth: int) -> list[Type]:
        if self.random.random() < 0.15:
            return self.random.sample(["null", self.random.choice(self._open)], 2)
        kinds = map(self.random.choice, self.random.sample(FAMILIES, self.random.randint(1, 4)))
        branches = []
        for kind in kinds:
            branches.append(self.new(kind, depth + 1))
            if kind == "record" and self.random.random() < 0.3:
                branches.append(self.define(kind, depth + 1))
        return branches

    def _evolve_record(self, record: dict[str, Any]) -> None:
        chance = self.random.random
        fields = record["fields"][:1] + [f for f in record["fields"][1:] if chance() < 0.85]
        for field in fields[1:]:
            field["type"] = self._evolved_type(field["type"])
            if chance() < 0.1:
                field |= {"name": f"renamed_{field['name']}", "aliases": [field["name"]]}
        for i, (type_, default) in enumerate(ADDED_FIELDS):
            if chance() < 0.1:
                added = {"name": f"added{i}", "type": type_, "default": default}
                fields.insert(self.random.randint(0, len(fields)), added)
        if chance() < 0.3:
            self.random.shuffle(fields)
        record["fields"] = fields

    def _evolved_type(self, type_: Type, in_union: bool = False) -> Type:
        kind = kind_of(type_)
        if self.random.random() < 0.5:
            return type_
        if kind == "union":
            branches = [self._evolved_type(branch, True) for branch in type_]
            branches += [] if "boolean" in branches else ["boolean"]
            return self.random.sample(branches, len(branches))
        if kind in ("array", "map"):
            key = "items" if kind == "array" else "values"
            type_ = type_ | {key: self._evolved_type(type_[key])}
        elif kind in PROMOTIONS:
            type_ = self.random.choice(PROMOTIONS[kind])
        elif kind == "string" and not in_union:
            type_ = "bytes"
        if in_union or kind == "null" or self.random.random() < 0.7:
            return type_
        return self.random.sample(["null", type_], 2)


def _without_logical_types(members: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in members.items() if key != "logicalType"}


class Values:
    """Random values of a schema, heavy on edge cases. A union's value is (branch name, value)."""

    def __init__(self, text: str, random: Random, references: tuple[str, ...] = ()) -> None:
        self.random = random
        self.named: dict[str, Any] = {}
        for source in (*references, text):
            plain = json.loads(source, object_hook=_without_logical_types)
            self.schema: Type = fastavro.parse_schema(plain, self.named)

    def encode(self, value: Any, type_: Type = None) -> bytes:
        out = io.BytesIO()
        whole = type_ or self.schema
        if isinstance(whole, dict):
            whole = whole | {"__fastavro_parsed": True, "__named_schemas": self.named}
        fastavro.schemaless_writer(out, whole, value)
        return out.getvalue()

    def definition(self, type_: Type) -> Type:
        return self.named.get(type_, type_) if isinstance(type_, str) else type_

    def branch_name(self, branch: Type) -> str:
        named = kind_of(branch) in ("record", "enum", "fixed")
        return str(branch["name"]) if named else kind_of(branch)

    def make(self, type_: Type = None, depth: int = 0, field: str = "") -> Any:
        type_ = self.definition(type_ or self.schema)
        match kind := kind_of(type_):
            case "union":
                # Null, where there is one, is the way out of recursion.
                branch = "null" if depth > 5 and "null" in type_ else self.random.choice(type_)
                return self.branch_name(branch), self.make(branch, depth, field)
            case "record":
                fields = type_["fields"]
                return {f["name"]: self.make(f["type"], depth + 1, f["name"]) for f in fields}
            case "array":
                count = self.count(depth, field)
                return [self.make(type_["items"], depth + 1) for _ in range(count)]
            case "map":
                # In the order of std::map, so that a struct encodes them the same way.
                keys = sorted({self.scalar("string", "") for _ in range(self.count(depth, field))})
                return {key: self.make(type_["values"], depth + 1) for key in keys}
            case "enum":
                return self.random.choice(type_["symbols"])
            case "fixed":
                return self.random.randbytes(type_["size"])
            case _:
                return self.scalar(kind, field)

    def count(self, depth: int, field: str) -> int:
        return 0 if depth > 5 else self.random.choice([0, 1, 2, 3, 70 if depth == 1 else 1])

    def scalar(self, kind: str, field: str) -> Any:
        random = self.random
        size = random.choice([0, 1, 3, 4, 8, 15, 16, 17, 32, 33, 64, random.choice([300, 5000])])
        match kind:
            case "boolean":
                return random.random() < 0.5
            case "int" | "long":
                bits = random.randint(0, 31 if kind == "int" else 63)
                magnitude = random.choice([2**bits - 1, random.getrandbits(bits)])
                return random.choice([magnitude, -magnitude - 1])
            case "float" | "double":
                form = struct.Struct("<f" if kind == "float" else "<d")
                (number,) = form.unpack(random.randbytes(form.size))
                usual = [0.0, -0.0, 0.5, 1e7, float("inf")]
                return number if number == number and size > 3 else random.choice(usual)
            case "bytes":
                return random.randbytes(size)
            case "string":
                alphabet = random.choice(["abc XYZ09", 'a"\\\n\0\x7f\u00e9\u20ac\U0001f600'])
                return "".join(random.choices(alphabet, k=size))
            case _:
                return None
