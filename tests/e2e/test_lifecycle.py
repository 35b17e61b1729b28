"""Names, comments and states of versions, their effect on clients, and restoring."""

from urllib.parse import unquote

import pytest
from e2e.api import Api, Error, reference, request_body
from e2e.contract import take_tour
from e2e.management import add, path_of, restore, set_state, trail, try_add
from e2e.schemas import ADDRESS, USER, field, record, revision

REFUSED = Error(42205)


def notice(api, method, path, body=None):
    """None if the reply announces nothing; otherwise its message."""
    reply = api.request(method, path, body)
    assert reply.status == 200, reply.text
    flags = reply.headers.get_all("X-Registry-Deprecated")
    if flags is None:
        return None
    assert flags == ["true"]
    return unquote(reply.headers.get("X-Registry-Deprecation-Message", ""))


def ways_to(subject, made, schema):
    """Each request by which a client comes to use a version."""
    version = f"/subjects/{subject}/versions/{made['version']}"
    return [
        ("POST", f"/subjects/{subject}/versions", request_body(schema)),
        ("POST", f"/subjects/{subject}", request_body(schema)),
        ("GET", version),
        ("GET", f"{version}/schema"),
        ("GET", f"/schemas/ids/{made['id']}"),
        ("GET", f"/schemas/ids/{made['id']}/schema"),
        ("GET", f"/schemas/ids/{made['id']}?subject={subject}"),
        ("GET", f"/schemas/guids/{made['guid']}"),
    ]


@pytest.fixture
def own(subject):
    """Compatible schemas that no other test registers."""
    return lambda number: record(subject, field(f"f{number}", "int", default=0))


def test_a_name_and_comment_change_no_identity(api, subject, own):
    plain = api.register(f"{subject}-plain", own(1))
    named = add(api, subject, own(1), versionName="1.0.0", comment="first")
    assert (named["id"], named["guid"]) == (plain["id"], plain["guid"])
    assert (named["name"], named["comment"], named["created"]) == ("1.0.0", "first", True)
    assert api.version(subject, 1).keys() == api.version(f"{subject}-plain", 1).keys()

    again = add(api, subject, own(1), versionName="other")
    assert (again["version"], again["name"], again["created"]) == (1, "1.0.0", False)


def test_a_new_name_is_needed_only_after_a_named_version(api, subject, own):
    add(api, subject, own(1))
    add(api, subject, own(2), versionName="two")
    assert try_add(api, subject, own(3)) == Error(40990)
    assert try_add(api, subject, own(3), versionName="two") == Error(40990)
    assert try_add(api, subject, record(subject, field("x"))) == Error(40901)
    assert api.versions(subject) == [1, 2]
    assert api.register(subject, own(3))["version"] == 3
    assert [it["version"] for it in api.get(path_of(subject) + "?name=two")["versions"]] == [2]


@pytest.mark.parametrize("name", ["latest", "Latest", "x" * 65, "a\nb", "a\x1b[2J", "a\x9b"])
def test_a_bad_name_is_refused(api, subject, own, name):
    assert try_add(api, subject, own(1), versionName=name) == Error(422)
    assert api.versions(subject) == Error(40401)


def test_a_name_counts_characters_and_can_be_cleared(api, subject, own):
    assert add(api, subject, own(1), versionName="é" * 64)["name"] == "é" * 64
    assert "name" not in api.put(path_of(subject, 1), {"name": ""})
    assert api.put(path_of(subject, 1), {"comment": "x" * 4097}) == Error(422)


def test_deprecation_is_announced_and_changes_no_body(api, subject, own):
    made = api.register(subject, own(1))
    ways = ways_to(subject, made, own(1))
    before = [api.request(*way).text for way in ways]
    assert {notice(api, *way) for way in ways} == {None}

    message = "größe: move to 2\r\nSet-Cookie: 100%"
    set_state(api, subject, 1, "deprecated", message=message)
    assert {notice(api, *way) for way in ways} == {message}
    assert [api.request(*way).text for way in ways] == before

    set_state(api, subject, 1, "active")
    assert {notice(api, *way) for way in ways} == {None}


