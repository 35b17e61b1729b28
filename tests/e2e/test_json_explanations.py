"""What a refused JSON Schema is told: a record, its fate, a fix and the corrected text."""

import json

import pytest
from e2e.api import reference
from e2e.explaining import (
    CLOSED,
    JSON,
    TEXT,
    WHOLE,
    check,
    history,
    thing,
    tree,
)
from e2e.json_records import breaks

NULLABLE = {"type": ["integer", "null"]}
ZIP = thing(zip={"type": "string", "pattern": "^[0-9]{5}$"}) | {"required": ["zip"]}
# Old, new, level, and the example, a part of the fix, and the corrected schema.
REFUSALS = {
    "added to an open object": (
        thing(),
        thing(lane=TEXT | {"title": "Lane"}),
        "BACKWARD",
        ({"lane": 1}, "LENIENT", thing(lane={"title": "Lane"})),
    ),
    "newly required": (
        thing() | CLOSED,
        thing(lane=TEXT) | CLOSED | {"required": ["lane"]},
        "BACKWARD",
        ({}, "Make `lane` optional", thing(lane=TEXT) | CLOSED),
    ),
    "dropped though old readers require it": (
        thing(lane=TEXT) | {"required": ["lane"]},
        thing(),
        "FORWARD",
        ({}, "Keep `lane`", thing(lane=TEXT) | {"required": ["lane"]}),
    ),
    "a value dropped from a typed enum": (
        thing(s=TEXT | {"enum": ["A", "B"]}),
        thing(s=TEXT | {"enum": ["A", "C"]}),
        "BACKWARD",
        ({"s": "B"}, 'Keep `"B"`', thing(s=TEXT | {"enum": ["A", "C", "B"]})),
    ),
    "a limit inside a nullable": (
        thing(n=NULLABLE | {"maximum": 10}),
        thing(n=NULLABLE | {"maximum": 5}),
        "FULL",
        ({"n": 10}, "`maximum` of `n` back to `10`", thing(n=NULLABLE | {"maximum": 10})),
    ),
    "a type inside a union": (
        thing(a={"oneOf": [{"type": "null"}, ZIP]}),
        thing(a={"oneOf": [{"type": "null"}, ZIP | thing(zip=WHOLE)]}),
        "BACKWARD",
        (
            {"a": {"zip": "01234"}},
            "`a.zip`",
            thing(
                a={"oneOf": [{"type": "null"}, ZIP | thing(zip={"type": ["integer", "string"]})]}
            ),
        ),
    ),
    "null itself": (NULLABLE, WHOLE, "BACKWARD", (None, "`integer | null`", NULLABLE)),
}


@pytest.mark.parametrize(("old", "new", "level", "expected"), REFUSALS.values(), ids=REFUSALS)
def test_json_refusal_has_an_example_a_fix_and_a_correction(
    api, subject, old, new, level, expected
):
    api.configure(subject, compatibility=level)
    api.register(subject, old, **JSON)
    report = check(api, subject, new, **JSON)
    [problem] = report["problems"]
    example, fix, corrected = expected
    assert problem["example"] == example
    assert breaks(example, *((new, old) if problem["direction"] == "forward" else (old, new)))
    assert fix in problem["fix"]
    assert json.loads(report["corrected"]) == corrected
    api.register(subject, report["corrected"], **JSON)


def test_each_problem_has_its_own_example_or_is_called_a_rule(api, subject):
    api.register(subject, thing(a=TEXT, b=WHOLE), **JSON)
    new = thing(a=TEXT | {"minLength": 0, "maxLength": 2}, b=WHOLE | {"minimum": 0})
    problems = {it["path"]: it for it in check(api, subject, new, **JSON)["problems"]}
    assert problems["#/properties/a/maxLength"]["example"] == {"a": "text"}
    assert problems["#/properties/b/minimum"]["example"] == {"b": -1}
    assert problems["#/properties/b/minimum"]["outcome"].endswith("`/b` must be at least 0.")
    assert problems["#/properties/a/minLength"]["noExample"] == "rule"


def test_an_overlapping_alternative_is_refused_unless_lenient(api, subject):
    first, second = (thing(**{name: TEXT}) | {"required": [name]} for name in "ab")
    api.register(subject, {"oneOf": [first]}, **JSON)
    [problem] = check(api, subject, {"oneOf": [first, second]}, **JSON)["problems"]
    assert (problem["kind"], list(problem["example"])) == ("VALID_RECORD_REFUSED", ["a", "b"])
    assert check(api, subject, {"oneOf": [first, second | CLOSED]}, **JSON)["compatible"]
    api.configure(subject, compatibilityPolicy="LENIENT")
    api.register(subject, {"oneOf": [first, second]}, **JSON)


UNTYPED = {"properties": {"a": TEXT}}
MODERN = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
OVERLAPPING = {
    "closed objects": (thing(a=TEXT) | CLOSED, thing(b=TEXT) | CLOSED),
    "formats": (TEXT | {"format": "date"}, TEXT | {"format": "date-time"}),
    "null beside a schema with no type": (UNTYPED, {"type": "null"}),
}


