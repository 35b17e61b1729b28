"""What a refused .proto file is told: a record, its fate, a fix and the corrected text."""

import base64
from random import Random

import pytest
from e2e import protobuf_oracle
from e2e.api import reference
from e2e.verdicts import Audit, Side, report_on


def proto2(body, rest=""):
    return f'syntax = "proto2"; message M {{ {body} }} {rest}'.strip()


def proto3(body, rest=""):
    return proto2(body, rest).replace("proto2", "proto3")


@pytest.fixture
def explain(api, subject):
    def run(old, new, level="BACKWARD"):
        return Audit(api, protobuf_oracle).run(subject, Side(old), Side(new), level, Random(0))

    return run


PAIR = "oneof o { string a = 1; string b = 2; }"
# The old and the new file, the level, the last problem's example, outcome and fix, and the
# correction.
CASES = {
    "misread": (
        proto3("int32 a = 1; reserved 2 to 4;"),
        proto3("sint32 a = 1;"),
        "FULL",
        {"a": 150},
        "In `a`, 150 would be read as 75.",
        "Change the type of `a` back to `int32`, or give it the new number 5 and reserve 1.",
        proto3("sint32 a = 5; reserved 1;"),
    ),
    "unparsable": (
        proto3("string a = 1;"),
        proto3("M a = 1;"),
        "BACKWARD",
        {"a": "text"},
        "The new schema rejects it: `a` cannot be parsed as `M`.",
        "Change the type of `a` back to `string`, or give it the new number 2 and reserve 1.",
        proto3("M a = 2; reserved 1;"),
    ),
    "numbered anew": (
        proto3("int32 a = 1; string b = 2; bool c = 3;"),
        proto3("int32 a = 1; float n = 2; string b = 3; bool c = 4;"),
        "BACKWARD",
        {"c": True},
        'In `c`, true would be read as "".',
        "Give `c` its number 3 again, and any new field an unused number.",
        proto3("int32 a = 1; float n = 5; string b = 2; bool c = 3;"),
    ),
    "made singular": (
        proto3("repeated int32 a = 18999;"),
        proto3("int32 a = 18999;"),
        "BACKWARD",
        {"a": [150, 151]},
        "In `a`, [150, 151] would be read as 0.",
        "Change the type of `a` back to `repeated int32`, or give it the new number 20000 and "
        "reserve 18999.",
        proto3("int32 a = 20000; reserved 18999;"),
    ),
    "member retyped": (
        proto3(PAIR),
        proto3("oneof o { string a = 1; bool b = 2; }"),
        "BACKWARD",
        {"b": "text"},
        'In `b`, "text" would be lost.',
        "Change the type of `b` back to `string`, and put the new type in a new field.",
        proto3(PAIR),
    ),
    "member dropped": (
        proto3(PAIR),
        proto3('oneof o { string a = 1; } reserved 2 to 3; reserved "b";'),
        "BACKWARD",
        {"b": "text"},
        'In `b`, "text" would be lost: the new schema finds no member of `o` set.',
        "Keep `b` in the oneof `o`, and mark it `deprecated` if it is no longer used.",
        proto3(f"{PAIR} reserved 3;"),
    ),
    "fields joined": (
        proto3("string a = 1; string b = 2;"),
        proto3(PAIR),
        "BACKWARD",
        {"a": "text", "b": "text"},
        'In `a`, "text" would be lost: the new schema keeps only the last member of `o`.',
        "Keep `b` out of the oneof `o`.",
        proto3("oneof o { string a = 1; } optional string b = 2;"),
    ),
    "required added": (
        proto2("required bool a = 1;"),
        proto2("required bool a = 1; required string b = 2;"),
        "FULL",
        {"a": True},
        "The new schema rejects it: it lacks the required `b`.",
        "Make `b` optional.",
        proto2("required bool a = 1; optional string b = 2;"),
    ),
    "required dropped with its enum": (
        proto2("required E a = 1;", "enum E { X = 1; }"),
        proto2("reserved 1;"),
        "FORWARD",
        {},
        "The old schema rejects it: it lacks the required `a`.",
        "Keep `a`: a required field can never be dropped.",
        proto2("required E a = 1;") + "\nenum E {\n  X = 1;\n}",
    ),
    "required enum narrowed": (
        proto2("required E a = 1;", "enum E { X = 1; Y = 2; }"),
        proto2("required E a = 1;", "enum E { X = 1; }"),
        "BACKWARD",
        {"a": "Y"},
        "The new schema rejects it: it requires `a`, and cannot read Y there.",
        "Keep the constants of `E` as they were, since `a` is required.",
        None,
    ),
    "message dropped": (
        proto3("message N { int32 a = 1; }"),
        proto3("int32 b = 1;"),
        "BACKWARD",
        {"a": 150},
        "The new schema has no message `N` to read it as.",
        "Keep the message `M.N`, even if nothing uses it.",
        proto3("int32 b = 1; message N { int32 a = 1; }"),
    ),
    "message renamed": (
        proto3("map<string, A> a = 1;", "message A { .A a = 1; }"),
        proto3("map<string, B> a = 1;", "message B { .B a = 1; }"),
        "FULL",
        None,
        None,
        "Keep the name `A` instead of `B`.",
        proto3("map<string, A> a = 1;", "message A { .A a = 1; }"),
    ),
    "package changed": (
        proto3(".a.M m = 1;", "package a;"),
        proto3(".b.c.M m = 1;", "package b.c;"),
        "BACKWARD",
        None,
        None,
        "Keep the package `a`.",
        proto3(".a.M m = 1;", "package a;"),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_example_outcome_fix_and_correction(explain, name):
    old, new, level, example, outcome, fix, corrected = CASES[name]
    report = explain(old, new, level)
    problem = report["problems"][-1]
    assert [problem.get(key) for key in ("example", "outcome", "fix")] == [example, outcome, fix]
    assert problem.get("noExample") == (None if outcome else "rule")
    assert report.get("corrected") == corrected


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_correction_keeps_comments_and_layout(api, subject, line_break):
    old = proto3(f"int32 id = 3; {PAIR}")
    lines = [
        '\ufeffsyntax = "proto3"; // message M { }',
        "message M {",
        '\toption (note) = { text: "};" };',
        '\tstring id = @3@4@ [json_name = "= 3;"]; // Who.',
        "\toneof o {",
        "\t\tstring a = 1; // Stays.@@\n\t\tstring b = 2;@",
        "\t}@@\n\treserved 3;@",
        "}",
    ]
    parts = "\n".join(lines).replace("\n", line_break).split("@")
    new, corrected = (
        "".join(p for i, p in enumerate(parts) if i % 3 != skipped) for skipped in (2, 1)
    )
    assert (
        report_on(api, subject, "PROTOBUF", Side(old), Side(new), "BACKWARD")["corrected"]
        == corrected
    )


def test_a_restored_message_loses_a_default_that_its_enum_has_lost(explain):
    old = proto2("message N { optional E e = 1 [default = Y]; }", "enum E { X = 1; Y = 2; }")
    report = explain(old, proto2("optional E e = 1;", "enum E { X = 1; }"))
    assert "message N { optional E e = 1; }" in report["corrected"]


def test_no_correction_is_offered_that_protoc_would_refuse(explain):
    old = proto2("required E a = 1;", "enum E { X = 1; }")
    assert "corrected" not in explain(old, proto2("", "enum F { X = 1; }"))


def test_a_descriptor_is_corrected_as_text(api, subject):
    file = protobuf_oracle.load(Side(proto3("string a = 1;"))).file
    descriptor = Side(base64.b64encode(file.serialized_pb).decode())
    report = report_on(
        api, subject, "PROTOBUF", Side(proto3("int32 a = 1;")), descriptor, "BACKWARD"
    )
    assert '  string a = 2 [json_name = "a"];\n  reserved 1;\n' in report["corrected"]


def importing(api, subject, own, *versions):
    api.configure(f"{subject}-part", compatibility="NONE")
    for text in versions:
        version = api.register(f"{subject}-part", text, schemaType="PROTOBUF")["version"]
        yield Side(own, [reference("part.proto", f"{subject}-part", version)], {"part.proto": text})


def chain(length, last):
    links = "".join(f"message T{i} {{ repeated T{i + 1} t = 1; }}" for i in range(length))
    return f'syntax = "proto3"; {links} message T{length} {{ T0 again = 1; {last} a = 2; }}'


USES_CHAIN = proto3("map<string, T0> all = 1;", 'import "part.proto";')


def test_an_example_leads_into_an_imported_message(api, subject):
    sides = importing(api, subject, USES_CHAIN, chain(1, "float"), chain(1, "fixed32"))
    report = Audit(api, protobuf_oracle).run(subject, *sides, "BACKWARD", Random(0))
    (problem,) = [problem for problem in report["problems"] if problem["path"] == "#/T1/2"]
    assert (problem["exampleType"], problem["example"]) == ("M", {"all": {"": {"t": [{"a": 1.5}]}}})
    assert problem["outcome"] == "In `all[0].value.t[0].a`, 1.5 would be read as 1069547520."
    assert problem["fix"].endswith("(in the imported file `part.proto`).")


def test_a_path_too_deep_for_a_record_has_no_example(api, subject):
    sides = importing(api, subject, USES_CHAIN, chain(12_000, "float"), chain(12_000, "bool"))
    problems = report_on(api, subject, "PROTOBUF", *sides, "BACKWARD")["problems"]
    assert {problem["noExample"] for problem in problems} <= {"not-found", "skipped"}


def test_a_file_that_only_forwards_is_compared_by_what_it_stands_for(api, subject):
    own = 'syntax = "proto3"; import public "part.proto";'
    sides = importing(api, subject, own, proto3("int32 a = 1;"), proto3("string a = 1;"))
    (problem,) = report_on(api, subject, "PROTOBUF", *sides, "BACKWARD")["problems"]
    assert (problem["path"], problem["example"]) == ("#/M/1", {"a": 150})


def test_a_field_that_becomes_an_extension_is_compared(explain):
    new = proto2("extensions 5;", "extend M { optional string a = 5; }")
    (problem,) = explain(proto2("optional int32 a = 5;"), new)["problems"]
    assert problem["outcome"] == "In `a`, 150 would be lost."


def test_the_extensions_of_an_imported_message_are_compared(api, subject):
    parts = (
        proto2("extensions 5;", f"extend M {{ optional {t} a = 5; }}") for t in ("bool", "float")
    )
    own = 'import "part.proto"; message Own { optional M m = 1; }'
    report = report_on(api, subject, "PROTOBUF", *importing(api, subject, own, *parts), "BACKWARD")
    assert [problem["path"] for problem in report["problems"]] == ["#/M/5", "#/Own/1"]


def test_a_file_that_libprotobuf_refuses_still_gets_a_fix(api, subject):
    old, new = (Side(proto3(f"{t} a = 1; int32 b = 2; reserved 2;")) for t in ("int32", "string"))
    (problem,) = report_on(api, subject, "PROTOBUF", old, new, "BACKWARD")["problems"]
    assert problem["noExample"] == "not-found"
    assert problem["fix"].endswith("give it the new number 3 and reserve 1.")


def test_field_tree(api, subject):
    text = """package a; import "confluent/meta.proto"; option java_package = "com.a";
    message M {
      required int32 id = 1 [default = 7, (confluent.field_meta) = { doc: "Who" }];
      oneof o { .a.M.E kind = 3 [deprecated = true]; }
      map<string, M> more = 2;
      reserved 9, 5 to 6;
      enum E { X = 1; }
    }"""
    api.register(subject, text, schemaType="PROTOBUF")
    tree = api.get(f"/tenet/v1/subjects/{subject}/versions/1/fields")["tree"]
    assert tree["properties"] == {
        "syntax": "proto2",
        "package": "a",
        "imports": "confluent/meta.proto",
        "java_package": "com.a",
    }
    message, enum = tree["fields"]
    assert message["properties"] == {"reserved": "5 to 6, 9"}
    assert message["fields"] == [
        {"name": "id", "type": "int32", "number": 1, "required": True, "doc": "Who", "default": 7},
        {"name": "more", "type": "map<string, M>", "number": 2, "recursive": True},
        {
            "name": "kind",
            "type": "M.E",
            "number": 3,
            "symbols": ["X = 1"],
            "properties": {"oneof": "o", "deprecated": "true"},
        },
    ]
    assert enum == {"name": "M.E", "type": "enum", "symbols": ["X = 1"]}


@pytest.mark.parametrize(
    ("looked_up", "kind"),
    [
        (proto3(".M a = 1; bool b = 2;"), "spelling"),
        (proto3("bool b = 2; M a = 1;"), "spelling"),
        (proto3("M a = 1; bool c = 2;"), "renamed"),
        (proto3("M a = 1; bool b = 2;", 'option go_package = "m";'), "property"),
    ],
)
def test_why_a_lookup_fails(api, subject, looked_up, kind):
    api.register(subject, proto3("M a = 1; bool b = 2;"), schemaType="PROTOBUF")
    body = {"schema": looked_up, "schemaType": "PROTOBUF"}
    nearest = api.post(f"/tenet/v1/subjects/{subject}/nearest", body)
    assert [change["kind"] for change in nearest["differences"]] == [kind]
