"""The routes that explain, and the explanations that end Confluent's messages."""

import json

import pytest
from e2e.access import add_rules, as_admin, new_user, on_subject, remove_rules
from e2e.api import Api, Error, reference, request_body
from e2e.contract import take_tour
from e2e.explaining import (
    CLOSED,
    JSON,
    TEXT,
    WHOLE,
    check,
    diff,
    history,
    kinds,
    nearest,
    thing,
    tree,
)
from e2e.schemas import ADDRESS, USER, field, proto, record, revision


@pytest.fixture(scope="module")
def shared_server(new_server):
    """Its own, so that no other test's errors have used up its time for explaining."""
    with new_server() as server:
        yield server


def sharing_a_large_type(form, uses):
    """Each of the fields repeats 100 KB of its type."""
    word, names = "x" * 100_000, [f"f{n}" for n in range(uses)]
    if form == "JSON":
        fields = {name: {"$ref": "#/definitions/E"} for name in names}
        return thing(**fields) | {"definitions": {"E": TEXT | {"description": word}}}
    if form == "AVRO":
        enum = {"type": "enum", "name": "E", "symbols": [word]}
        return record("R", field("e", enum), *(field(name, "E") for name in names))
    fields = "".join(f"E {name} = {n + 1};" for n, name in enumerate(names))
    return proto(f"enum E {{ {word} = 0; }} message M {{ {fields} }}")


@pytest.mark.parametrize("form", ["AVRO", "JSON", "PROTOBUF"])
def test_a_large_type_in_many_fields_is_not_written_out_for_each(api, subject, form):
    history(api, subject, *(sharing_a_large_type(form, n) for n in (200, 3000)), schemaType=form)
    cut = tree(api, subject, 1)
    assert len(json.dumps(cut)) < 1_000_000
    assert '"truncated": true' in json.dumps(cut)
    assert "max-check-steps" in tree(api, subject, 2).message
    report = check(api, subject, sharing_a_large_type(form, 3000), schemaType=form)
    assert report["compatible"]
    assert "tree" not in report
    found = nearest(api, subject, sharing_a_large_type(form, 3001), schemaType=form)
    assert found["version"] == 2
    assert "too large to compare" in found["differences"][0]["message"]


def test_check_serves_a_new_subject_and_known_content(api, subject):
    report = check(api, subject, revision(1))
    assert (report["valid"], report["compatible"], "existing" in report) == (True, True, False)
    assert report["tree"]["fields"][0]["name"] == "f1"
    assert api.versions(subject) == Error(40401)
    history(api, subject, '"int"', '"string"')
    report = check(api, subject, '"int"')
    assert (report["compatible"], report["existing"]["version"]) == (True, 1)
    [problem] = check(api, subject, TEXT, **JSON)["problems"]
    assert problem["kind"] == "SCHEMA_TYPE_CHANGED"


def test_check_reports_a_reserved_name(api, subject):
    api.configure(subject, validateFields=True)
    metadata = {"properties": {"confluent:reserved": "f1"}}
    report = check(api, subject, revision(1), metadata=metadata)
    assert (report["compatible"], report["problems"][0]["kind"]) == (False, "RESERVED_FIELD")


@pytest.mark.parametrize(
    ("kind", "text", "place"),
    [
        ("AVRO", '{\n"type": ]', (2, 9)),
        ("AVRO", '{"doc":"éééé", x}', (1, 16)),
        ("AVRO", '{\r"doc":"e",\r x}', (3, 2)),
        ("AVRO", "\ufeff{ x}", (1, 3)),
        ("JSON", '\ufeff{"minimum":"x"}', (1, 2)),
        ("JSON", '{\r "minimum":"x"}', (2, 2)),
        ("AVRO", '{"type":"record","name":"R","fields":[\n {"name":"a","type":"strin"}]}', (2, 2)),
        ("JSON", '{\r\n "properties":{"é":{"minimum":"x"}}}', (2, 21)),
        ("PROTOBUF", proto("message M { Missing m = 1; }"), (3, 13)),
    ],
)
def test_an_invalid_schema_has_a_line_and_column(api, subject, kind, text, place):
    report = check(api, subject, text, schemaType=kind)
    assert (report["valid"], report["compatible"]) == (False, False)
    assert (report["error"]["line"], report["error"]["column"]) == place


