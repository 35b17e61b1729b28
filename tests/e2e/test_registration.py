"""Registering schemas, and reading them back by version, ID and GUID."""

import pytest
from e2e.api import Error, compact, reference
from e2e.schemas import ADDRESS, RULE, USER, proto, revision

UNKNOWN_GUID = "00000000-0000-0000-0000-000000000001"


def test_probes_get_an_empty_object_and_the_three_formats(api):
    assert api.get("/") == api.post("/", {}) == {}
    assert sorted(api.get("/schemas/types")) == ["AVRO", "JSON", "PROTOBUF"]


def test_server_metadata_has_confluents_shapes(api):
    scope = api.get("/v1/metadata/id")["scope"]
    assert scope["path"] == []
    assert scope["clusters"].keys() == {"kafka-cluster", "schema-registry-cluster"}
    assert api.get("/v1/metadata/version").keys() == {"version", "commitId"}
    assert api.get("/v1/metadata/deployment") == {"attributes": []}


def test_replies_hold_exactly_confluents_members(api, context):
    name = context + "a"
    guid = "095d71cf-1255-6b9d-5e33-0ad575b3df5d"
    content = {"guid": guid, "schemaType": "AVRO", "schema": '"string"'}
    assert api.register(name, {"type": "string"}) == {"id": 1, "version": 1, **content}

    stored = api.version(name, 1)
    assert stored["ts"] > 1_600_000_000_000
    held = {"subject": name, "version": 1, "ts": stored["ts"], "deleted": False, **content}
    assert stored == {"id": 1, **held}
    assert api.get(f"/schemas/ids/1?subject={name}") == held
    assert api.get(f"/schemas?subjectPrefix={context}") == [stored]
    assert api.lookup(name, '"string"').items() >= {"subject": name, "id": 1, **content}.items()
    by_guid = api.get(f"/schemas/guids/{guid}")
    assert by_guid.items() >= content.items()
    assert not by_guid.keys() & {"id", "subject", "version"}


def test_bare_text_is_served_by_version_and_by_id(api, subject):
    id_ = api.register(subject, ADDRESS)["id"]
    for path in (f"/subjects/{subject}/versions/1/schema", f"/schemas/ids/{id_}/schema"):
        assert api.request("GET", path).text == compact(ADDRESS)


def test_subjects_of_a_context_share_ids(api, context):
    a, b = context + "a", context + "b"
    steps = [(a, 1), (a, 2), (b, 2), (a, 1), (b, 3)]
    replies = [api.register(name, revision(n)) for name, n in steps]
    assert [(r["id"], r["version"]) for r in replies] == [(1, 1), (2, 2), (2, 1), (1, 1), (3, 2)]
    assert sorted(api.get(f"/schemas/ids/2/subjects?subject={context}")) == [a, b]
    holders = api.get(f"/schemas/ids/2/versions?subject={context}")
    assert sorted((h["subject"], h["version"]) for h in holders) == [(a, 2), (b, 1)]
    assert api.get(f"/schemas/ids/1?subject={context}&fetchMaxId=true")["maxId"] == 3


@pytest.mark.parametrize("spelling", ["2", "latest", "LATEST", "-1"])
def test_latest_version_has_several_spellings(api, subject, spelling):
    api.register(subject, revision(1))
    api.register(subject, revision(2))
    assert api.version(subject, spelling)["version"] == 2


