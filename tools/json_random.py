"""Seeded random JSON Schemas, edits to them, and values. All draw on the same few names and
numbers, so that schemas overlap and values often fit."""

import copy
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

Schema = Any
DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    7: "http://json-schema.org/draft-07/schema#",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
NAMES = ["a", "b", "c", "x1"]
PATTERNS = ["^a", "^[a-c]+$", "[0-9]", "^x"]
SCALARS: list[Any] = [None, True, False, -1, 0, 1, 2, 3, 4, 6, 0.5, 2.5]
SCALARS += ["", "a", "b", "ab", "x1", "abcd", "7"]
TYPES = ["object", "object", "array", "string", "integer", "number", "boolean", "null"]
_ONE_SCHEMA = {"not", "if", "then", "else", "contains", "propertyNames", "items"}
_ONE_SCHEMA |= {"additionalProperties", "additionalItems"}
_ONE_SCHEMA |= {"unevaluatedProperties", "unevaluatedItems"}
_NAMED_SCHEMAS = {"properties", "patternProperties", "dependencies", "dependentSchemas"}
_LISTED_SCHEMAS = {"allOf", "anyOf", "oneOf", "items", "prefixItems"}


def random_value(random: Random, depth: int = 3) -> Any:
    kind = random.random() if depth else 1
    if kind < 0.4:
        names = random.sample([*NAMES, "z"], random.randrange(4))
        return {name: random_value(random, depth - 1) for name in names}
    if kind < 0.6:
        return [random_value(random, depth - 1) for _ in range(random.randrange(4))]
    return random.choice(SCALARS)


def subschemas(schema: Schema) -> Iterator[dict[str, Any]]:
    """The schema and all that are written inside it, but for `true` and `false`."""
    if not isinstance(schema, dict):
        return
    yield schema
    for keyword, value in schema.items():
        if keyword in _NAMED_SCHEMAS or keyword == "definitions":
            children = list(value.values())
        elif keyword in _LISTED_SCHEMAS and isinstance(value, list):
            children = value
        else:
            children = [value] if keyword in _ONE_SCHEMA else []
        for child in children:
            yield from subschemas(child)


