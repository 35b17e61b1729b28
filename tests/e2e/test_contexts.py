"""Contexts, the /contexts/ prefix, and subject aliases."""

import pytest
from e2e.api import Api, Error, compact
from e2e.schemas import ADDRESS, revision


def test_context_appears_with_its_first_schema_and_goes_only_when_empty(api, context):
    name = context.strip(":")
    assert name not in api.get("/contexts")
    api.register(context + "a", ADDRESS)
    api.remove(context + "a")
    assert api.delete(f"/contexts/{name}") == Error(42211)
    api.delete(f"/subjects/{context}a?permanent=true")
    listed = api.get("/contexts")
    assert name in listed
    assert listed == [".", *sorted(listed[1:])]
    assert api.get("/contexts?offset=1&limit=1") == listed[1:2]
    assert api.request("DELETE", f"/contexts/{name}").status == 204
    assert name not in api.get("/contexts")


def test_default_context_may_be_spelled_out(api, subject):
    api.register(f":.:{subject}", ADDRESS)
    assert api.version(subject, 1)["subject"] == subject


@pytest.mark.parametrize("spelling", ["{}", ".{}", ":.{}:"])
def test_context_prefix_serves_as_a_base_url(api, context, spelling):
    with Api(f"{api.url}/contexts/{spelling.format(context.strip(':.'))}") as scoped:
        assert scoped.register("a", ADDRESS)["id"] == 1
        assert scoped.get("/subjects") == [context + "a"]
        assert [schema["subject"] for schema in scoped.get("/schemas")] == [context + "a"]
        assert scoped.get("/schemas/ids/1")["schema"] == compact(ADDRESS)
        assert scoped.check("a", '"int"') == {"is_compatible": False}
        scoped.configure("", compatibility="FULL")
        scoped.set_mode("a", "READONLY")
    assert api.get(f"/config/{context}") == {"compatibilityLevel": "FULL"}
    assert api.get(f"/mode/{context}a") == {"mode": "READONLY"}


def test_qualified_subject_wins_over_the_prefix(api, context):
    api.register(context + "a", ADDRESS)
    assert api.get(f"/contexts/other/subjects/{context}a/versions") == [1]


def test_colon_inside_a_context_prefix_is_400(api):
    assert api.request("GET", "/contexts/a:b/subjects").status == 400


def test_reads_of_an_unqualified_subject_fall_back_to_other_contexts(api, subject, context):
    api.register(context + subject, revision(subject))
    assert api.version(subject, 1)["subject"] == context + subject
    assert api.lookup(subject, revision(subject))["subject"] == context + subject
    assert api.get(f"/schemas/ids/1?subject={subject}")["schema"] == compact(revision(subject))
    assert api.versions(subject) == Error(40401)
    assert api.delete(f"/subjects/{subject}") == Error(40401)


def test_id_with_a_qualified_subject_must_be_held_by_it(api, context):
    api.register(context + "a", revision(1))
    api.register(context + "b", revision(2))
    assert api.get(f"/schemas/ids/1?subject={context}b") == Error(40403)


def test_id_with_an_unknown_plain_subject_is_found_in_the_default_context(api, subject):
    id_ = api.register(subject, ADDRESS)["id"]
    assert api.get(f"/schemas/ids/{id_}?subject={subject}-no")["schema"] == compact(ADDRESS)


def test_alias_stands_for_its_target_in_reads_and_writes(api, subject):
    alias, target = subject + "-alias", subject
    id_ = api.register(target, revision(1))["id"]
    api.configure(alias, alias=target)
    assert api.register(alias, revision(2))["version"] == 2
    assert api.version(alias, 2)["subject"] == target
    assert api.lookup(alias, revision(1))["subject"] == target
    assert api.check(alias, ADDRESS) == {"is_compatible": False}
    assert api.get(f"/schemas/ids/{id_}?subject={alias}")["subject"] == target
    assert api.get(f"/config/{alias}")["alias"] == target
    assert api.remove(alias) == [1, 2]
    assert api.versions(target) == Error(40401)


def test_unqualified_alias_stays_in_its_context(api, context):
    api.register(context + "target", ADDRESS)
    api.configure(context + "alias", alias="target")
    assert api.versions(context + "alias") == [1]


def test_alias_is_followed_for_one_hop(api, subject):
    api.register(subject, ADDRESS)
    api.configure(subject + "-1", alias=subject)
    api.configure(subject + "-2", alias=subject + "-1")
    assert api.versions(subject + "-1") == [1]
    assert api.versions(subject + "-2") == Error(40401)


def test_schemas_list_their_aliases_on_request(api, subject):
    api.register(subject, ADDRESS)
    api.configure(subject + "-alias", alias=subject)
    (listed,) = api.get(f"/schemas?subjectPrefix={subject}&aliases=true")
    assert listed["aliases"] == [subject + "-alias"]