@pytest.mark.parametrize("version", ["0", "-2", "one", "1.0", "2147483648"])
def test_malformed_version_is_42202(api, subject, version):
    api.register(subject, ADDRESS)
    assert api.version(subject, version) == Error(42202)
    assert api.delete(f"/subjects/{subject}/versions/{version}") == Error(42202)
    assert api.check(subject, ADDRESS, f"/{version}") == Error(42202)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("/subjects/{s}-no/versions", 40401),
        ("/subjects/{s}-no/versions/1", 40401),
        ("/subjects/{s}-no/versions/latest", 40401),
        ("/subjects/{s}-no/versions/1/schema", 40401),
        ("/subjects/{s}-no/versions/1/referencedby", 40401),
        ("/subjects/{s}-no/metadata?key=a&value=b", 40401),
        ("/subjects/{s}/versions/2", 40402),
        ("/subjects/{s}/versions/2147483647/schema", 40402),
        ("/subjects/{s}/versions/2/referencedby", 40402),
        ("/subjects/{s}/metadata?key=a&value=b", 40403),
        ("/schemas/ids/2000000000", 40403),
        ("/schemas/ids/2000000000/subjects", 40403),
        ("/schemas/ids/2000000000/versions", 40403),
        (f"/schemas/guids/{UNKNOWN_GUID}", 40403),
        ("/schemas/guids/nonsense", 40403),
        ("/config/{s}", 40408),
        ("/mode/{s}", 40409),
        ("/no/such/route", 404),
    ],
)
def test_what_is_missing_decides_the_code(api, subject, path, code):
    api.register(subject, ADDRESS)
    assert api.get(path.format(s=subject)) == Error(code)


def test_explicit_version_must_be_the_next(api, subject):
    api.register(subject, revision(1))
    assert api.try_register(subject, revision(2), version=3) == Error(42201)
    reply = api.register(subject, revision(2), version=2)
    assert reply["metadata"] == {"properties": {"confluent:version": "2"}}


def test_version_minus_one_makes_an_old_schema_the_latest(api, context):
    name = context + "a"
    api.register(name, revision(1))
    api.register(name, revision(2))
    for _ in range(2):
        reply = api.register(name, revision(1), version=-1)
        assert (reply["id"], reply["version"]) == (3, 3)


@pytest.mark.parametrize("name", ["a/b.proto", "a b+c", "größe-订单", "100%", "a:b", 'q"\\?#'])
def test_subject_names_survive_percent_encoding(api, subject, name):
    api.register(subject + name, ADDRESS)
    assert api.version(subject + name, 1)["subject"] == subject + name
    assert api.get(f"/subjects?subjectPrefix={subject}") == [subject + name]


@pytest.mark.parametrize("name", ["a\x01b", "a\x7fb", "__GLOBAL", "__EMPTY", ":.__GLOBAL:a"])
def test_reserved_and_unprintable_subjects_are_42208(api, name):
    assert api.try_register(name, ADDRESS) == Error(42208)


@pytest.mark.parametrize(
    ("schema", "members", "guid"),
    [
        ('"string"', {"metadata": {}}, "cecc02e2-232b-87f1-1b0c-aa0e70dbb74d"),
        (
            '"string"',
            {"metadata": {"properties": {"owner": "ops", "confluent:version": "2"}}},
            "8c28d059-94e6-6eac-0129-8a50211bbe96",
        ),
        (
            USER,
            {"references": [reference("Addr", "addr")]},
            "4169972b-8d63-6239-ef44-edd7210e057b",
        ),
        (
            proto("message M{int32 a=1;}"),
            {"schemaType": "PROTOBUF"},
            "c160e31f-ccc5-5d73-df16-1d68dbcc6e68",
        ),
        (
            {"type": "string"},
            {"schemaType": "JSON", "ruleSet": {"domainRules": [RULE]}},
            "812b1b9e-1084-d769-a28f-a7cc8f983134",
        ),
    ],
)
def test_guid_is_the_md5_of_the_content(api, subject, schema, members, guid):
    api.register("addr", ADDRESS)
    api.configure(subject, compatibility="NONE")
    api.register(subject, '"null"')
    reply = api.register(subject, schema, **members)
    assert reply["guid"] == guid
    for spelling in (guid, guid.replace("-", "")):
        assert api.get(f"/schemas/guids/{spelling}")["schema"] == reply["schema"]


def test_guid_lists_its_id_in_each_context(api, subject, context):
    schema = revision(subject)
    api.register(context + "other", ADDRESS)
    api.register(context + "a", schema)
    reply = api.register(subject, schema)
    assert api.get(f"/schemas/guids/{reply['guid']}/ids") == [
        {"context": ".", "id": reply["id"]},
        {"context": context.strip(":"), "id": 2},
    ]
    assert api.get(f"/schemas/guids/{UNKNOWN_GUID}/ids") == []
