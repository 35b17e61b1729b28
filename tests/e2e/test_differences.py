"""Where Tenet differs from Confluent on purpose.

The network defaults are in test_serving.py, and answers to bad input in test_bad_input.py.
"""

import select
import socket

import pytest
from e2e.api import Api, Error, reference
from e2e.schemas import ADDRESS, RULE, USER, decimal, field, proto, record, revision


def instant(unit):
    return record("R", field("at", {"type": "long", "logicalType": f"timestamp-{unit}"}))


def json_change(base, keyword, old, new):
    return "JSON", base | {keyword: old}, base | {keyword: new}


def proto_change(old, new):
    return (
        "PROTOBUF",
        proto(f"message M {{ {old} a = 1; }}"),
        proto(f"message M {{ {new} a = 1; }}"),
    )


OBJECT, ARRAY = {"type": "object"}, {"type": "array"}
LONG, SHORT = {"type": "string", "maxLength": 9}, {"type": "string", "maxLength": 3}
BREAKING = {
    "decimal scale": ("AVRO", decimal(9, 2), decimal(9, 3)),
    "time unit": ("AVRO", instant("millis"), instant("micros")),
    "packed repeated to singular": proto_change("repeated int32", "int32"),
    "newly required": ("JSON", OBJECT, OBJECT | {"properties": {"a": {}}, "required": ["a"]}),
    "contains": json_change(ARRAY, "contains", LONG, SHORT),
    "propertyNames": json_change(OBJECT, "propertyNames", LONG, SHORT),
    "patternProperties": json_change(OBJECT, "patternProperties", {"^a": LONG}, {"^a": SHORT}),
    "then": json_change({"if": {"type": "string"}}, "then", LONG, SHORT),
    "if": json_change({"else": {"type": "integer"}}, "if", LONG, SHORT),
}
HARMLESS = {
    "more decimal digits": ("AVRO", decimal(9, 2), decimal(12, 2)),
    "long to float": ("AVRO", '"long"', '"float"'),
    "bytes to string": ("AVRO", '"bytes"', '"string"'),
    "int64 to int32": proto_change("int64", "int32"),
    "repeated string to singular": proto_change("repeated string", "string"),
    "singular to repeated": proto_change("int32", "repeated int32"),
    "undeclared required": ("JSON", OBJECT, OBJECT | {"required": ["a"]}),
    "wider contains": json_change(ARRAY, "contains", SHORT, LONG),
    "wider propertyNames": json_change(OBJECT, "propertyNames", SHORT, LONG),
}


@pytest.mark.parametrize(("kind", "old", "new"), BREAKING.values(), ids=BREAKING)
def test_change_that_breaks_data_needs_force(api, subject, kind, old, new):
    api.register(subject, old, schemaType=kind)
    assert api.check(subject, new, schemaType=kind) == {"is_compatible": False}
    assert api.try_register(subject, new, schemaType=kind) == Error(40901)
    assert api.register(subject, new, "?force=true", schemaType=kind)["version"] == 2


@pytest.mark.parametrize(("kind", "old", "new"), HARMLESS.values(), ids=HARMLESS)
def test_conversion_that_the_format_allows_stays_allowed(api, subject, kind, old, new):
    api.register(subject, old, schemaType=kind)
    assert api.register(subject, new, schemaType=kind)["version"] == 2


def test_force_skips_one_check_and_nothing_else(api, subject):
    api.register(subject, '"int"')
    api.register(subject, '"string"', "?force=true")
    assert api.try_register(subject, '"boolean"') == Error(40901)
    assert api.try_register(subject, "{", "?force=true") == Error(42201)
    api.set_mode(subject, "READONLY")
    assert api.try_register(subject, '"boolean"', "?force=true") == Error(42205)


