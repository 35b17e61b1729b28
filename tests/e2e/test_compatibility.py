"""Compatibility levels, groups and messages."""

import pytest
from e2e.api import Error, compact
from e2e.schemas import ADDRESS, field, proto, record

INT_FIELD = record("R", field("n", "int", default=0))
NO_FIELD = record("R")
STRING_FIELD = record("R", field("n", default=""))
CLOSED = {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": False}


@pytest.mark.parametrize("level", ["BACKWARD", "FORWARD", "FULL"])
def test_only_transitive_levels_look_past_the_latest_version(api, subject, level):
    api.register(subject, INT_FIELD)
    api.register(subject, NO_FIELD)
    api.configure(subject, compatibility=level)
    assert api.check(subject, STRING_FIELD, "") == {"is_compatible": True}
    assert api.check(subject, STRING_FIELD, "/1") == {"is_compatible": False}
    api.configure(subject, compatibility=level + "_TRANSITIVE")
    assert api.check(subject, STRING_FIELD, "") == {"is_compatible": False}
    assert api.check(subject, STRING_FIELD, "/latest") == {"is_compatible": True}
    assert api.try_register(subject, STRING_FIELD) == Error(40901)
    api.remove(subject, 1)
    assert api.register(subject, STRING_FIELD)["version"] == 3


@pytest.mark.parametrize(
    ("kind", "narrow", "wide"),
    [
        ("AVRO", '"int"', '"long"'),
        ("JSON", CLOSED, CLOSED | {"properties": {"a": {"type": "string"}, "b": {}}}),
        ("PROTOBUF", proto("message A {}"), proto("message A {} message B {}")),
    ],
    ids=["AVRO", "JSON", "PROTOBUF"],
)
def test_widening_is_backward_but_not_forward_compatible(api, subject, kind, narrow, wide):
    api.register(subject, narrow, schemaType=kind)
    for level, verdict in {"BACKWARD": True, "FORWARD": False, "FULL": False, "NONE": True}.items():
        api.configure(subject, compatibility=level)
        assert api.check(subject, wide, schemaType=kind) == {"is_compatible": verdict}


def test_refusal_names_the_reason_the_path_and_the_old_version(api, subject):
    api.register(subject, ADDRESS)
    wider = record("Addr", field("city"), field("zip"))
    reason, *trailers = api.check(subject, wider, "/1?verbose=true")["messages"]
    assert reason.startswith("{errorType:'READER_FIELD_MISSING_DEFAULT_VALUE', description:'")
    assert "/fields/1" in reason
    assert reason.endswith("additionalInfo:'zip'}")
    assert trailers == [
        "{oldSchemaVersion: 1}",
        f"{{oldSchema: '{compact(ADDRESS)}'}}",
        "{validateFields: 'false', compatibility: 'BACKWARD'}",
    ]
    assert api.try_register(subject, wider).message.startswith(
        "Schema being registered is incompatible with an earlier schema for subject "
        f'"{subject}", details: [{", ".join([reason, *trailers])}]'
    )


def test_missing_subject_is_compatible_unless_a_version_is_named(api, subject):
    assert api.check(subject, ADDRESS, "/latest?verbose=true") == {
        "is_compatible": True,
        "messages": [],
    }
    assert api.check(subject, ADDRESS, "") == {"is_compatible": True}
    assert api.check(subject, ADDRESS, "/1") == Error(40402)


def test_invalid_schema_is_a_verdict_only_when_verbose(api, subject):
    api.register(subject, ADDRESS)
    assert api.check(subject, "{") == Error(42201)
    assert api.check(subject, "{", "/latest?verbose=true")["is_compatible"] is False


def test_format_may_change_only_under_none(api, subject):
    api.register(subject, ADDRESS)
    assert "different schema type" in api.try_register(subject, CLOSED, schemaType="JSON").message
    api.configure(subject, compatibility="NONE")
    assert api.register(subject, CLOSED, schemaType="JSON")["version"] == 2


def test_lenient_policy_lets_an_open_object_gain_a_property(api, subject):
    api.register(subject, {"type": "object"}, schemaType="JSON")
    wider = {"type": "object", "properties": {"a": {"type": "string"}}}
    assert api.try_register(subject, wider, schemaType="JSON") == Error(40901)
    api.configure(subject, compatibilityPolicy="LENIENT")
    assert api.register(subject, wider, schemaType="JSON")["version"] == 2


def test_versions_are_compared_only_within_their_group(api, subject):
    def register(schema, major):
        return api.try_register(subject, schema, metadata={"properties": {"major": major}})

    api.configure(subject, compatibilityGroup="major")
    assert register('"int"', "1")["version"] == 1
    assert register('"string"', "2")["version"] == 2
    assert register('"bytes"', "1") == Error(40901)
    assert register('"long"', "1")["version"] == 3


def test_reserved_names_can_be_neither_used_nor_released(api, subject):
    def reserving(names):
        return {"properties": {"confluent:reserved": names}}

    api.configure(subject, compatibility="NONE", validateFields=True)
    api.register(subject, NO_FIELD, metadata=reserving("m,n"))
    assert api.try_register(subject, INT_FIELD, metadata=reserving("m,n")) == Error(40901)
    assert api.try_register(subject, ADDRESS, metadata=reserving("m")) == Error(40901)
    api.configure(subject, validateFields=False)
    assert api.register(subject, INT_FIELD)["version"] == 2
