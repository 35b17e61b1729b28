"""Soft and permanent deletion."""

import pytest
from e2e.api import Error
from e2e.schemas import ADDRESS, revision


@pytest.fixture
def name(api, context):
    """A subject whose versions 1 to 3 have IDs 1 to 3."""
    for number in (1, 2, 3):
        api.register(context + "a", revision(number))
    return context + "a"


def test_soft_deleted_version_is_hidden_but_served_by_id(api, context, name):
    guid = api.version(name, 3)["guid"]
    assert api.delete(f"/subjects/{name}/versions/latest") == 3
    assert api.version(name, 3) == Error(40402)
    assert api.version(name, 3, "?deleted=true")["deleted"] is True
    assert api.version(name, "latest", "?deleted=true")["version"] == 2
    assert api.get(f"/schemas/ids/3?subject={context}")["guid"] == guid
    assert api.get(f"/schemas/guids/{guid}")["guid"] == guid
    assert api.get(f"/schemas/ids/3/subjects?subject={context}") == []
    assert api.get(f"/schemas/ids/3/subjects?subject={context}&deleted=true") == [name]


@pytest.mark.parametrize(
    ("query", "listed"),
    [
        ("", [1, 3]),
        ("?deleted=true", [1, 2, 3]),
        ("?deleted=true&deletedOnly=true", [2]),
        ("?deletedOnly=true&deletedAsNegative=true", [1, -2, 3]),
    ],
)
def test_version_list_shows_deleted_ones_on_request(api, name, query, listed):
    api.remove(name, 2)
    assert api.versions(name, query) == listed


def test_version_is_deleted_softly_then_permanently(api, context, name):
    path = f"/subjects/{name}/versions/2"
    assert api.delete(path + "?permanent=true") == Error(40407)
    assert api.delete(path) == 2
    assert api.delete(path) == Error(40406)
    assert api.delete(path + "?permanent=true") == 2
    assert api.delete(path + "?permanent=true") == Error(40402)
    assert api.versions(name, "?deleted=true") == [1, 3]
    assert api.get(f"/schemas/ids/2?subject={context}") == Error(40403)


def test_subject_is_deleted_softly_then_permanently(api, context, name):
    path, listing = f"/subjects/{name}", f"/subjects?subjectPrefix={context}"
    api.remove(name, 1)
    assert api.delete(path + "?permanent=true") == Error(40405)
    assert api.delete(path) == [2, 3]
    assert api.delete(path) == Error(40404)
    assert api.versions(name) == Error(40401)
    assert api.get(listing) == []
    assert api.get(listing + "&deleted=true") == api.get(listing + "&deletedOnly=true") == [name]
    assert api.delete(path + "?permanent=true") == [1, 2, 3]
    assert api.delete(path) == Error(40401)
    assert api.get(listing + "&deleted=true") == []


def test_config_and_mode_go_only_with_the_permanent_delete(api, name):
    api.configure(name, compatibility="FULL")
    api.set_mode(name, "READWRITE")
    api.remove(name)
    assert api.get(f"/config/{name}") == {"compatibilityLevel": "FULL"}
    assert api.get(f"/mode/{name}") == {"mode": "READWRITE"}
    api.delete(f"/subjects/{name}?permanent=true")
    assert api.get(f"/config/{name}") == Error(40408)
    assert api.get(f"/mode/{name}") == Error(40409)


def test_soft_deleted_schema_returns_with_its_id_as_a_new_version(api, name):
    api.remove(name, 3)
    reply = api.register(name, revision(3))
    assert (reply["id"], reply["version"]) == (3, 4)
    assert api.versions(name, "?deleted=true") == [1, 2, 4]


def test_purged_version_number_is_used_again(api, name):
    api.purge(name, 3)
    assert api.register(name, revision(4))["version"] == 3


def test_id_lives_as_long_as_one_subject_holds_it(api, context, name):
    api.register(context + "b", revision(1))
    api.purge(name)
    assert api.get(f"/schemas/ids/1?subject={context}")["subject"] == context + "b"


def test_deleted_versions_do_not_constrain_new_ones(api, name):
    assert api.try_register(name, ADDRESS) == Error(40901)
    api.remove(name)
    assert api.register(name, ADDRESS)["version"] == 4
