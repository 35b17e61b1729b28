"""The routes that explain, the ends of Confluent's messages, and what JSON Schema adds to them."""

import json

import pytest
from e2e.access import add_rules, as_admin, new_user, on_subject, remove_rules
from e2e.api import Api, Error, reference, request_body
from e2e.contract import take_tour
from e2e.json_records import breaks
from e2e.schemas import ADDRESS, USER, field, proto, record, revision

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
CLOSED = {"additionalProperties": False}
JSON = {"schemaType": "JSON"}


@pytest.fixture(scope="module")
def shared_server(new_server):
    """Its own, so that no other test's errors have used up its time for explaining."""
    with new_server() as server:
        yield server


def thing(**properties):
    return {"type": "object", "properties": properties}


def check(api, subject, schema, query="", **members):
    return api.post(f"/tenet/v1/subjects/{subject}/check{query}", request_body(schema, **members))


def nearest(api, subject, schema, query="", **members):
    return api.post(f"/tenet/v1/subjects/{subject}/nearest{query}", request_body(schema, **members))


def diff(api, subject, query=""):
    return api.get(f"/tenet/v1/subjects/{subject}/diff{query}")


def tree(api, subject, version="latest"):
    return api.get(f"/tenet/v1/subjects/{subject}/versions/{version}/fields")


def kinds(changes):
    return [(change["kind"], change.get("path", "")) for change in changes]


def history(api, subject, *schemas, **members):
    for schema in schemas:
        api.register(subject, schema, "?force=true", **members)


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
