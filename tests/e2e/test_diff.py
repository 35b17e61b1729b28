"""tenet diff and tenet check, and schema files as people save them."""

import json

import pytest
from e2e.api import Error, compact
from e2e.commands import Tenet, printed, refused, save
from e2e.schemas import GATE, GATE_2, GATE_BAD, STOP, TRIP, field, plus, proto, record

offline = Tenet()


def load(kind):
    return {"type": "object", "properties": {"pallets": {"type": kind}}}


def tick(kind):
    return proto(f"// A comment\nmessage Tick {{\n  {kind} n = 1;\n}}")


# Extension, schemaType, and a schema, a backward compatible change and a breaking one.
CHANGES = [
    ("avsc", "AVRO", GATE, GATE_2, GATE_BAD),
    ("json", "AVRO", GATE, GATE_2, GATE_BAD),
    ("json", "JSON", load("integer"), load("number"), load("string")),
    ("proto", "PROTOBUF", tick("int32"), tick("int64"), tick("string")),
]


@pytest.mark.parametrize(("extension", "kind", "old", "good", "bad"), CHANGES)
def test_diff_check_and_the_registry_agree(api, subject, tmp_path, extension, kind, old, good, bad):
    paths = [tmp_path / f"{name}.{extension}" for name in ("old", "good", "bad")]
    save(tmp_path, dict(zip(paths, (old, good, bad), strict=True)))
    api.register(subject, old, schemaType=kind)
    online = Tenet(api.url)
    for path, schema, status in (paths[1], good, 0), (paths[2], bad, 1):
        here = offline.json("diff", paths[0], path, status=status)
        there = online.json("check", path, "--subject", subject, status=status)
        assert here["compatible"] is there["compatible"] is (status == 0)
        assert here["compatible"] is api.check(subject, schema, schemaType=kind)["is_compatible"]
        assert len(here["problems"]) == status
        assert [it | {"version": 1} for it in here["problems"]] == there["problems"]
        assert here["changes"] == there["changes"] != []
        for problem in here["problems"]:
            assert problem.keys() >= {"kind", "path", "message", "fix"}
    assert api.versions(subject) == [1]


def test_refusal_is_explained_with_a_schema_that_passes(tmp_path):
    save(tmp_path, {"old.avsc": GATE, "new.avsc": GATE_BAD})
    result = offline("diff", "old.avsc", "new.avsc", cwd=tmp_path)
    refused(result, "incompatible")
    explanation, corrected = result.stdout.split("This corrected schema passes:\n")
    for words in "READER_FIELD_MISSING_DEFAULT_VALUE at /fields/2", "Example:", "Fix:", "  + ":
        assert words in explanation
    save(tmp_path, {"new.avsc": corrected})
    assert "lane" in offline.text("diff", "old.avsc", "new.avsc", cwd=tmp_path)


def test_level_and_history_are_chosen(tmp_path):
    save(tmp_path, {"1.avsc": GATE, "2.avsc": GATE_2, "3.avsc": GATE_BAD})

    def status(*arguments):
        return offline("diff", *arguments, cwd=tmp_path).returncode

    levels = "backward", "forward", "FULL", "NONE"
    assert [status("1.avsc", "3.avsc", "--level", level) for level in levels] == [1, 0, 1, 0]
    history = "1.avsc", "2.avsc", "3.avsc"
    assert (status(*history), status(*history, "--level", "BACKWARD_TRANSITIVE")) == (0, 1)


def test_formats_that_differ_are_incompatible(tmp_path):
    save(tmp_path, {"a.json": {"type": "string"}, "b.avsc": '"string"'})
    assert not offline.json("diff", "a.json", "b.avsc", status=1, cwd=tmp_path)["compatible"]
    assert offline.json("diff", "a.json", "b.avsc", "--format", "avro", cwd=tmp_path)["compatible"]


# The file to compare, and its dependency with a type that can be changed.
TREES = {
    "avro": ("trip.avsc", TRIP, "stop.avsc", lambda it: STOP | {"fields": [field("zip", it)]}),
    "json": (
        "a/order.json",
        {"properties": {"x": {"$ref": "../b%20c/part.json#/definitions/n"}}},
        "b c/part.json",
        lambda it: {"definitions": {"n": {"type": it}}},
    ),
    "json by $id": (
        "order.json",
        {"$id": "https://a.example/s/order", "properties": {"x": {"$ref": "part"}}},
        "other-name.json",
        lambda it: {"$id": "https://a.example/s/part", "type": it},
    ),
    "protobuf": (
        "shop/v1/order.proto",
        proto('import "shop/part.proto";\nmessage Order { Part part = 1; }'),
        "shop/part.proto",
        lambda it: proto(f"message Part {{ {it.replace('boolean', 'bool')} n = 1; }}"),
    ),
}