def test_each_config_field_inherits_separately(api, context):
    name = context + "a"
    api.configure(context, compatibility="FULL", validateFields=True)
    api.configure(name, normalize=True)
    api.register(name, '"int"')
    assert api.try_register(name, '"long"') == Error(40901)
    assert api.get(f"/config/{name}?defaultToGlobal=true") == {
        "compatibilityLevel": "FULL",
        "normalize": True,
        "validateFields": True,
    }


@pytest.mark.parametrize("restart", [False, True])
def test_purged_id_never_names_other_content(fresh_server, restart):
    with Api(fresh_server.url) as api:
        guid = api.register(":.c:a", revision(1))["guid"]
        api.purge(":.c:a")
        assert api.delete("/contexts/.c") is None
    if restart:
        fresh_server.restart()
    with Api(fresh_server.url) as api:
        assert api.get(f"/schemas/guids/{guid}") == Error(40403)
        assert api.get("/schemas/ids/1/schema?subject=:.c:") == Error(40403)
        assert api.register(":.c:a", revision(2))["id"] == 2
        api.set_mode(":.c:b", "IMPORT")
        assert api.try_register(":.c:b", revision(3), id=1, version=1) == Error(42205)
        assert api.register(":.c:b", revision(1), id=1, version=1)["guid"] == guid


def test_import_never_replaces_a_stored_version(api, context):
    name = context + "a"
    api.set_mode(context, "IMPORT")
    api.register(name, revision(1), id=1, version=1)
    assert api.try_register(name, revision(2), id=2, version=1) == Error(42205)
    api.remove(name)
    assert api.try_register(name, revision(2), id=2, version=1) == Error(42205)
    assert api.version(name, 1, "?deleted=true")["id"] == 1


def test_target_stays_protected_when_one_of_two_referring_subjects_is_purged(api, context):
    api.register(context + "addr", ADDRESS)
    for name in ("a", "b"):
        api.register(context + name, USER, references=[reference("Addr", "addr")])
    api.purge(context + "a")
    assert api.delete(f"/subjects/{context}addr") == Error(42206)


def test_listings_are_not_cut_at_a_thousand(api, context):
    api.register(context + "addr", ADDRESS)
    for number in range(1010):
        referrer = USER | {"name": f"U{number}"}
        api.register(f"{context}u{number}", referrer, references=[reference("Addr", "addr")])
    assert api.version(context + "addr", 1, "/referencedby") == list(range(2, 1012))
    assert len(api.get(f"/schemas?subjectPrefix={context}")) == 1011
    assert len(api.get(f"/schemas?subjectPrefix={context}&limit=1005")) == 1005


def test_rule_set_is_stored_and_inherited(api, subject):
    stored = {"domainRules": [RULE | {"disabled": False}]}
    api.register(subject, revision(1), ruleSet={"domainRules": [RULE]})
    assert api.version(subject, 1)["ruleSet"] == stored
    assert api.register(subject, revision(2))["ruleSet"] == stored


def test_remote_ref_is_never_fetched(api, subject):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        schema = {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/a.json"}
        assert api.try_register(subject, schema, schemaType="JSON") == Error(42201)
        assert not select.select([listener], [], [], 0)[0]


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity"])
def test_non_finite_numbers_are_only_for_avro_defaults(api, subject, number):
    body = f'{{"schema": "\\"int\\"", "unused": {number}}}'
    assert api.post(f"/subjects/{subject}/versions", body) == Error(400)
    schema = record("R", field("x", "double", default=float(number)))
    assert number in api.register(subject, schema)["schema"]


def test_content_whose_guid_collides_is_not_given_the_others_id(api, context):
    first, colliding = {"properties": {"k": "ey"}}, {"properties": {"ke": "y"}}
    id_ = api.register(context + "a", ADDRESS, metadata=first)["id"]
    refusal = api.try_register(context + "b", ADDRESS, metadata=colliding)
    assert (refusal, "same GUID" in refusal.message) == (Error(42205), True)
    assert api.get(f"/schemas/ids/{id_}?subject={context}")["metadata"] == first
