"""Canonical text, normalising, and finding a schema again."""

import base64

import pytest
from e2e.api import Error, compact
from e2e.schemas import ADDRESS, field, proto, record, revision
from google.protobuf.descriptor_pb2 import FileDescriptorProto

TEXTS = {
    "AVRO": (
        '{"fields": [{"z": 1, "type": {"type": "int"}, "a": 2, "name": "n"}], /* why */\n'
        ' "name": "x.R", "type": "record"}',
        compact(record("R", field("n", "int", z=1, a=2), namespace="x")),
        compact(record("R", field("n", "int", a=2, z=1), namespace="x")),
    ),
    "JSON": (
        '{ "type": "object",\n "required": ["b", "a"], "default": 1.50, "title": "\\u00e9" }',
        '{"type":"object","required":["b","a"],"default":1.50,"title":"é"}',
        '{"default":1.50,"required":["b","a"],"title":"é","type":"object"}',
    ),
    "PROTOBUF": (
        'syntax="proto3"; // why\nenum E {A=0;} message M {E b=2; int32 a=1;}',
        proto("message M {\n  E b = 2;\n  int32 a = 1;\n}\nenum E {\n  A = 0;\n}"),
        proto("message M {\n  int32 a = 1;\n  .E b = 2;\n}\nenum E {\n  A = 0;\n}"),
    ),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_canonical_text_is_stored_and_found(api, subject, kind):
    written, canonical, _ = TEXTS[kind]
    reply = api.register(subject, written, schemaType=kind)
    assert (reply["schema"], reply["schemaType"]) == (canonical, kind)
    for text in (written, canonical):
        assert api.lookup(subject, text, schemaType=kind)["id"] == reply["id"]


@pytest.mark.parametrize("kind", TEXTS)
def test_bom_and_crlf_do_not_change_a_schema(api, subject, kind):
    written, canonical, _ = TEXTS[kind]
    saved_on_windows = "\ufeff" + written.replace("\n", "\r\n")
    assert api.register(subject, saved_on_windows, schemaType=kind)["schema"] == canonical


@pytest.mark.parametrize("kind", TEXTS)
def test_normalize_sorts_what_has_no_order(api, subject, kind):
    written, _, normal = TEXTS[kind]
    assert api.register(subject, written, "?normalize=True", schemaType=kind)["schema"] == normal
    assert api.lookup(subject, written, "?normalize=true", schemaType=kind)["version"] == 1


def test_configured_normalize_cannot_be_undone_by_the_query(api, subject):
    written, _, normal = TEXTS["AVRO"]
    api.configure(subject, normalize=True)
    assert api.register(subject, written, "?normalize=false")["schema"] == normal


def test_order_of_avro_properties_makes_no_new_version(api, subject):
    _, canonical, reordered = TEXTS["AVRO"]
    first = api.register(subject, canonical)
    assert api.lookup(subject, reordered)["id"] == first["id"]
    assert api.register(subject, reordered)["id"] == first["id"]
    assert api.versions(subject) == [1]


def test_order_of_json_schema_keys_counts_unless_normalized(api, subject):
    _, canonical, normal = TEXTS["JSON"]
    api.register(subject, normal, schemaType="JSON")
    assert api.lookup(subject, canonical, schemaType="JSON") == Error(40403)


def test_a_doc_makes_a_new_version(api, subject):
    api.register(subject, ADDRESS)
    assert api.register(subject, record("Addr", field("city", doc="Town")))["version"] == 2


def test_lookup_tells_why_it_missed_and_registers_nothing(api, subject):
    assert api.lookup(subject, ADDRESS) == Error(40401)
    api.register(subject, revision(1))
    assert api.lookup(subject, revision(2)) == Error(40403)
    assert api.lookup(subject, "{") == Error(42201)
    assert api.versions(subject) == [1]


def test_lookup_finds_soft_deleted_versions_only_on_request(api, subject):
    api.register(subject, revision(1))
    api.register(subject, revision(2))
    api.remove(subject, 1)
    assert api.lookup(subject, revision(1)) == Error(40403)
    assert api.lookup(subject, revision(1), "?deleted=True")["version"] == 1


def test_lookup_ignores_a_stored_version_property(api, subject):
    api.register(subject, ADDRESS, version=1)
    assert api.lookup(subject, ADDRESS)["version"] == 1


def test_protobuf_goes_out_and_comes_in_as_a_descriptor(api, subject):
    text = proto("message M {\n  int32 a = 1;\n}")
    stored = api.register(subject, text, schemaType="PROTOBUF")
    paths = [
        f"/subjects/{subject}/versions/1",
        f"/schemas/ids/{stored['id']}",
        f"/schemas/guids/{stored['guid']}",
    ]
    for path in paths:
        reply = api.get(path + "?format=serialized")
        file = FileDescriptorProto.FromString(base64.b64decode(reply["schema"]))
        assert (file.name, file.message_type[0].field[0].name) == ("default", "a")
        assert reply["guid"] == stored["guid"]
    assert api.lookup(subject, reply["schema"], schemaType="PROTOBUF")["schema"] == text


def test_format_ignore_extensions_drops_them(api, subject):
    text = "message M { optional int32 a = 1; extensions 5 to 9; } extend M {optional int32 b = 5;}"
    api.register(subject, text, schemaType="PROTOBUF")
    shown = api.version(subject, 1, "?format=ignore_extensions")["schema"]
    assert "int32 a" in shown
    assert "exten" not in shown


def test_unknown_format_returns_the_canonical_text(api, subject):
    api.register(subject, ADDRESS)
    assert api.version(subject, 1, "?format=nonsense")["schema"] == compact(ADDRESS)


def test_only_the_subject_asked_for_decides_on_normalizing(api, subject, context):
    unsorted = '{"type":"object","description":"d"}'
    id_ = api.register(context + subject, unsorted, schemaType="JSON")["id"]
    api.configure(context + subject, normalize=True)
    assert api.lookup(subject, unsorted, schemaType="JSON")["id"] == id_