DIFFS = {
    "AVRO": (
        record("R", field("a"), field("b", "int"), field("c", "double")),
        record("R", field("z", aliases=["a"]), field("b", "long"), field("d", "bytes")),
    ),
    "JSON": (thing(a=TEXT, b=WHOLE, c=WHOLE), thing(z=TEXT, b={"type": "number"}, d=TEXT)),
    "PROTOBUF": (
        proto("message R { string a = 1; int32 b = 2; double c = 3; }"),
        proto("message R { string z = 1; int64 b = 2; bytes d = 4; }"),
    ),
}


@pytest.mark.parametrize("kind", DIFFS)
def test_diff_names_what_was_added_removed_renamed_and_retyped(api, subject, kind):
    history(api, subject, *DIFFS[kind], schemaType=kind)
    changes = {
        (what, path.removeprefix("R.")) for what, path in kinds(diff(api, subject)["changes"])
    }
    changes.discard(("property", "z"))
    assert changes == {("renamed", "z"), ("retyped", "b"), ("added", "d"), ("removed", "c")}
    assert diff(api, subject, "?from=2&to=2")["changes"] == []


def test_diff_lists_referrers_and_crosses_subjects(api, subject):
    history(api, subject, ADDRESS, record("Addr", field("city"), field("zip")))
    api.register(f"{subject}-user", USER, references=[reference("Addr", subject)])
    answer = diff(api, subject)
    assert answer["from"]["referencedBy"] == [{"subject": f"{subject}-user", "version": 1}]
    assert answer["to"]["referencedBy"] == []
    api.register(f"{subject}-copy", ADDRESS)
    assert kinds(diff(api, subject, f"?toSubject={subject}-copy")["changes"]) == [
        ("removed", "zip")
    ]


STORED = record("U", field("a"), field("b", "int", doc="Count"))
MISSES = {
    "avro.java.string": (
        record("U", field("a", TEXT | {"avro.java.string": "String"}), STORED["fields"][1]),
        ("property", "a"),
    ),
    "doc of `b`": (record("U", field("a"), field("b", "int", doc="Sum")), ("doc", "b")),
    "another order": (record("U", *reversed(STORED["fields"])), ("order", "")),
}


@pytest.mark.parametrize("words", MISSES)
def test_a_miss_names_the_nearest_version_and_the_difference(api, subject, words):
    history(api, subject, revision(0), STORED, *map(revision, range(1, 12)))
    schema, difference = MISSES[words]
    found = nearest(api, subject, schema)
    assert (found["version"], kinds(found["differences"])) == (2, [difference])
    for _ in range(2):
        miss = api.lookup(subject, schema)
        assert miss == Error(40403)
        assert miss.message.startswith("Schema not found. Explanation: The nearest is version 2 ")
        assert words in miss.message


def test_a_miss_by_normalisation_says_what_to_do(api, subject):
    api.register(subject, thing(b=TEXT, a=TEXT), "?normalize=true", **JSON)
    miss = api.lookup(subject, thing(b=TEXT, a=TEXT), **JSON)
    assert miss.message.endswith("Only normalisation differs: look it up with `normalize=true`.")
    assert (
        nearest(api, subject, thing(b=TEXT, a=TEXT), "?normalize=true", **JSON)["differences"] == []
    )


def test_a_miss_by_reference_metadata_deletion_or_subject(api, subject):
    history(api, f"{subject}-addr", ADDRESS, ADDRESS | {"doc": "Postal"})
    first, second = ([reference("Addr", f"{subject}-addr", version)] for version in (1, 2))
    api.register(subject, USER, references=first)
    assert (
        "version 2 of"
        in nearest(api, subject, USER, references=second)["differences"][0]["message"]
    )

    metadata = {"properties": {"owner": "secret"}}
    miss = api.lookup(subject, USER, references=first, metadata=metadata)
    assert miss.message.endswith("The metadata property `owner` is added.")

    api.register(f"{subject}-other", revision(99))
    assert api.lookup(subject, revision(99)).message.endswith(f"version 1 of `{subject}-other`.")
    history(api, subject, revision(99))
    api.remove(subject, 2)
    assert "That version is soft-deleted." in api.lookup(subject, revision(99)).message


def test_a_refusal_ends_in_one_short_line(api, subject):
    name = "line\nbreak" + "x" * 5000
    api.register(subject, thing() | CLOSED, **JSON)
    refusal = api.try_register(subject, thing(**{name: TEXT}) | {"required": [name]}, **JSON)
    assert refusal == Error(40901)
    confluents, explanation = refusal.message.split(". Explanation: ")
    assert confluents.endswith("compatibility: 'BACKWARD'}]")
    assert explanation.startswith("Example, written with the old schema: {}. ")
    assert "\n" not in explanation
    assert len(explanation) < 1000


