"""Metadata, rule sets and inline tags."""

import pytest
from e2e.api import Error, accepted, compact
from e2e.schemas import ADDRESS, RULE, field, proto, record, revision


def properties(**pairs):
    return {"properties": pairs}


def rule_names(schema):
    return [rule["name"] for rule in schema["ruleSet"]["domainRules"]]


def field_tags(path, *tags):
    return {"schemaEntity": {"entityPath": path, "entityType": "sr_field"}, "tags": list(tags)}


def test_metadata_is_returned_sorted(api, subject):
    sent = {"sensitive": ["b", "a"], "properties": {"b": "1", "a": "2"}, "tags": {"p": ["Y", "X"]}}
    api.register(subject, ADDRESS, metadata=sent)
    assert compact(api.version(subject, 1)["metadata"]) == (
        '{"tags":{"p":["X","Y"]},"properties":{"a":"2","b":"1"},"sensitive":["a","b"]}'
    )


def test_metadata_is_inherited_until_replaced(api, subject):
    api.register(subject, revision(1), metadata=properties(owner="ops"))
    assert api.register(subject, revision(2))["metadata"] == properties(owner="ops")
    assert api.lookup(subject, revision(2))["version"] == 2
    assert api.register(subject, revision(2))["version"] == 2
    assert not api.register(subject, revision(3), metadata={}).get("metadata")


def test_request_without_a_schema_changes_only_the_metadata(api, subject):
    body = {"metadata": properties(owner="ops")}
    assert api.post(f"/subjects/{subject}/versions", body) == Error(42201)
    api.register(subject, ADDRESS)
    reply = api.post(f"/subjects/{subject}/versions", body)
    assert (reply["version"], reply["schema"]) == (2, compact(ADDRESS))


def test_own_metadata_sits_between_default_and_override(api, subject):
    api.configure(
        subject,
        defaultMetadata=properties(a="default", b="default", c="default"),
        overrideMetadata=properties(c="override"),
    )
    for _ in range(2):
        reply = api.register(subject, ADDRESS, metadata=properties(b="own", c="own"))
        assert reply["metadata"] == properties(a="default", b="own", c="override")
        assert reply["version"] == 1


def test_search_by_metadata_gives_the_highest_match(api, subject):
    for number, (app, tier) in enumerate([("1", "x"), ("1", "y"), ("2", "y")]):
        api.register(subject, revision(number), metadata=properties(app=app, tier=tier))
    search = f"/subjects/{subject}/metadata?key=app&value=1"
    assert api.get(search)["version"] == 2
    assert api.get(search + "&key=tier&value=x")["version"] == 1
    api.remove(subject, 2)
    assert api.get(search)["version"] == 1
    assert api.get(search + "&deleted=true")["version"] == 2


def test_own_rules_sit_between_default_and_override(api, subject):
    def rules(expr, *names):
        return {"domainRules": [RULE | {"name": name, "expr": expr} for name in names]}

    api.configure(
        subject, defaultRuleSet=rules("default", "a", "b"), overrideRuleSet=rules("override", "c")
    )
    merged = api.register(subject, ADDRESS, ruleSet=rules("own", "b", "c"))["ruleSet"]
    assert {rule["name"]: rule["expr"] for rule in merged["domainRules"]} == {
        "a": "default",
        "b": "own",
        "c": "override",
    }


@pytest.mark.parametrize(
    "rule_set",
    [
        {"domainRules": [RULE, RULE]},
        {"domainRules": [RULE], "encodingRules": [RULE]},
        {"domainRules": [RULE | {"name": "1st"}]},
        {"domainRules": [RULE | {"name": "n" * 257}]},
        {"domainRules": [{"name": "untyped"}]},
        {"domainRules": [RULE | {"mode": "UPGRADE"}]},
        {"domainRules": [RULE | {"mode": "WRITE", "onFailure": "ERROR,NONE"}]},
        {"migrationRules": [RULE]},
    ],
)
def test_invalid_rule_set_is_42210(api, subject, rule_set):
    assert api.try_register(subject, ADDRESS, ruleSet=rule_set) == Error(42210)
    assert api.put(f"/config/{subject}", {"defaultRuleSet": rule_set}) == Error(42210)


@pytest.mark.parametrize(
    ("kind", "schema", "path"),
    [
        ("AVRO", ADDRESS, "Addr.city"),
        ("JSON", {"type": "object", "properties": {"city": {"type": "string"}}}, "object.city"),
        ("PROTOBUF", proto("package p; message Addr { string city = 1; }"), "Addr.city"),
    ],
    ids=["AVRO", "JSON", "PROTOBUF"],
)
def test_editing_tags_makes_versions_whose_tags_can_be_found(api, subject, kind, schema, path):
    def edit(version, **body):
        return api.post(f"/subjects/{subject}/versions/{version}/tags", body)

    api.register(subject, schema, schemaType=kind)
    tagged = accepted(edit(1, newVersion=2, tagsToAdd=[field_tags(path, "PII")]))
    assert "PII" in tagged["schema"]
    assert tagged["metadata"]["properties"] == {"confluent:version": "2"}
    for read in (f"/subjects/{subject}/versions/2", f"/schemas/ids/{tagged['id']}"):
        for wanted in ("PII", "*"):
            assert api.get(f"{read}?findTags={wanted}")["schemaTags"] == [field_tags(path, "PII")]
        assert not api.get(f"{read}?findTags=OTHER").get("schemaTags")
    assert "PII" not in edit(2, newVersion=3, tagsToRemove=[field_tags(path, "PII")])["schema"]
    assert edit(3, newVersion=4, tagsToAdd=[field_tags(path + "x", "PII")]) == Error(42201)


def test_tags_are_added_and_propagated_while_registering(api, subject):
    first = api.register(subject, ADDRESS, schemaTagsToAdd=[field_tags("Addr.city", "PII")])
    assert first["schema"] == compact(record("Addr", field("city") | {"confluent:tags": ["PII"]}))
    wider = record("Addr", field("city"), field("zip", default=""))
    assert "PII" in api.register(subject, wider, propagateSchemaTags=True)["schema"]


def test_tags_route_merges_and_removes_rules(api, subject):
    api.register(subject, ADDRESS, ruleSet={"domainRules": [RULE, RULE | {"name": "kept"}]})
    path = f"/subjects/{subject}/versions/latest/tags"
    added = {"domainRules": [RULE | {"name": "new"}]}
    assert api.post(path, {"ruleSet": added, "rulesToRemove": ["r"]}) == Error(42210)
    reply = api.post(path, {"newVersion": 2, "rulesToMerge": added, "rulesToRemove": ["r"]})
    assert rule_names(reply) == ["kept", "new"]


def test_tags_route_ignores_normalize_in_the_config(api, subject):
    api.register(subject, '{"type":"object","description":"d"}', schemaType="JSON")
    api.configure(subject, normalize=True)
    copy = api.post(f"/subjects/{subject}/versions/1/tags", {})
    assert (copy["version"], copy["schema"]) == (2, '{"type":"object","description":"d"}')
