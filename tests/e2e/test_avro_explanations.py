"""What a refused Avro schema is told: a record, its fate, a fix and the corrected text."""

import json
from random import Random

import pytest
from e2e import avro_oracle
from e2e.api import Error, compact, reference
from e2e.commands import run
from e2e.schemas import decimal, field, record
from e2e.verdicts import Audit, Side, ask, report_on

from tools.cluster import wait_for


def holding(type_, **more):
    return record("R", field("x", type_, **more))


def logical(name, base="long"):
    return {"type": base, "logicalType": name}


def enum(*symbols, **more):
    return {"type": "enum", "name": "E", "symbols": list(symbols), **more}


def fixed(size):
    return {"type": "fixed", "name": "F", "size": size}


def array(items):
    return {"type": "array", "items": items}


def side(schema):
    return Side(schema if isinstance(schema, str) else compact(schema))


@pytest.fixture
def explain(api, subject):
    def audited(old, new, level="BACKWARD"):
        return Audit(api, avro_oracle).run(subject, side(old), side(new), level, Random(0))

    return audited


ID, TEXT = field("id", "int"), field("text")
REJECTS = "The new schema rejects it: "
# The old and the new schema, the level, the first problem's outcome and fix, and the correction.
CASES = {
    "field added": (
        record("R", ID),
        record("R", ID, field("lane", "int")),
        "BACKWARD",
        REJECTS + "it lacks `lane`, which has no default.",
        "Give `lane` a default, such as 0.",
        record("R", ID, field("lane", "int", default=0)),
    ),
    "field added inside a union": (
        holding(["null", array(record("S", ID))]),
        holding(["null", array(record("S", ID, TEXT))]),
        "BACKWARD",
        REJECTS + "it lacks `x[0].text`, which has no default.",
        'Give `text` a default, such as "".',
        holding(["null", array(record("S", ID, TEXT | {"default": ""}))]),
    ),
    "field renamed": (
        record("R", field("userId", "int"), TEXT),
        record("R", TEXT, field("user_id", "int")),
        "BACKWARD",
        REJECTS + "it lacks `user_id`, which has no default.",
        "If `user_id` is the new name of `userId`, give it that alias; "
        "otherwise give it a default.",
        record("R", TEXT, field("user_id", "int", aliases=["userId"])),
    ),
    "field renamed under FULL": (
        record("R", TEXT),
        record("R", field("body", aliases=["text"])),
        "FULL",
        "The old schema rejects it: it lacks `text`, which has no default.",
        "Drop `text` in two steps: first register a version that keeps it with a default, "
        "then one without it.",
        record("R", field("body", default=""), TEXT | {"default": ""}),
    ),
    "field dropped with the definition of its type": (
        record("R", field("in", record("a.S", field("x", enum("A")))), field("y", "a.E")),
        record("R", field("in", record("a.S")), field("y", enum("A") | {"name": "a.E"})),
        "FORWARD",
        "The old schema rejects it: it lacks `in.x`, which has no default.",
        "Drop `x` in two steps: first register a version that keeps it with a default, "
        "then one without it.",
        record(
            "R",
            field("in", record("a.S", field("x", enum("A") | {"name": "a.E"}, default="A"))),
            field("y", "a.E"),
        ),
    ),
    "two fields that read one": (
        record("R", TEXT),
        record("R", TEXT, field("body", aliases=["text"])),
        "BACKWARD",
        REJECTS + "`body` and another field both claim one value, and have no default.",
        "Remove the alias `text` from `body`.",
        record("R", TEXT, field("body", default="")),
    ),
    "default that is no symbol": (
        record("R"),
        holding(enum("A"), default="B"),
        "BACKWARD",
        REJECTS + "it lacks `x`, whose default is not a value of its type.",
        'Give `x` a default that is a value of its type, such as "A".',
        holding(enum("A"), default="A"),
    ),
    "number narrowed": (
        holding("long"),
        holding("int"),
        "BACKWARD",
        REJECTS + "`x` is 3000000000 of type `long`, which cannot be read as `int`.",
        "Change the type of `x` back to `long`, "
        "and put the new type in a new field with a default.",
        holding("long"),
    ),
    "no longer nullable": (
        holding(["null", "string"]),
        holding("string"),
        "BACKWARD",
        REJECTS + "`x` is null, which cannot be read as `string`.",
        "Change the type of `x` back to `null | string`, or to a union that also has `null`.",
        holding(["string", "null"]),
    ),
    "branch dropped": (
        holding(["null", record("S", ID), "int"]),
        holding(["null", "int"]),
        "BACKWARD",
        REJECTS + "`x` is of type `S`, which cannot be read as `null | int`.",
        "Keep `S` in the union of `x`.",
        holding(["null", "int", record("S", ID)]),
    ),
    "symbols dropped": (
        holding(enum("A", "B", "C")),
        holding(enum("A")),
        "BACKWARD",
        REJECTS + "`x` is `B`, which is not one of that schema's symbols.",
        "Keep `B` and `C` in `E`, or give that enum a default symbol.",
        holding(enum("A", "B", "C")),
    ),
    "symbol added": (
        holding(enum("A")),
        holding(enum("A", "B")),
        "FORWARD",
        "The old schema rejects it: `x` is `B`, which is not one of that schema's symbols.",
        "Add `B` in two steps: first register a version that only gives `E` a default symbol, "
        "then one with the new symbols.",
        holding(enum("A", default="A")),
    ),
    "record renamed": (
        record("a.R", ID),
        record("a.S", ID),
        "BACKWARD",
        REJECTS + "the value is of type `R`, which cannot be read as `S`.",
        "Give `S` the alias `a.R`.",
        record("a.S", ID) | {"aliases": ["a.R"]},
    ),
    "recursive record renamed under FULL": (
        record("R", field("next", ["null", "R"])),
        record("S", field("next", ["null", "S"])),
        "FULL",
        "The old schema rejects it: the value is of type `S`, which cannot be read as `R`.",
        "Keep the name `R` instead of `S`.",
        record("R", field("next", ["null", "R"])),
    ),
    "fixed resized": (
        holding(fixed(4)),
        holding(fixed(8)),
        "BACKWARD",
        REJECTS + "`x` has 4 bytes, not 8.",
        "Keep the size of `F` at 4, and put values of another size in a new field.",
        holding(fixed(4)),
    ),
    "decimal scale": (
        holding(decimal(9, 2)),
        holding(decimal(12, 4)),
        "BACKWARD",
        "In `x`, 12.34 would be read as 0.1234.",
        "Keep the scale of `x` at 2, and put `decimal(12,4)` in a new field with a default.",
        holding(decimal(12, 2)),
    ),
    "decimal precision": (
        holding(decimal(9, 2)),
        holding(decimal(4, 2)),
        "BACKWARD",
        "In `x`, 123.45 would be rounded or rejected: the new schema holds only 4 digits.",
        "Keep the precision of `x` at 9.",
        holding(decimal(9, 2)),
    ),
    "time unit": (
        holding(logical("timestamp-millis")),
        holding(logical("timestamp-micros")),
        "BACKWARD",
        "In `x`, 2024-01-15 10:30:00 UTC would be read as 1970-01-20 17:41:54.6 UTC.",
        "Keep `x` as `timestamp-millis`, and put `timestamp-micros` in a new field with a default.",
        holding(logical("timestamp-millis")),
    ),
    "another schema altogether": (
        '"int"',
        '"string"',
        "BACKWARD",
        REJECTS + "the value is 1 of type `int`, which cannot be read as `string`.",
        "Keep the type `int`, or register this schema under another subject.",
        None,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_outcome_fix_and_correction(explain, name):
    old, new, level, outcome, fix, corrected = CASES[name]
    report = explain(old, new, level)
    assert (report["problems"][0]["outcome"], report["problems"][0]["fix"]) == (outcome, fix)
    assert report.get("corrected") == (corrected and compact(corrected))


def test_the_two_steps_that_drop_a_field_under_full(api, subject):
    api.configure(subject, compatibility="FULL")
    before, after = record("R", ID, TEXT), record("R", ID)
    first_step = report_on(api, subject, "AVRO", side(before), side(after), "FULL")["corrected"]
    assert json.loads(first_step) == record("R", ID, TEXT | {"default": ""})
    assert api.try_register(subject, after) == Error(40901)
    api.register(subject, first_step)
    (problem,) = ask(api, subject, "AVRO", side(after), "FULL_TRANSITIVE")["problems"]
    assert (
        problem["fix"] == "Keep `text`: an earlier version needs it, and the level is transitive."
    )
    assert api.register(subject, after)["version"] == 3


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_correction_keeps_comments_and_layout(api, subject, line_break):
    lines = [
        "\ufeff// A stop, [with] {brackets}.",
        '{ "type": "record", "name": "R", "fields": [',
        '\t{"name": "id", /* "type": */ "type": "int", "doc": "a \\"}\\\\"}, // kept',
        "\t{",
        '\t\t"name": "lane",',
        '\t\t"type": ["null", "int"]@,\n\t\t"default": null@',
        '\t}@,\n\t{"name": "text", "type": "string", "default": ""}@',
        "]}",
    ]
    parts = "\n".join(lines).replace("\n", line_break).split("@")
    report = report_on(
        api, subject, "AVRO", side(record("R", ID, TEXT)), Side("".join(parts[::2])), "FULL"
    )
    assert report["corrected"] == "".join(parts)


def test_a_problem_inside_a_reference_is_shown_but_not_edited(api, subject):
    api.configure(f"{subject}-stop", compatibility="NONE")
    sides = []
    for stop in record("Stop", ID), record("Stop", ID, TEXT):
        version = api.register(f"{subject}-stop", stop)["version"]
        references = [reference("Stop", f"{subject}-stop", version)]
        sides.append(Side(compact(holding("Stop")), references, {"Stop": compact(stop)}))
    report = Audit(api, avro_oracle).run(subject, *sides, "BACKWARD", Random(0))
    (problem,) = report["problems"]
    assert problem["example"] == {"x": {"id": 1}}
    assert problem["fix"].endswith("(in the referenced schema of `Stop`).")
    assert "corrected" not in report


def test_each_example_fails_for_its_own_reason_alone(explain):
    old = record("R", field("a", enum("A", "B")), field("b", ["null", "int"]))
    new = record("R", field("a", enum("B")), field("b", "int"))
    examples = [problem["example"] for problem in explain(old, new)["problems"]]
    assert examples == [{"a": "A", "b": {"int": 1}}, {"a": "B", "b": None}]


def test_the_console_producer_takes_an_example(explain, tmp_path):
    old = record(
        "a.R",
        field("p", decimal(9, 2)),
        field(
            "u", ["null", record("S", field("m", {"type": "map", "values": ["null", fixed(2)]}))]
        ),
    )
    (problem,) = explain(old, compact(old).replace('"size":2', '"size":3'))["problems"]
    assert problem["example"] == {"p": "\x04\xd2", "u": {"a.S": {"m": {"key": {"a.F": "aa"}}}}}
    (file := tmp_path / "old.avsc").write_text(compact(old))
    result = run("validate", "--schema", file, lines=[problem["example"]])
    assert result.returncode == 0, result.stderr


def nested(depth, innermost):
    for level in range(depth):
        innermost = record(f"N{level}", field("x", innermost))
    return innermost


def doubling(depth, leaf):
    """Its smallest record has 2 to the power of `depth` values."""
    inner = record("N0", field("x", leaf))
    for level in range(1, depth):
        inner = record(f"N{level}", field("a", inner), field("b", f"N{level - 1}"))
    return inner


def wide(count, last):
    return record("R", *(field(f"f{i}", "int") for i in range(count)), field("last", last))


@pytest.mark.parametrize(
    "shape", [lambda t: nested(160, t), lambda t: wide(15_000, t)], ids=["deep", "wide"]
)
def test_large_schemas_get_an_example_and_a_correction(explain, shape):
    report = explain(shape("long"), shape("int"))
    assert "example" in report["problems"][0]
    assert json.loads(report["corrected"]) == shape("long")


@pytest.mark.parametrize(
    ("shape", "reason"),
    [
        (lambda t: record("R", field("again", "R"), field("x", t)), "rule"),
        (lambda t: record("R", field("none", enum()), field("x", t)), "rule"),
        (lambda t: record("R", field("huge", fixed(2_000_000_000)), field("x", t)), "not-found"),
        (lambda t: doubling(100, t), "not-found"),
    ],
    ids=["endless", "empty enum", "huge fixed", "doubling"],
)
def test_says_why_there_is_no_example(api, subject, shape, reason):
    report = report_on(api, subject, "AVRO", side(shape("long")), side(shape("int")), "BACKWARD")
    (problem,) = report["problems"]
    assert (problem["noExample"], "example" in problem) == (reason, False)
    assert problem["fix"].startswith("Change the type of `x` back to `long`")


def test_a_long_chain_of_names_is_not_restored_by_recursion(api, subject):
    links = [record(f"T{i}", field("x", array(f"T{i - 1}" if i else "int"))) for i in range(9_000)]
    old = record("R", field("all", ["null", *links], default=None), field("last", "T8999"))
    report = report_on(api, subject, "AVRO", side(old), side(record("R")), "FORWARD")
    assert report["problems"][0]["example"] == {}
    assert "corrected" not in report


def test_field_tree(api, subject):
    java = {"type": "string", "avro.java.string": "String"}
    api.register(
        subject,
        record(
            "a.R",
            field("name", java, doc="Who", aliases=["old"]),
            field("price", ["null", decimal(9, 2)], default=None),
            field("stops", array(record("b.Stop", field("kind", enum("A", "B", default="A"))))),
            field("next", ["null", "a.R", "b.Stop"]),
        )
        | {"doc": "A trip"},
    )
    tree = api.get(f"/tenet/v1/subjects/{subject}/versions/1/fields")["tree"]
    name, price, stops, following = tree.pop("fields")
    assert tree == {"type": "R", "doc": "A trip", "properties": {"namespace": "a"}}
    assert name == field(
        "name", required=True, doc="Who", aliases=["old"], properties={"avro.java.string": "String"}
    )
    assert price == field("price", "null | decimal(9,2)", default=None)
    assert (stops["type"], stops["properties"]) == ("array<Stop>", {"namespace": "b"})
    assert stops["fields"] == [
        field("kind", "E", required=True, symbols=["A", "B"], properties={"enum default": "A"})
    ]
    assert [(f["name"], "recursive" in f) for f in following["fields"]] == [
        ("a.R", True),
        ("b.Stop", False),
    ]


@pytest.mark.parametrize(
    ("looked_up", "kinds", "words"),
    [
        (record("R", ID | {"doc": "New"}, TEXT), ["doc"], "doc of `id`"),
        (record("R", ID, TEXT) | {"doc": "New"}, ["doc"], "doc of the schema"),
        (
            record("R", ID, field("text", {"type": "string", "avro.java.string": "String"})),
            ["property"],
            "`avro.java.string` of `text`",
        ),
        (record("R", TEXT, ID), ["order"], "another order"),
        (record("R", ID, TEXT, namespace="a"), ["property"], "`namespace`"),
        (record("R", ID, TEXT) | {"doc": ""}, ["spelling"], "normalis"),
    ],
)
def test_why_a_lookup_fails(api, subject, looked_up, kinds, words):
    api.register(subject, record("R", ID, TEXT))
    # Other tests may have used up the time for explaining.
    wait_for(lambda: words in api.lookup(subject, looked_up).message, words)
    nearest = api.post(f"/tenet/v1/subjects/{subject}/nearest", {"schema": compact(looked_up)})
    assert [change["kind"] for change in nearest["differences"]] == kinds