def test_a_flood_of_misses_gets_plain_errors_but_cached_explanations(fresh):
    wide = [field(f"f{number}", "int", default=0) for number in range(2000)]
    history(fresh, "s", *(record("R", *wide, field(f"v{number}")) for number in range(6)))

    def miss(number):
        answer = fresh.lookup("s", record("R", *wide, field(f"m{number}")))
        assert answer == Error(40403)
        return answer.message

    assert "Explanation" in miss(0)
    assert any(miss(number) == "Schema not found" for number in range(1, 2000))
    assert "Explanation" in miss(0)


def test_nothing_is_told_of_a_subject_that_the_caller_may_not_read(start_secured):
    server = start_secured()
    user = new_user(server)
    rules = [on_subject(user["name"], "All", name) for name in ("user", "plain", "vault")]
    hidden = record("Addr", field("classified"))
    inline = record("User", field("a", record("Addr", field("classified", "int"))))
    with as_admin(server) as admin, Api(server.url_for(user["name"], user["password"])) as api:
        add_rules(server, *rules)
        admin.register("vault", hidden)
        admin.register("plain", ADDRESS)
        admin.register("user", USER, references=[reference("Addr", "vault")])
        admin.register("outsider", USER, references=[reference("Addr", "plain")])
        wrong = record("User", field("a", "int"))

        def answers():
            return [
                api.try_register("user", wrong),
                api.lookup("user", wrong),
                api.lookup("plain", hidden),
                check(api, "user", wrong),
                nearest(api, "user", inline),
                tree(api, "user"),
                diff(api, "user", "?from=1"),
                diff(api, "plain", "?toSubject=vault"),
            ]

        def reveals(answer):
            text = answer.message if isinstance(answer, Error) else json.dumps(answer)
            return "Explanation" in text or "classified" in text or "Addr" in text

        assert [reveals(answer) for answer in answers()].count(True) >= 7
        assert "`vault`" in api.lookup("plain", hidden).message
        remove_rules(server, rules[2])
        refusal, miss, elsewhere, report, *denied = answers()
        assert not any(
            map(reveals, [refusal, miss, report["problems"], report["changes"], *denied])
        )
        assert "vault" not in elsewhere.message
        assert [problem["kind"] for problem in report["problems"]] == ["WITHHELD"]
        assert denied == [Error(40403), Error(40301), Error(40301), Error(40301)]
        assert diff(api, "plain", "?from=1")["from"]["referencedBy"] == []


def test_the_routes_behave_as_described(fresh):
    base = "/tenet/v1/subjects/s"
    enum = {"type": "enum", "name": "E", "symbols": ["A"]}
    rich = record(
        "R", field("a", enum, doc="d", default="A", aliases=["b"]), field("r", ["null", "R"])
    )
    history(fresh, "s", rich, revision(1))
    fresh.register("t", revision(2))
    fresh.register("p", proto("message M { int32 a = 1; }"), schemaType="PROTOBUF")
    retyped = request_body(proto("message M { string a = 1; }"), schemaType="PROTOBUF")
    tour = [
        (200, f"POST {base}/check?version=1&level=FULL&normalize=true", request_body(revision(2))),
        (200, f"POST {base}/check", request_body(rich)),
        (200, f"POST {base}/check", request_body("{")),
        (200, "POST /tenet/v1/subjects/p/check", retyped),
        (40402, f"POST {base}/check?version=9", request_body(rich)),
        (42202, f"POST {base}/check?version=0", request_body(rich)),
        (42203, f"POST {base}/check?level=SOME", request_body(rich)),
        (200, f"POST {base}/nearest?deleted=true", request_body(revision(2))),
        (40401, "POST /tenet/v1/subjects/none/nearest", request_body(rich)),
        (42201, f"POST {base}/nearest", request_body("{")),
        (200, f"GET {base}/diff?from=1&to=latest&toSubject=t"),
        (40402, f"GET {base}/diff?to=1"),
        (200, f"GET {base}/versions/1/fields"),
        (40401, "GET /tenet/v1/subjects/none/versions/1/fields"),
    ]
    take_tour(fresh, tour, ["Explanations"])