@pytest.mark.parametrize("tree", TREES)
def test_each_side_takes_its_own_references(tmp_path, tree):
    name, schema, part_name, part = TREES[tree]
    for side, kind in ("old", "string"), ("same", "string"), ("new", "boolean"):
        save(tmp_path / side, {name: schema, part_name: part(kind)})
    old, same, new = (tmp_path / side / name for side in ("old", "same", "new"))
    assert offline.json("diff", old, same)["compatible"]
    assert not offline.json("diff", old, new, status=1)["compatible"]
    assert offline.json("diff", "-", new, lines=[old.read_text()])["compatible"]
    (tmp_path / "old" / part_name).unlink()
    refused(offline("diff", old, new), str(old), "No file was found for")


def test_references_are_also_found_under_included_folders(tmp_path):
    save(tmp_path, {"a/trip.avsc": TRIP, "shared/deep/stop.avsc": STOP, "a/broken.avsc": "{"})
    command = "diff", "a/trip.avsc", "a/trip.avsc"
    refused(offline(*command, cwd=tmp_path), "fleet.Stop", "a/broken.avsc")
    printed(offline(*command, "-I", "shared", cwd=tmp_path))
    save(tmp_path, {"tenet.json": {}})
    printed(offline(*command, cwd=tmp_path))


def test_old_version_does_not_supply_a_type_that_the_new_one_lost(tmp_path):
    inline = TRIP | {"fields": [field("stop", STOP)]}
    save(tmp_path, {"old.avsc": inline, "new.avsc": TRIP})
    refused(offline("diff", "old.avsc", "new.avsc", cwd=tmp_path), "Undefined type 'fleet.Stop'")


def test_check_says_when_there_is_nothing_to_compare_with(api, subject, tmp_path):
    path = save(tmp_path, {"g.avsc": GATE}) / "g.avsc"
    check = "check", path, "--subject", subject
    tenet = Tenet(api.url)
    result = tenet(*check)
    assert (result.returncode, "no version to compare with" in result.stderr) == (0, True)
    api.register(subject, GATE)
    api.register(subject, GATE_2)
    assert "already holds it, as version 1" in tenet.text(*check)
    save(tmp_path, {"g.avsc": GATE_BAD})
    printed(tenet(*check))
    refused(tenet(*check, "--version", 1), "incompatible")
    refused(tenet(*check, "--level", "BACKWARD_TRANSITIVE"), "incompatible")
    save(tmp_path, {"g.avsc": plus(GATE, field("n", "int", default="x"))})
    refused(tenet(*check), "g.avsc", "Invalid default")


@pytest.mark.parametrize(("extension", "kind", "schema"), [change[:3] for change in CHANGES])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_file_from_another_system_is_the_same_schema(
    api, subject, tmp_path, extension, kind, schema, line_end
):
    id_ = api.register(subject, schema, schemaType=kind)["id"]
    text = schema if isinstance(schema, str) else json.dumps(schema, indent="\t")
    name = f"Mes schémas/Entrée 1.{extension.upper()}"
    save(tmp_path, {name: "\ufeff" + text.replace("\n", line_end)})
    added = Tenet(api.url).json("schema", "add", tmp_path / name, "--subject", subject)
    assert (added["id"], added["created"]) == (id_, False)
    assert offline.json("diff", tmp_path / name, tmp_path / name)["changes"] == []


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.avsc", '{\r\n "doc": "é", "type" "int"}', ["line 2, column 21"]),
        ("a.avsc", '{\r "type": “int”}', ["line 2, column 10", "cause is typographic quotes"]),
        ("a.json", '{\n "type”: "string"}', ["line 2", "typographic quote ” may be the cause"]),
        ("a.json", '{"type":\u00a0"string"}', ["line 1, column 9", "no-break space"]),
        ("a.avsc", '{"type": "int",\n}', ["line 2, column 1", "comma before it"]),
        ("a.json", '// Note\n{"type": "string"}', ["line 1, column 1", "comments are not allowed"]),
        ("a.proto", "\nsyntax = “proto3”;", ["line 2, column 10", "cause is typographic quotes"]),
        ("a.proto", proto("message A {\n  int32 n = ;\n}"), ["line 4, column 13"]),
        ("a.proto", proto("message A {\n  B b = 1;\n}"), ["line 4, column 3", "B"]),
        ("a.avsc", compact(record("R", field("f", "strng"))), ["Undefined type 'strng'"]),
        ("a.avsc", '"int"'.encode("utf-16"), ["not UTF-8"]),
        ("a.json", '{"$id": "a", "type": "float"}', ["Not a valid JSON Schema"]),
        ("a.avsc", " \n", ["empty"]),
        ("a.json", "[" * 100_000, ["nesting"]),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_bad_file_is_named_with_the_place_and_cause(tmp_path, name, text, words):
    save(tmp_path, {name: text, "fine.avsc": GATE})
    refused(offline("diff", "fine.avsc", name, cwd=tmp_path), name, *words)


def test_registry_names_typographic_quotes_too(api, subject):
    refusal = api.try_register(subject, "{“type”: “int”}")
    assert refusal == Error(42201)
    assert "typographic quote" in refusal.message
