"""Schemas that refer to other schemas."""

import pytest
from e2e.api import Error, compact, reference
from e2e.schemas import ADDRESS, USER, field, proto, record

INLINED_USER = record("User", field("a", ADDRESS))


@pytest.fixture
def target(api, subject):
    api.register(subject + "-addr", ADDRESS)
    return subject + "-addr"


@pytest.fixture
def referrer(api, subject, target):
    return api.register(subject, USER, references=[reference("Addr", target)])


def test_references_are_returned_and_listed_by_their_target(api, subject, target, referrer):
    assert api.version(subject, 1)["references"] == [reference("Addr", target)]
    assert api.version(target, 1, "/referencedby") == [referrer["id"]]
    assert api.version(subject, 1, "/referencedby") == []


def test_format_resolved_inlines_references(api, subject, referrer):
    reply = api.version(subject, 1, "?format=resolved")
    assert (reply["schema"], reply["guid"]) == (compact(INLINED_USER), referrer["guid"])


def test_inlined_schema_finds_its_referencing_form(api, subject, referrer):
    assert api.lookup(subject, INLINED_USER)["id"] == referrer["id"]


def test_reference_to_minus_one_is_pinned_to_the_latest(api, subject, target):
    api.register(target, record("Addr", field("city"), field("zip", default="")))
    api.register(subject, USER, references=[reference("Addr", target, -1)])
    assert api.version(subject, 1)["references"] == [reference("Addr", target, 2)]


def test_unresolved_references_are_42201(api, subject, target):
    assert api.try_register(subject, USER) == Error(42201)
    for broken in (reference("Addr", target, 2), reference("Addr", target + "-no"), {"name": "A"}):
        assert api.try_register(subject, USER, references=[broken]) == Error(42201)
    api.remove(target)
    assert api.try_register(subject, USER, references=[reference("Addr", target)]) == Error(42201)


def test_referenced_version_outlives_its_referrers(api, subject, target, referrer):
    for path in (f"/subjects/{target}", f"/subjects/{target}/versions/1"):
        assert api.delete(path) == Error(42206)
    api.remove(subject)
    assert api.version(target, 1, "/referencedby") == []
    assert api.version(target, 1, "/referencedby?deleted=true") == [referrer["id"]]
    api.remove(target)
    assert api.delete(f"/subjects/{target}?permanent=true") == Error(42206)
    assert api.delete(f"/subjects/{subject}?permanent=true") == [1]
    assert api.delete(f"/subjects/{target}?permanent=true") == [1]


def test_same_request_is_judged_anew_once_its_target_is_replaced(api, subject, target, referrer):
    api.purge(subject)
    api.purge(target)
    api.register(target, record("Other"))
    assert api.try_register(subject, USER, references=[reference("Addr", target)]) == Error(42201)
    api.purge(target)
    api.register(target, record("Addr", field("zip")))
    again = api.register(subject, USER, references=[reference("Addr", target)])
    assert again["id"] != referrer["id"]
    assert "zip" in api.version(subject, 1, "?format=resolved")["schema"]


def test_import_cannot_close_a_cycle_of_references(api, context):
    api.set_mode(context, "IMPORT")
    members = {"id": 1, "version": 1, "references": [reference("Addr", "a")]}
    assert api.try_register(context + "a", ADDRESS, **members) == Error(42201)


def test_unqualified_reference_takes_the_referrers_context(api, context):
    api.register(context + "place", ADDRESS)
    api.register(context + "user", USER, references=[reference("Addr", "place")])
    assert api.version(context + "user", 1)["references"] == [reference("Addr", "place")]
    qualified = api.version(context + "user", 1, "?referenceFormat=qualified")
    assert qualified["references"] == [reference("Addr", context + "place")]
    assert api.delete(f"/subjects/{context}place") == Error(42206)


@pytest.mark.parametrize(
    ("kind", "name", "old", "new", "root"),
    [
        ("AVRO", "Addr", ADDRESS, record("Addr", field("city", "int")), USER),
        (
            "JSON",
            "a.json",
            {"type": "string"},
            {"type": "integer"},
            {"type": "object", "properties": {"a": {"$ref": "a.json"}}},
        ),
        (
            "PROTOBUF",
            "a.proto",
            proto("message A { string s = 1; }"),
            proto("message A { int32 s = 1; }"),
            proto('import "a.proto"; message B { A a = 1; }'),
        ),
    ],
    ids=["AVRO", "JSON", "PROTOBUF"],
)
def test_compatibility_looks_through_references(api, subject, kind, name, old, new, root):
    target = subject + "-target"
    api.configure(target, compatibility="NONE")
    api.register(target, old, schemaType=kind)
    api.register(target, new, schemaType=kind)
    api.register(subject, root, schemaType=kind, references=[reference(name, target, 1)])
    moved = [reference(name, target, 2)]
    assert api.try_register(subject, root, schemaType=kind, references=moved) == Error(40901)


def test_built_in_protobuf_imports_need_no_reference(api, subject):
    text = proto(
        'import "google/protobuf/timestamp.proto"; import "google/type/money.proto";'
        'import "confluent/type/decimal.proto"; message M { google.protobuf.Timestamp t = 1;'
        "google.type.Money m = 2; confluent.type.Decimal d = 3; }"
    )
    assert api.register(subject, text, schemaType="PROTOBUF")["version"] == 1