class Schemas:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.draft = self.random.choice([4, 7, 7, 7, 2019, 2020, 2020])

    def root(self) -> Schema:
        shared = self._typed("object", 1)
        return {"$schema": DRAFTS[self.draft], **self._object(2), "definitions": {"d": shared}}

    def edited(self, root: Schema) -> Schema:
        root = copy.deepcopy(root)
        for _ in range(self.random.choice([1, 1, 1, 2, 3])):
            self._edit(self.random.choice(list(subschemas(root))))
        return root

    def _edit(self, schema: dict[str, Any]) -> None:
        random = self.random
        keywords = [key for key in schema if key not in ("$schema", "definitions")]
        lists = [k for k in keywords if k in _LISTED_SCHEMAS and isinstance(schema[k], list)]
        choice = random.random()
        if choice < 0.25 and keywords:
            del schema[random.choice(keywords)]
        elif choice < 0.45 and "properties" in schema:
            name = random.choice(NAMES)
            if schema["properties"].pop(name, None) is None:
                schema["properties"][name] = self._part(1)
        elif choice < 0.6 and lists:
            member = self._tagged() if random.random() < 0.3 else self._object(1)
            schema[random.choice(lists)].append(member)
        elif choice < 0.68:
            inner = {key: schema.pop(key) for key in keywords}
            members = [inner, *([self._object(0)] if random.random() < 0.7 else [])]
            schema[random.choice(["allOf", "anyOf", "oneOf"])] = members
        elif choice < 0.75:
            schema["type"] = self._type()
        else:
            kind = schema.get("type") if random.random() < 0.8 else None
            makers = self._makers(kind if isinstance(kind, str) else random.choice(TYPES), 1)
            schema.update(random.choice(makers + self._general(1)[:2])())
        if self.draft == 4:
            for limit, flag in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")]:
                if limit not in schema:
                    schema.pop(flag, None)

    def _type(self) -> Any:
        kind = self.random.choice(TYPES)
        return kind if self.random.random() < 0.8 else sorted({kind, self.random.choice(TYPES)})

    def _part(self, depth: int, *, booleans: bool = True) -> Schema:
        """For a member or an item, where a reference cannot make an endless loop."""
        choice = self.random.random()
        if choice < 0.1:
            return {"$ref": self.random.choice(["#", "#/definitions/d"])}
        if choice < 0.16:
            return self.random.choice([True, False, {}]) if booleans and self.draft > 4 else {}
        return self._object(depth)

    def _object(self, depth: int) -> dict[str, Any]:
        random = self.random
        general = random.random() < 0.25
        if general and random.random() < 0.6:
            return random.choice(self._general(depth))()
        schema = self._typed(random.choice(TYPES if depth else TYPES[2:]), depth)
        return schema | random.choice(self._general(depth))() if general else schema

    def _tagged(self) -> dict[str, Any]:
        """A member of a union of events, which its property `c` usually tells from the others."""
        tag = {"enum": self.random.sample(range(6), self.random.choice([1, 1, 2]))}
        return {"type": "object", "properties": {"c": tag, "a": self._part(0)}, "required": ["c"]}

    def _typed(self, kind: str, depth: int) -> dict[str, Any]:
        random = self.random
        choice = random.random()
        schema = {} if choice < 0.12 else {"type": kind if choice < 0.9 else self._type()}
        makers = self._makers(kind, depth)
        if kind == "object":
            schema |= makers[0]()
        for make in random.sample(makers, min(random.choice([0, 1, 1, 2]), len(makers))):
            schema |= make()
        return schema

    def _general(self, depth: int) -> list[Callable[[], dict[str, Any]]]:
        random = self.random

        def members(keyword: str) -> Callable[[], dict[str, Any]]:
            return lambda: {keyword: [self._object(depth - 1) for _ in range(random.randint(1, 3))]}

        def condition() -> dict[str, Any]:
            keywords = ["if", *random.sample(["then", "else"], random.randint(1, 2))]
            return {keyword: self._object(depth - 1) for keyword in keywords}

        makers: list[Callable[[], dict[str, Any]]] = [
            lambda: {"enum": random.sample(SCALARS[3:], random.randint(1, 3))}
        ]
        if self.draft > 4:
            makers.append(lambda: {"const": random_value(random, 1)})
        if depth > 0:
            makers += [members("allOf"), members("anyOf"), members("oneOf"), members("oneOf")]
            makers.append(lambda: {"oneOf": [self._tagged(), self._tagged()]})
            makers += [lambda: {"not": self._object(depth - 1)}, *[condition] * (self.draft > 4)]
        return makers

    def _makers(self, kind: str, depth: int) -> list[Callable[[], dict[str, Any]]]:
        """Each makes one keyword of that type."""
        random = self.random

        def count(*keywords: str) -> Callable[[], dict[str, Any]]:
            return lambda: {random.choice(keywords): random.randrange(4)}

        def exclusive() -> dict[str, Any]:
            side, limit = random.choice(["Minimum", "Maximum"]), random.randrange(4)
            flagged = {side.lower(): limit, f"exclusive{side}": True}
            return flagged if self.draft == 4 else {f"exclusive{side}": limit}

        if kind == "object":
            return [*self._object_makers(depth - 1), count("minProperties", "maxProperties")]
        if kind == "array":
            return [*self._array_makers(depth - 1), count("minItems", "maxItems")]
        if kind == "string":
            return [count("minLength", "maxLength"), lambda: {"pattern": random.choice(PATTERNS)}]
        if kind in ("integer", "number"):
            divisors = [2, 3, 0.5]
            return [
                count("minimum", "maximum"),
                exclusive,
                lambda: {"multipleOf": random.choice(divisors)},
            ]
        return [lambda: {"default": None}]

    def _rest(self, depth: int) -> Schema:
        return self.random.choice([False, False, True]) if depth < 0 else self._part(depth)

    def _object_makers(self, depth: int) -> list[Callable[[], dict[str, Any]]]:
        random = self.random
        depth = max(depth, 0)
        modern = self.draft > 7

        def names() -> list[str]:
            return random.sample(NAMES, random.randint(1, 2))

        makers: list[Callable[[], dict[str, Any]]] = [
            lambda: {"properties": {name: self._part(depth) for name in names()}},
            lambda: {"required": names()},
            lambda: {"additionalProperties": False},
            lambda: {"additionalProperties": self._rest(random.choice([-1, 0]))},
            lambda: {"patternProperties": {random.choice(PATTERNS): self._part(0)}},
            lambda: {"dependentRequired" if modern else "dependencies": {names()[0]: names()}},
            lambda: {
                "dependentSchemas" if modern else "dependencies": {"a": {"required": names()}}
            },
        ]
        if self.draft > 4:
            makers.append(lambda: {"propertyNames": random.choice(self._makers("string", 0))()})
        if modern:
            makers.append(lambda: {"unevaluatedProperties": self._rest(random.choice([-1, 0]))})
        return makers

    def _array_makers(self, depth: int) -> list[Callable[[], dict[str, Any]]]:
        random = self.random
        listed, rest = ("items", "additionalItems")
        if self.draft == 2020:
            listed, rest = ("prefixItems", "items")
        if depth < 0:
            return [lambda: {"uniqueItems": True}]
        makers: list[Callable[[], dict[str, Any]]] = [
            # Python's jsonschema fails on a boolean `items` beside `additionalItems`.
            lambda: {"items": self._part(depth, booleans=False)},
            lambda: {listed: [self._part(0) for _ in range(random.randint(1, 2))]},
            lambda: {rest: self._rest(random.choice([-1, 0]))},
            lambda: {"uniqueItems": True},
        ]
        if self.draft > 4:
            makers.append(lambda: {"contains": self._part(0)})
        if self.draft > 7:
            makers.append(lambda: {random.choice(["minContains", "maxContains"]): 2})
            makers.append(lambda: {"unevaluatedItems": self._rest(random.choice([-1, 0]))})
        return makers
