"""What fastavro makes of a record that is read with another schema.

fastavro applies the writer's logical type to whatever it reads. So values are resolved without
logical types, and then each side's logical type is applied to its own value.
"""

import io
import json
import uuid

import fastavro
from fastavro.read import SchemaResolutionError

from tools.avro_random import Values, kind_of

KIND = "AVRO"
NOT_TEXT = "bytes that are not text"
DEFAULT_SYMBOL = "a symbol read as the enum's default"
# The specification allows these.
ALLOWED = {NOT_TEXT, DEFAULT_SYMBOL}
PYTHON_TYPES = {
    "null": type(None),
    "boolean": bool,
    "int": int,
    "long": int,
    "float": float,
    "double": float,
    "bytes": bytes,
    "string": str,
    "array": list,
    "map": dict,
}


def read(data, writer, reader=None):
    return fastavro.schemaless_reader(io.BytesIO(data), writer, reader, return_named_type=True)


class Schema(Values):
    """Keeps each logical type under the key `logical`, and makes values that are valid for it."""

    def __init__(self, side):
        def hidden(text):
            return text.replace('"logicalType"', '"logical"')

        super().__init__(hidden(side.text), None, tuple(map(hidden, side.imports.values())))
        self.whole = self.definition(self.schema)
        if isinstance(self.whole, dict):
            self.whole = self.whole | {"__fastavro_parsed": True, "__named_schemas": self.named}

    def make(self, type_=None, depth=0, field=""):
        leaf = self.definition(type_ or self.schema)
        match logical_type(leaf):
            case "decimal":
                most = 10 ** leaf["precision"] - 1
                size = leaf.get("size", leaf["precision"] // 2 + 1)
                return self.random.randint(-most, most).to_bytes(size, signed=True)
            case "uuid" if leaf["type"] == "string":
                return str(uuid.UUID(int=self.random.getrandbits(128)))
            case name if name and leaf["type"] in ("int", "long"):
                return self.random.randint(1, 2_000_000)
        return super().make(type_, depth, field)

    def count(self, depth, field):
        return self.random.choice([0, 1, 2]) if depth < 4 else 0

    def scalar(self, kind, field):
        if kind == "bytes" and self.random.random() < 0.9:
            return super().scalar("string", field).encode()
        return super().scalar(kind, field)

    def from_json(self, type_, value):
        """From the specification's JSON encoding, and no looser one."""
        type_ = self.definition(type_)
        match kind_of(type_):
            case "union":
                ((name, inner),) = [("null", None)] if value is None else value.items()
                (branch,) = [b for b in type_ if self.branch_name(b) == name]
                return name, self.from_json(branch, inner)
            case "record":
                assert list(value) == [f["name"] for f in type_["fields"]]
                return {
                    f["name"]: self.from_json(f["type"], value[f["name"]]) for f in type_["fields"]
                }
            case "array":
                return [self.from_json(type_["items"], item) for item in value]
            case "map":
                return {key: self.from_json(type_["values"], item) for key, item in value.items()}
            case "bytes" | "fixed":
                return value.encode("latin-1")
        return value

    def unwrapped(self, type_, value, written=None):
        """The type that a value which was read has, and that value without its branch's name."""
        type_ = self.definition(type_)
        if not isinstance(type_, list):
            return type_, value
        if isinstance(value, tuple):
            return self.named[value[0]], value[1]
        # fastavro names the branch only if the writer has a union too.
        if isinstance(written, dict) and "name" in written:
            for branch in map(self.definition, type_):
                names = (
                    [branch["name"], *branch.get("aliases", [])]
                    if kind_of(branch) == written["type"]
                    else []
                )
                if short_name(written["name"]) in map(short_name, names):
                    return branch, value
        return next(b for b in type_ if PYTHON_TYPES.get(kind_of(b)) is type(value)), value

    def meaning(self, leaf, value):
        declared = {key: item for key, item in leaf.items() if key != "logical"}
        out = io.BytesIO()
        fastavro.schemaless_writer(out, declared, value)
        return read(out.getvalue(), declared | {"logicalType": leaf["logical"]})


load = Schema


def short_name(name):
    return name.rpartition(".")[2]


def logical_type(type_):
    return type_.get("logical") if isinstance(type_, dict) else None


class Reading:
    """The faults in one record, as the writer and the reader see it."""

    def __init__(self, writer, reader, data):
        self.writer, self.reader, self.faults = writer, reader, set()
        written = read(data, writer.whole)
        try:
            got = read(data, writer.whole, reader.whole)
        except SchemaResolutionError as error:
            self.faults.add(f"rejected: {str(error)[:200]}")
        except UnicodeDecodeError:
            self.faults.add(NOT_TEXT)
        else:
            self.compare(writer.schema, written, reader.schema, got)

    def compare(self, from_, written, to, got):
        from_, written = self.writer.unwrapped(from_, written)
        to, got = self.reader.unwrapped(to, got, from_)
        match kind_of(to):
            case "record":
                self.compare_fields(from_, written, to, got)
            case "array":
                for pair in zip(written, got, strict=True):
                    self.compare(from_["items"], pair[0], to["items"], pair[1])
            case "map":
                for key in written | got:
                    self.compare(from_["values"], written[key], to["values"], got[key])
            case "enum" if written != got:
                known = written in to["symbols"]
                self.faults.add("another symbol" if known else DEFAULT_SYMBOL)
            case _:
                self.compare_leaves(from_, written, to, got)

    def compare_fields(self, from_, written, to, got):
        types = {field["name"]: field["type"] for field in from_["fields"]}
        for field in to["fields"]:
            value = got[field["name"]]
            sources = types.keys() & {field["name"], *field.get("aliases", [])}
            for name in sources:
                self.compare(types[name], written[name], field["type"], value)
            type_ = self.reader.definition(field["type"])
            if not sources and kind_of(type_) == "enum" and value not in type_["symbols"]:
                self.faults.add(f"the default {value} is no symbol")

    def compare_leaves(self, from_, written, to, got):
        if logical_type(from_) and logical_type(to):
            written = self.writer.meaning(from_, written)
            try:
                got = self.reader.meaning(to, got)
            except (OverflowError, ValueError) as error:
                got = error
        elif isinstance(got, float):
            written = float(written)
        elif isinstance(written, str) != isinstance(got, str):
            written, got = (v.encode() if isinstance(v, str) else v for v in (written, got))
        if written != got:
            self.faults.add(f"{written!r:.60} read as {got!r:.60}")


def breaks(writer, reader, problem):
    value = writer.from_json(writer.schema, problem["example"])
    data = writer.encode(value)
    assert data.hex() == problem.get("exampleHex", ""), json.dumps(problem)
    return Reading(writer, reader, data).faults - {DEFAULT_SYMBOL}


def faults_in_random_records(writer, reader, random):
    writer.random = random
    records = (writer.encode(writer.make()) for _ in range(8))
    return set().union(*(Reading(writer, reader, data).faults for data in records))