def test_a_disabled_version_is_refused_but_listed(api, subject, own):
    made = api.register(subject, own(1))
    set_state(api, subject, 1, "disabled", message="leaks")
    for way in [*ways_to(subject, made, own(1)), ("GET", f"/subjects/{subject}/versions/latest")]:
        reply = api.request(*way)
        assert (reply.status, reply.json["error_code"]) == (422, 42205), way
        assert reply.json["message"] == f"Version 1 of subject '{subject}' is disabled: leaks"
    assert api.versions(subject) == [1]
    assert api.get(f"/schemas?subjectPrefix={subject}")[0]["schema"] == made["schema"]
    assert api.get(path_of(subject, 1))["schema"] == made["schema"]
    assert api.try_register(subject, record(subject, field("x"))) == Error(40901)


def test_latest_passes_over_disabled_versions(api, subject, own):
    for number in (1, 2, 3):
        api.register(subject, own(number))
    set_state(api, subject, 3, "disabled")
    api.remove(subject, 2)
    assert api.version(subject, "latest")["version"] == 1


def test_a_shared_id_takes_its_mildest_holder(api, subject, own):
    first, second = f"{subject}-a", f"{subject}-b"
    path = f"/schemas/ids/{api.register(first, own(1))['id']}"
    api.register(second, own(1))
    api.remove(second)

    set_state(api, first, 1, "disabled")
    assert notice(api, "GET", path) is None
    assert api.get(f"{path}?subject={first}") == REFUSED
    set_state(api, second, 1, "deprecated", message="old")
    assert notice(api, "GET", path) == "old"
    set_state(api, second, None, "disabled")
    assert api.get(path) == REFUSED


def test_a_subjects_state_covers_its_versions(api, subject, own):
    def states():
        return [it["state"] for it in reversed(api.get(path_of(subject))["versions"])]

    api.register(subject, own(1))
    set_state(api, subject, 1, "deprecated")
    set_state(api, subject, None, "disabled")
    assert api.register(subject, own(2))["version"] == 2
    assert states() == ["disabled", "disabled"]
    assert api.version(subject, 2) == REFUSED
    set_state(api, subject, None, "active")
    assert states() == ["deprecated", "active"]


def test_no_usable_version_refers_to_a_disabled_one(api, subject):
    target, user = f"{subject}-address", f"{subject}-user"
    references = [reference("Addr", target)]
    api.register(target, ADDRESS)
    api.register(user, USER, references=references)
    for version in (1, None):
        refusal = api.put(path_of(target, version), {"state": "disabled"})
        assert refusal == Error(42206)
        assert f"'{user}' version 1" in refusal.message

    set_state(api, user, 1, "disabled")
    set_state(api, target, 1, "disabled")
    assert api.put(path_of(user, 1), {"state": "active"}) == REFUSED
    assert api.try_register(f"{subject}-other", USER, references=references) == Error(42201)


def test_notes_go_with_a_permanent_removal(api, subject, own):
    add(api, subject, own(1), versionName="1.0.0")
    set_state(api, subject, 1, "disabled")
    set_state(api, subject, None, "deprecated")
    assert api.delete(path_of(subject) + "?permanent=true") == {"versions": [1]}
    again = add(api, subject, own(1))
    assert (again["version"], again["state"], again.get("name")) == (1, "active", None)


def test_notes_survive_a_restart(fresh_server):
    with Api(fresh_server.url) as api:
        add(api, "s", revision(1), versionName="1.0.0", comment="first")
        set_state(api, "s", 1, "disabled", message="no")
        set_state(api, "s", None, "deprecated")
        before = api.get(path_of("s"))
    assert before["versions"][0]["author"] == "anonymous"
    fresh_server.restart()
    with Api(fresh_server.url) as api:
        assert api.get(path_of("s")) == before


def test_read_only_mode_covers_notes(api, subject, own):
    api.register(subject, own(1))
    api.set_mode(subject, "READONLY")
    assert api.put(path_of(subject, 1), {"comment": "x"}) == REFUSED
    assert api.put(path_of(subject), {"state": "disabled"}) == REFUSED


