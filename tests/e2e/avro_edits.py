"""Seeded edits of a random Avro schema, of which some are compatible and some are not."""

import copy
import json

from tools.avro_random import ADDED_FIELDS, FAMILIES, PRIMITIVES, Design, kind_of

TIMES = [("int", "date"), ("int", "time-millis"), ("long", "time-micros")] + [
    ("long", f"{zone}timestamp-{unit}") for zone in ("", "local-") for unit in ("millis", "micros")
]


def logical(random, like=None):
    """A logical type, on a primitive that resolves with `like` if that is given."""
    if kind_of(like) in ("int", "long") or (like is None and random.random() < 0.5):
        base, name = random.choice(TIMES)
        return {"type": base, "logicalType": name}
    if random.random() < 0.2:
        return {"type": "string", "logicalType": "uuid"}
    sizes = {"precision": random.choice([4, 9, 12]), "scale": random.choice([0, 2, 2, 4])}
    return {"type": "bytes", "logicalType": "decimal"} | sizes


class Editor:
    def __init__(self, design):
        self.design = design
        self.random = design.random

    def named(self, kind):
        """The types of this kind that the schema uses."""
        text = json.dumps(self.design.schema())
        types = self.design.named.values()
        return [t for t in types if t["type"] == kind and f'"name": "{t["name"]}"' in text]

    def record(self):
        return self.random.choice(self.named("record"))

    def slots(self):
        """Each place that holds a type, as a container and a key."""
        pending = [(f, "type") for record in self.named("record") for f in record["fields"][1:]]
        while pending:
            holder, key = pending.pop()
            yield holder, key
            type_ = holder[key]
            if isinstance(type_, list):
                pending += [(type_, i) for i in range(len(type_))]
            elif isinstance(type_, dict):
                pending += [(type_, k) for k in ("items", "values") if k in type_]

    def pick(self, choices):
        choices = list(choices)
        return [self.random.choice(choices)] if choices else []

    def family(self, type_):
        kind = kind_of(self.design.named.get(type_, type_) if isinstance(type_, str) else type_)
        return next(family for family in FAMILIES if kind in family)

    def fits(self, type_, union):
        return all(self.family(type_) != self.family(branch) for branch in union)

    def put(self, holder, key, type_):
        if isinstance(holder, list):
            others = holder[:key] + holder[key + 1 :]
            if holder[key] == "null" or isinstance(type_, list) or not self.fits(type_, others):
                return
        holder[key] = type_
        self.drop_defaults()

    def drop_defaults(self):
        for record in self.named("record"):
            for field in record["fields"]:
                if "default" in field and (field["type"], field["default"]) not in ADDED_FIELDS:
                    del field["default"]

    def unused_name(self):
        return f"n{self.random.getrandbits(40)}"

    def add_field(self):
        type_, default = copy.deepcopy(self.random.choice(ADDED_FIELDS))
        field = {"name": self.unused_name(), "type": type_, "default": default}
        if self.random.random() < 0.6:
            kind = self.random.choice([*PRIMITIVES, "enum", "fixed"])
            field = {"name": field["name"], "type": self.design.new(kind, 4)}
        fields = self.record()["fields"]
        fields.insert(self.random.randint(1, len(fields)), field)

    def add_logical_field(self):
        type_ = logical(self.random)
        type_ = self.random.choice([type_, ["null", type_], {"type": "array", "items": type_}])
        self.record()["fields"].append({"name": self.unused_name(), "type": type_})

    def drop_field(self):
        fields = self.record()["fields"]
        for field in self.pick(fields[1:]):
            fields.remove(field)

    def rename_field(self):
        fields = self.record()["fields"]
        for field in self.pick(fields[1:]):
            if self.random.random() < 0.5:
                field["aliases"] = [field["name"]]
                if self.random.random() < 0.2:
                    fields.append({"name": field["name"], "type": copy.deepcopy(field["type"])})
            field["name"] = self.unused_name()

    def retype(self):
        for holder, key in self.pick(self.slots()):
            kind = self.random.choice([*PRIMITIVES, "enum", "fixed", "record"])
            # A record that exists already could come to hold itself.
            make = self.design.define if kind == "record" else self.design.new
            self.put(holder, key, make(kind, 7))

    def change_logical_type(self):
        for holder, key in self.pick((h, k) for h, k in self.slots() if "logicalType" in h[k]):
            self.put(holder, key, logical(self.random, holder[key]))

    def wrap(self):
        for holder, key in self.pick(self.slots()):
            type_ = holder[key]
            wrapped = [{"type": "array", "items": type_}, {"type": "map", "values": type_}]
            wrapped += [] if type_ == "null" or isinstance(type_, list) else [["null", type_]] * 3
            self.put(holder, key, self.random.choice(wrapped))

    def change_union(self):
        for holder, key in self.pick((h, k) for h, k in self.slots() if isinstance(h[k], list)):
            union, added = holder[key], self.random.choice(PRIMITIVES)
            # Null is the way out of recursion.
            recurs = any(self.family(branch) == FAMILIES[-1] for branch in union)
            droppable = [b for b in union if b != "null" or not recurs]
            if self.fits(added, union) and self.random.random() < 0.5:
                union.append(added)
            elif len(union) > 1:
                union.remove(self.random.choice(droppable))
                holder[key] = union[0] if len(union) == 1 and self.random.random() < 0.5 else union
            self.drop_defaults()

    def change_symbols(self):
        for enum in self.pick(self.named("enum")):
            symbols = [*enum["symbols"], self.unused_name()]
            enum["symbols"] = self.random.sample(symbols, len(symbols) - self.random.randint(0, 1))
            enum.pop("default", None)
            if self.random.random() < 0.3:
                enum["default"] = enum["symbols"][0]

    def resize(self):
        for fixed in self.pick(self.named("fixed")):
            fixed["size"] += 1

    def rename_type(self):
        whole = self.random.choice(self.named("record") + self.named("enum") + self.named("fixed"))
        old = whole["name"]
        space, _, short = old.rpartition(".")
        new = self.random.choice([f"{space}.N{self.unused_name()}"] * 3 + [f"moved.{short}"])
        text = json.dumps([self.design.named, self.design.root]).replace(f'"{old}"', f'"{new}"')
        self.design.named, self.design.root = json.loads(text)
        if self.random.random() < 0.4:
            self.design.named[new]["aliases"] = [old]


EDITS = [
    Editor.add_field,
    Editor.drop_field,
    Editor.rename_field,
    Editor.retype,
    Editor.change_logical_type,
    Editor.wrap,
    Editor.change_union,
    Editor.change_symbols,
    Editor.resize,
    Editor.rename_type,
]


def edited_pair(random):
    """Two texts. Most differ by one edit, so that an example can fail for no other reason."""
    design = Design(random)
    for step in (Editor.add_field, Editor.add_logical_field, Editor.add_logical_field):
        step(Editor(design))
    old = json.dumps(design.schema())
    while json.dumps(design.schema()) == old:
        for edit in random.choices(EDITS, k=random.choice([1, 1, 1, 4])):
            edit(Editor(design))
    return old, json.dumps(design.schema(), indent=random.choice([None, 2]))