@pytest.mark.parametrize("members", OVERLAPPING.values(), ids=OVERLAPPING)
def test_the_fix_for_an_overlap_works(api, subject, members):
    def holding(keyword, *members):
        return thing(list={"type": "array", "items": {keyword: members}})

    api.register(subject, holding("oneOf", members[0]), **JSON)
    [problem] = check(api, subject, holding("oneOf", *members), **JSON)["problems"]
    assert "change it to `anyOf`" in problem["fix"]
    api.register(subject, holding("anyOf", *members), **JSON)


FIXES = {
    "a value that fits no member": (
        {"oneOf": [WHOLE | {"minimum": 1}, {"maxLength": 9, "not": WHOLE}]},
        {"oneOf": [WHOLE | {"minimum": 1}, {"maxLength": 9, "not": WHOLE} | TEXT]},
        "BACKWARD",
        "Keep the root schema as the old schema has it",
    ),
    "an overlap in the old schema": (
        {"oneOf": [WHOLE, {"type": "number"}]},
        {"oneOf": [WHOLE]},
        "FORWARD",
        "Keep the root schema as the old schema has it (a value that fits several",
    ),
    "a type where there was none": (UNTYPED, thing(a=TEXT), "BACKWARD", "with no `type` allows"),
    "a condition": (TEXT, TEXT | {"not": {"const": "a"}}, "BACKWARD", "without `not`"),
    "a modern dependency": (
        MODERN | thing(),
        MODERN | thing() | {"dependentRequired": {"a": ["b"]}},
        "BACKWARD",
        "`dependentRequired`",
    ),
    "an unchanged keyword": (
        MODERN | {"prefixItems": [TEXT], "items": WHOLE},
        MODERN | {"items": WHOLE},
        "BACKWARD",
        "Keep the root schema as the old schema has it.",
    ),
}


@pytest.mark.parametrize(("old", "new", "level", "fix"), FIXES.values(), ids=FIXES)
def test_a_fix_speaks_of_what_has_changed(api, subject, old, new, level, fix):
    api.register(subject, old, **JSON)
    assert fix in check(api, subject, new, f"?level={level}", **JSON)["problems"][0]["fix"]


def test_a_correction_keeps_the_layout_and_passes_every_version(api, subject):
    history(api, subject, thing(n={"maximum": 9}), thing(n={"maximum": 7}), **JSON)
    text = json.dumps(thing(n={"maximum": 5}), indent=3)
    report = check(api, subject, text, "?level=BACKWARD_TRANSITIVE", **JSON)
    assert report["corrected"] == text.replace("5", "9")
    assert (report["problems"][0]["version"], report["comparedWith"]) == (2, 2)
    assert check(api, subject, text, "?version=1", **JSON)["problems"][0]["version"] == 1


@pytest.mark.parametrize(
    "definitions",
    [
        {f"d{i}": {"$ref": f"#/definitions/d{(i + 1) % 3}"} for i in range(3)},
        {
            f"d{i}": thing(**{name: {"$ref": f"#/definitions/d{min(i + 1, 399)}"} for name in "ab"})
            | {"required": ["a", "b"] if i < 399 else []}
            for i in range(400)
        },
        {"d0": {"type": "array", "minItems": 10**9}},
    ],
    ids=["a circle", "a record of 2^400 parts", "a huge array"],
)
def test_a_record_that_cannot_be_built_is_not_shown(api, subject, definitions):
    old = thing(a={"$ref": "#/definitions/d0"}) | {"required": ["a"], "definitions": definitions}
    api.register(subject, old, **JSON)
    [problem] = check(api, subject, old | {"maxProperties": 0}, **JSON)["problems"]
    assert problem["noExample"] in ("not-found", "skipped")
    assert tree(api, subject)["tree"]["fields"][0]["name"] == "a"


def test_json_tree_follows_references_arrays_and_recursion(api, subject):
    api.register(f"{subject}-stop", thing(name=TEXT | {"maxLength": 9}), **JSON)
    stops = {"type": "array", "description": "In order.", "items": {"$ref": "stop.json"}}
    trip = thing(stops=stops, next={"$ref": "#"}, mode={"enum": ["bus"], "default": "bus"})
    references = [reference("stop.json", f"{subject}-stop")]
    api.register(subject, trip | {"required": ["stops"]}, references=references, **JSON)
    stops, following, mode = tree(api, subject)["tree"]["fields"]
    assert (stops["type"], stops["doc"], stops["required"]) == ("array<object>", "In order.", True)
    assert stops["fields"] == [{"name": "name", "type": "string", "properties": {"maxLength": "9"}}]
    assert following["recursive"]
    assert mode == {"name": "mode", "type": "enum", "default": "bus", "symbols": ["bus"]}