def test_restoring_brings_a_version_back_as_it_was(api, subject, own):
    add(api, subject, own(1), versionName="one")
    add(api, subject, own(2), versionName="two")
    before = api.get(path_of(subject)), api.version(subject, 1)
    api.remove(subject, 1)
    assert restore(api, subject, 1) == {"versions": [1]}
    assert restore(api, subject, 1) == {"versions": []}
    api.remove(subject)
    assert restore(api, subject) == {"versions": [1, 2]}
    assert (api.get(path_of(subject)), api.version(subject, 1)) == before
    assert restore(api, subject, 3) == Error(40402)


def test_restoring_a_subject_undoes_only_its_last_removal(api, subject, own):
    for number in (1, 2, 3):
        api.register(subject, own(number))
    api.remove(subject, 1)
    restore(api, subject, 1)
    api.remove(subject, 3)
    api.remove(subject)
    assert restore(api, subject) == {"versions": [1, 2]}
    api.remove(subject)
    api.register(subject, own(4))
    api.remove(subject)
    assert restore(api, subject) == {"versions": [4]}
    assert restore(api, subject) == {"versions": [1, 2, 3]}
    for number in (1, 2, 3, 4):
        api.remove(subject, number)
    assert restore(api, subject) == {"versions": [1, 2, 3, 4]}


def test_erasing_a_version_by_registering_it_again_is_audited(api, subject, own):
    api.register(subject, own(1))
    api.remove(subject, 1)
    api.register(subject, own(1))
    told = [(it["action"], it["version"]) for it in trail(api, f"subject={subject}")]
    assert told == [("register", 1), ("delete", 1), ("purge", 1), ("register", 2)]


def test_a_restored_version_must_fit_the_live_ones(api, subject):
    api.register(subject, record("R", field("a")))
    api.remove(subject, 1)
    api.register(subject, record("R", field("b")))
    assert restore(api, subject, 1) == Error(40901)
    assert api.versions(subject) == [2]
    assert restore(api, subject, 1, "?force=true") == {"versions": [1]}
    api.remove(subject, 2)
    assert restore(api, subject, 2) == Error(40901)


def test_restoring_needs_a_free_name_and_live_references(api, subject, own):
    add(api, subject, own(1), versionName="same")
    api.remove(subject, 1)
    add(api, subject, own(2), versionName="same")
    assert restore(api, subject, 1) == Error(40990)

    target, user = f"{subject}-address", f"{subject}-user"
    api.register(target, ADDRESS)
    api.register(user, USER, references=[reference("Addr", target)])
    api.remove(user)
    api.remove(target)
    assert restore(api, user) == REFUSED
    assert [restore(api, target), restore(api, user)] == [{"versions": [1]}] * 2


def test_versions_come_in_pages(api, subject, own):
    for number in range(5):
        api.register(subject, own(number))
    first = api.get(path_of(subject) + "?limit=3")
    rest = api.get(path_of(subject) + f"?limit=3&before={first['next']}")
    assert [it["version"] for it in first["versions"] + rest["versions"]] == [5, 4, 3, 2, 1]
    assert "next" not in rest


def test_the_operations_behave_as_described(fresh):
    base, user = path_of("s"), request_body(USER, references=[reference("Addr", "s")])
    tour = [
        (200, f"POST {base}/versions", request_body(ADDRESS, versionName="1", comment="c")),
        (40901, f"POST {base}/versions", request_body('"int"')),
        (200, f"POST {path_of('u')}/versions", user),
        (200, f"PUT {base}/versions/1", {"state": "deprecated", "message": "m"}),
        (42206, f"PUT {base}", {"state": "disabled"}),
        (200, f"PUT {base}", {"state": "deprecated", "message": "m"}),
        (200, f"GET {base}?deleted=true"),
        (200, f"GET {base}/versions/1"),
        (200, f"GET {path_of('u', 'latest')}"),
        (40402, f"GET {base}/versions/2"),
        (200, "GET /tenet/v1/subjects?q=city&prepare=true"),
        (200, "GET /tenet/v1/subjects?limit=1"),
        (400, "GET /tenet/v1/subjects?state=gone"),
        (200, f"DELETE {path_of('u', 1)}"),
        (200, f"POST {path_of('u', 1)}/restore"),
        (200, f"DELETE {path_of('u')}"),
        (200, f"POST {path_of('u')}/restore?force=true"),
        (200, "GET /tenet/v1/audit?order=newest"),
    ]
    take_tour(fresh, tour, ["Management"])
