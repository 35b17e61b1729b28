"""What Python's protobuf makes of a record that is read with another schema, compiled by protoc."""

import subprocess
import tempfile
from pathlib import Path

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass, GetMessageClassesForFiles

KIND = "PROTOBUF"
CAST = "an integer cast to another type"
LAST = "several values read as one"
CLOSED = "a number that a closed enum lacks"
# Protobuf's language guide allows these. It also allows bytes to be read as a string, so the
# random records hold only UTF-8.
ALLOWED = {CAST, LAST, CLOSED}
INTEGERS = {
    Field.CPPTYPE_INT32: (-(2**31), 2**32),
    Field.CPPTYPE_ENUM: (-(2**31), 2**32),
    Field.CPPTYPE_UINT32: (0, 2**32),
    Field.CPPTYPE_INT64: (-(2**63), 2**64),
    Field.CPPTYPE_UINT64: (0, 2**64),
    Field.CPPTYPE_BOOL: (0, 2),
}


class Schema:
    def __init__(self, side):
        with tempfile.TemporaryDirectory() as folder:
            for name, text in (side.imports | {"own.proto": side.text}).items():
                (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            command = ["protoc", "--include_imports", "-oset", "own.proto"]
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
            files = FileDescriptorSet.FromString(Path(folder, "set").read_bytes()).file
        self.pool = DescriptorPool()
        for file in files:
            self.pool.Add(file)
        GetMessageClassesForFiles([file.name for file in files], self.pool)
        self.file = self.pool.FindFileByName("own.proto")
        self.messages = {}
        pending = list(self.file.message_types_by_name.values())
        while pending:
            type_ = pending.pop()
            pending += [t for t in type_.nested_types if not t.GetOptions().map_entry]
            self.messages[type_.full_name.removeprefix(f"{self.file.package}.")] = type_
        groups = {
            f.message_type
            for t in self.messages.values()
            for f in fields_of(t).values()
            if f.type == Field.TYPE_GROUP
        }
        self.messages = {name: t for name, t in sorted(self.messages.items()) if t not in groups}


load = Schema


def fields_of(type_):
    fields = [*type_.fields, *type_.file.pool.FindAllExtensions(type_)]
    return {field.number: field for field in fields}


def is_map(field):
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def held(message, field):
    return message.Extensions[field] if field.is_extension else getattr(message, field.name)


def values_in(message, field):
    """A map's values are its entries, as messages."""
    value = held(message, field)
    if is_map(field):
        return [value.GetEntryClass()(key=key, value=value[key]) for key in sorted(value)]
    if field.is_repeated:
        return list(value)
    is_set = not field.has_presence or any(f == field for f, _ in message.ListFields())
    return [value] if is_set else []


def random_scalar(field, random):
    if field.enum_type is not None:
        return random.choice(field.enum_type.values).number
    if field.cpp_type in INTEGERS:
        least, count = INTEGERS[field.cpp_type]
        number = random.choice([0, 1, 1, least, least + count - 1, least + random.randrange(count)])
        return bool(number) if field.type == Field.TYPE_BOOL else number
    if field.cpp_type != Field.CPPTYPE_STRING:
        return random.choice([0.0, 1.5, -1024.25])
    text = random.choice(["", "a", "caf\u00e9", "\x08\x01"])
    return text.encode() if field.type == Field.TYPE_BYTES else text


def fill(message, random, depth=0):
    message.SetInParent()
    fields = list(fields_of(message.DESCRIPTOR).values())
    for field in random.sample(fields, len(fields)):
        chance = 0.7 / (1 + len(fields) // 20) if depth < 3 else 0
        if not field.is_required and random.random() >= chance:
            continue
        for _ in range(random.randint(1, 2) if field.is_repeated else 1):
            add_value(message, field, random, depth + 1)
    return message


def add_value(message, field, random, depth):
    target = held(message, field)
    if is_map(field):
        key, value = field.message_type.fields
        if value.message_type is not None:
            fill(target[random_scalar(key, random)], random, depth)
        else:
            target[random_scalar(key, random)] = random_scalar(value, random)
    elif field.message_type is not None:
        fill(target.add() if field.is_repeated else target, random, depth)
    elif field.is_repeated:
        target.append(random_scalar(field, random))
    elif field.is_extension:
        message.Extensions[field] = random_scalar(field, random)
    else:
        setattr(message, field.name, random_scalar(field, random))


def faults_in_value(from_, written, to, got):
    if from_.message_type is not None and to.message_type is not None:
        return faults_in_message(written, got)
    if from_.message_type is not None and to.type == Field.TYPE_BYTES:
        written = written.SerializePartialToString()
    written, got = (v.encode() if isinstance(v, str) else v for v in (written, got))
    if written == got:
        return set()
    if from_.cpp_type in INTEGERS and to.cpp_type in INTEGERS:
        least, count = INTEGERS[to.cpp_type]
        zigzag = {Field.TYPE_SINT32, Field.TYPE_SINT64}
        if not least <= written < least + count and (from_.type in zigzag) == (to.type in zigzag):
            return {CAST}
    return {f"{from_.full_name}: {written!r:.40} read as {got!r:.40}"}


def faults_in_field(from_, written, to, got):
    closed = [f.enum_type for f in (to.message_type.fields if is_map(to) else [to]) if f.enum_type]
    lacks_values = len(got) < len(written) and any(enum.is_closed for enum in closed)
    if lacks_values and (from_.cpp_type in INTEGERS or is_map(from_)):
        return {CLOSED}
    if is_map(from_) and is_map(to):
        keys = from_.message_type.fields[0], to.message_type.fields[0]
        casts = (faults_in_value(keys[0], entry.key, keys[1], None) for entry in written)
        if CAST in set().union(*casts):
            return {CAST}
    if len(written) > 1 and len(got) == 1 and from_.cpp_type == to.cpp_type:
        is_text_or_message = from_.cpp_type in (Field.CPPTYPE_STRING, Field.CPPTYPE_MESSAGE)
        if is_text_or_message and not to.is_repeated:
            return {LAST}
    if len(got) != len(written):
        return {f"{from_.full_name}: {len(written)} values read as {len(got)}"}
    pairs = zip(written, got, strict=True)
    return set().union(*(faults_in_value(from_, value, to, read) for value, read in pairs))


def faults_in_message(written, got):
    faults = set()
    readers = fields_of(got.DESCRIPTOR)
    is_entry = written.DESCRIPTOR.GetOptions().map_entry
    for field in written.DESCRIPTOR.fields if is_entry else [f for f, _ in written.ListFields()]:
        if to := readers.get(field.number):
            faults |= faults_in_field(field, values_in(written, field), to, values_in(got, to))
        elif (oneof := field.containing_oneof) and field.type != Field.TYPE_GROUP:
            # proto3's `optional` is a oneof whose name starts with an underscore.
            remains = oneof.name[0] != "_" and oneof.name in got.DESCRIPTOR.oneofs_by_name
            if remains or any(member.number in readers for member in oneof.fields):
                faults.add(f"{oneof.full_name} is read as not set")
    return faults


def faults_in(record, writer, reader):
    name = record.DESCRIPTOR.full_name.removeprefix(f"{writer.file.package}.")
    if name not in reader.messages:
        return {f"no message {name}"}
    try:
        got = GetMessageClass(reader.messages[name]).FromString(record.SerializeToString())
        missing = got.FindInitializationErrors()
        return {f"lacks {missing}"} if missing else faults_in_message(record, got)
    except (DecodeError, UnicodeDecodeError) as error:
        return {f"rejected: {error}"}


def breaks(writer, reader, problem):
    type_ = GetMessageClass(writer.pool.FindMessageTypeByName(problem["exampleType"]))
    record = json_format.ParseDict(problem["example"], type_(), descriptor_pool=writer.pool)
    assert record.IsInitialized(), problem
    assert record == type_.FromString(bytes.fromhex(problem.get("exampleHex", ""))), problem
    return faults_in(record, writer, reader)


def faults_in_random_records(writer, reader, random):
    types = list(writer.messages.values())
    records = (fill(GetMessageClass(t)(), random) for t in types * (1 + 24 // (1 + len(types))))
    return set().union(*(faults_in(record, writer, reader) for record in records))
