"""Read-only and import modes."""

import pytest
from e2e.api import Api, Error
from e2e.schemas import ADDRESS, revision


def test_mode_is_set_inherited_and_deleted(api, context):
    name = context + "a"
    assert api.get("/mode") == {"mode": "READWRITE"}
    assert api.put(f"/mode/{context}", {"mode": "ASLEEP"}) == Error(42204)
    assert api.set_mode(context, "readonly") == {"mode": "readonly"}
    assert api.get(f"/mode/{name}?defaultToGlobal=true") == {"mode": "READONLY"}
    assert api.try_register(name, ADDRESS) == Error(42205)
    api.set_mode(name, "READWRITE")
    api.register(name, ADDRESS)
    assert api.delete(f"/mode/{name}") == {"mode": "READWRITE"}
    assert api.delete(f"/mode/{name}") == Error(40401)


def test_recursive_delete_clears_the_modes_of_a_contexts_subjects(api, context):
    api.register(context + "a", ADDRESS)
    api.set_mode(context + "a", "READONLY")
    api.set_mode(context, "READONLY")
    assert api.delete(f"/mode/{context}?recursive=true") == {"mode": "READONLY"}
    assert api.get(f"/mode/{context}a") == Error(40409)


@pytest.mark.parametrize("mode", ["READONLY", "READONLY_OVERRIDE"])
def test_read_only_blocks_changes_but_not_known_schemas(api, subject, mode):
    known = api.register(subject, revision(1))
    api.set_mode(subject, mode)
    assert api.try_register(subject, revision(2)) == Error(42205)
    assert api.delete(f"/subjects/{subject}") == Error(42205)
    assert api.delete(f"/subjects/{subject}/versions/1") == Error(42205)
    assert api.put(f"/config/{subject}", {"compatibility": "NONE"}) == Error(42205)
    assert api.register(subject, revision(1))["id"] == known["id"]


def test_import_keeps_ids_and_versions_and_checks_nothing(api, context):
    name = context + "a"
    assert api.try_register(name, ADDRESS, id=40, version=3) == Error(42205)
    api.set_mode(context, "IMPORT")
    assert api.try_register(name, ADDRESS) == Error(42205)
    api.register(name, ADDRESS, id=40, version=3)
    api.register(name, ADDRESS, id=40, version=3)
    api.register(name, revision(1), id=7, version=9)
    assert api.versions(name) == [3, 9]
    assert api.version(name, "latest")["id"] == 7
    api.set_mode(context, "READWRITE")
    reply = api.register(name, revision(2))
    assert (reply["id"], reply["version"]) == (41, 10)


def test_import_allows_one_schema_under_two_ids_but_not_the_reverse(api, context):
    api.set_mode(context, "IMPORT")
    api.register(context + "a", ADDRESS, id=1, version=1)
    assert api.register(context + "b", ADDRESS, id=2, version=1)["id"] == 2
    assert api.try_register(context + "c", revision(1), id=1, version=1) == Error(42205)


def test_entering_import_needs_an_empty_scope_or_force(api, subject):
    api.register(subject, ADDRESS)
    assert api.put(f"/mode/{subject}", {"mode": "IMPORT"}) == Error(42205)
    api.set_mode(subject, "IMPORT", "?force=true")
    assert api.versions(subject) == [1]


def test_entering_import_purges_soft_deleted_versions(api, subject):
    api.register(subject, ADDRESS)
    api.remove(subject)
    api.set_mode(subject, "IMPORT")
    assert api.versions(subject, "?deleted=true") == Error(40401)


def test_forward_mode_is_only_for_the_global_context(api, subject):
    assert api.put(f"/mode/{subject}", {"mode": "FORWARD"}) == Error(42204)


def test_exhausted_ids_give_an_error_instead_of_wrapping(api, context):
    api.set_mode(context, "IMPORT")
    api.register(context + "a", revision(1), id=2**31 - 1, version=1)
    api.register(context + "b", revision(2), id=1, version=2**31 - 1)
    api.set_mode(context, "READWRITE")
    assert api.try_register(context + "a", revision(3)).status == 422
    assert api.try_register(context + "b", revision(1)).status == 422


def test_locked_modes_cannot_be_changed(start_server):
    with Api(start_server("--lock-modes").url) as api:
        assert api.put("/mode", {"mode": "READONLY"}) == Error(42205)
        assert api.put("/mode/a", {"mode": "IMPORT"}) == Error(42205)
        assert api.get("/mode") == {"mode": "READWRITE"}
