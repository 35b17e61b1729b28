"""Seeded random .proto files, and edits of them that may or may not be compatible."""

from dataclasses import dataclass

SCALARS = [
    "int32",
    "int64",
    "uint32",
    "uint64",
    "bool",
    "sint32",
    "sint64",
    "fixed32",
    "sfixed32",
    "fixed64",
    "sfixed64",
]
SCALARS += ["float", "double", "string", "string", "bytes"]
KEYS = ["string", "string", "int32", "int64", "sint32", "bool"]
IMPORTED = ["shared.Part", "google.protobuf.Timestamp"]
EXTENSIONS = range(100, 200)


@dataclass
class Field:
    name: str
    number: int
    type: str
    label: str = ""
    oneof: str = ""
    key: str = ""

    def text(self, syntax):
        if self.key:
            return f"map<{self.key}, {self.type}> {self.name} = {self.number};"
        label = "" if self.oneof else self.label or ("optional" if syntax == "proto2" else "")
        if self.type == "group":
            return f"{label} group G{self.name} = {self.number} {{ optional int32 a = 1; }}".strip()
        return f"{label} {self.type} {self.name} = {self.number};".strip()


@dataclass
class File:
    syntax: str
    package: str
    messages: dict
    reserved: dict
    constants: tuple = (0, 1, 2)

    def text(self, separator="\n"):
        body = [line for name in self.messages if "." not in name for line in self.message(name)]
        lines = [f'syntax = "{self.syntax}";', f"package {self.package};"]
        if any("shared.Part" in line for line in body):
            lines.append('import "shared.proto";')
        if any("Timestamp" in line for line in body):
            lines.append('import "google/protobuf/timestamp.proto";')
        constants = " ".join(f"K{number} = {number};" for number in self.constants)
        return separator.join([*lines, *body, f"enum Kind {{ {constants} }}"]) + "\n"

    def message(self, name):
        fields = self.messages[name]
        own = [f for f in fields if f.number not in EXTENSIONS]
        lines = [f.text(self.syntax) for f in own if not f.oneof]
        for oneof in sorted({f.oneof for f in own} - {""}):
            members = [f"  {f.text(self.syntax)}" for f in own if f.oneof == oneof]
            lines += [f"oneof {oneof} {{", *members, "}"]
        lines += [f"reserved {number};" for number in self.reserved.get(name, [])]
        if extensions := [f.text(self.syntax) for f in fields if f not in own]:
            lines += ["extensions 100 to 199;", f"extend {name} {{ {' '.join(extensions)} }}"]
        for inner in self.messages:
            lines += self.message(inner) if inner.rpartition(".")[0] == name else []
        return [f"message {name.rpartition('.')[2]} {{", *(f"  {line}" for line in lines), "}"]


class Editor:
    def __init__(self, random, file, types):
        self.random, self.file, self.types = random, file, types

    def any_field(self):
        name = self.random.choice([name for name, fields in self.file.messages.items() if fields])
        return name, self.random.choice(self.file.messages[name])

    def settle(self, field):
        """Takes away whatever protoc would refuse."""
        is_extension = field.number in EXTENSIONS
        if is_extension or field.oneof or field.type == "group":
            field.key = ""
        if is_extension or field.label == "repeated":
            field.oneof = ""
        # A required message could be its own ancestor.
        may_require = self.file.syntax == "proto2" and field.type not in self.file.messages
        if field.label == "required" and (is_extension or not may_require):
            field.label = ""

    def any_type(self):
        group = ["group"] if self.file.syntax == "proto2" else []
        return self.random.choice(
            [*SCALARS, *group, *self.types, *["Kind"] * 3, *self.file.messages]
        )

    def add_field(self, name=None):
        random = self.random
        name = name or random.choice(list(self.file.messages))
        fields = self.file.messages[name]
        used = {f.number for f in fields} | set(self.file.reserved.get(name, []))
        extends = self.file.syntax == "proto2" and random.random() < 0.05
        number = random.choice(
            [n for n in (EXTENSIONS if extends else range(1, 30)) if n not in used]
        )
        added = Field(f"f{random.getrandbits(30)}", number, self.any_type())
        added.label = random.choice(["", "", "optional", "repeated", "required"])
        added.oneof = random.choice(["", "", "", "x", "y"])
        added.key = random.choice(KEYS) if random.random() < 0.15 else ""
        self.settle(added)
        fields.append(added)

    def drop_field(self):
        name, field = self.any_field()
        if len(self.file.messages[name]) > 1:
            self.file.messages[name].remove(field)
            if field.number not in EXTENSIONS and self.random.random() < 0.5:
                self.file.reserved.setdefault(name, []).append(field.number)

    def change(self, attribute, choices):
        _, field = self.any_field()
        setattr(field, attribute, self.random.choice(choices))
        self.settle(field)

    def swap_numbers(self):
        name, one = self.any_field()
        other = self.random.choice(self.file.messages[name])
        one.number, other.number = other.number, one.number
        self.settle(one)
        self.settle(other)

    def retype(self):
        self.change("type", [self.any_type()])

    def relabel(self):
        self.change("label", ["", "optional", "repeated", "required"])

    def move(self):
        self.change("oneof", ["", "x", "y", "z"])

    def rekey(self):
        self.change("key", ["", *KEYS])

    def change_constants(self):
        self.file.constants = (0, *sorted(self.random.sample([1, 2, 3], self.random.randint(0, 3))))

    def replace_message(self, replacement=None):
        """Renames a message that has none inside it, or else puts another type in its place."""
        name = self.random.choice(list(self.file.messages))
        if name == "Order" or any(other.startswith(f"{name}.") for other in self.file.messages):
            return
        fields = self.file.messages.pop(name)
        if replacement is None:
            replacement = f"{name}2"
            self.file.messages[replacement] = fields
        for field in (f for fields in self.file.messages.values() for f in fields):
            field.type = replacement if field.type == name else field.type

    def drop_message(self):
        self.replace_message("bytes")

    def repackage(self):
        self.file.package += ".v2"

    def populate(self):
        for name in self.file.messages:
            for _ in range(self.random.randint(1, 6)):
                self.add_field(name)
        return self.file


FIELD_EDITS = [Editor.add_field, Editor.drop_field, Editor.retype, Editor.relabel, Editor.move]
FIELD_EDITS += [Editor.swap_numbers]
FILE_EDITS = [Editor.rekey, Editor.change_constants, Editor.replace_message, Editor.drop_message]


def edited_pair(random):
    """For the old and the new version: its text, and that of the file that it may import."""
    names = {name: [] for name in ["Order", "Order.Line", "Stop"]}
    own = Editor(random, File(random.choice(["proto2", "proto3"]), "shop", names, {}), IMPORTED)
    shared = Editor(random, File(own.file.syntax, "shared", {"Part": []}, {}), [])
    old = own.populate().text(), shared.populate().text()
    while (own.file.text(), shared.file.text()) == old:
        for _ in range(random.choice([1, 1, 1, 4])):
            if "shared.Part" in old[0] and random.random() < 0.2:
                random.choice(FIELD_EDITS)(shared)
            else:
                random.choice(FIELD_EDITS * 4 + FILE_EDITS * 2 + [Editor.repackage])(own)
    return old, (own.file.text(random.choice(["\n", "\n", " ", "\r\n"])), shared.file.text())
