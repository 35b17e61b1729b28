"""Bad input gets a 4xx and changes nothing; odd input never gets a 5xx."""

import random

import pytest
from e2e.api import Error, compact, outcome, reference
from e2e.raw_http import RawConnection
from e2e.schemas import ADDRESS, RULE, field, proto, record

BAD_SCHEMAS = {
    "AVRO": [
        " ",
        "null",
        '"int" "int"',
        "[" * 100_000,
        '["int", "int"]',
        '["int", ["long"]]',
        '{"type": "record", "name": "R"}',
        '{"type": "record", "name": "R", "fields": [7]}',
        '{"type": "fixed", "name": "F", "size": -1}',
        '{"type": "fixed", "name": "F", "size": 1e99}',
        '{"type": "enum", "name": "E", "symbols": ["A", "A"]}',
        compact(record("1st")),
        compact(record("R", field("a"), field("a"))),
        compact(record("R", field("a", "%s{}"))),
    ],
    "JSON": [
        "7",
        "[]",
        '{"a":' * 100_000,
        '{"type": "text"}',
        '{"properties": []}',
        '{"minLength": "one"}',
        '{"pattern": "("}',
        '{"$ref": "#/definitions/missing"}',
    ],
    "PROTOBUF": [
        "message",
        "\x00\x01",
        "AAAA",
        "message M {" * 100_000,
        "option (a) = " + "{a:" * 100_000,
        'syntax = "proto9";',
        proto("message M { Missing m = 1; }"),
        proto("message M { int32 a = 99999999999999999999; }"),
    ],
    "avro": ['"int"'],
    "XML": ["<a/>"],
}
BAD_BODIES = [
    b"[]",
    b"null",
    b"{}",
    b'{"schema": {"type": "int"}}',
    b'{"schema": "\\"int\xff\\""}',
    b'{"schema": "\\ud800"}',
    b'{"schema": "\\"int\\"", "a": ' + b"[" * 100_000,
    b'{"schema": "\\"int\\"", "id": 99999999999}',
    b'{"schema": "\\"int\\"", "version": "first"}',
    b'{"schema": "\\"int\\"", "references": [null]}',
    b'{"schema": "\\"int\\"", "references": {}}',
    b'{"schema": "\\"int\\"", "metadata": {"properties": []}}',
    b'{"schema": "\\"int\\"", "ruleSet": {"domainRules": [null]}}',
    b'{"schema": "\\"int\\"", "schemaTagsToAdd": [{}]}',
]
ODD_VALUES = [None, True, -1, 0, 2**31, 1e300, "", "%s{}", ":.:", "\x00", [], [None], {}, {"": {}}]


def short(value):
    return ascii(value)[:50]


def assert_refused(result):
    assert isinstance(result, Error), result
    assert 400 <= result.status < 500, result


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, t) for kind, texts in BAD_SCHEMAS.items() for t in texts], ids=short
)
def test_invalid_schema_is_42201(api, subject, kind, text):
    assert api.try_register(subject, text, schemaType=kind) == Error(42201)
    assert api.versions(subject, "?deleted=true") == Error(40401)


@pytest.mark.parametrize("body", BAD_BODIES, ids=short)
def test_malformed_body_is_refused(api, context, body):
    assert_refused(api.post(f"/subjects/{context}a/versions", body))
    assert context.strip(":") not in api.get("/contexts")


@pytest.mark.parametrize(
    "path",
    [
        "/subjects/%zz/versions",
        "/subjects/%/versions",
        "/subjects/%00/versions",
        "/subjects/%ff%fe/versions",
        "/subjects?limit=ten",
        "/subjects?offset=99999999999999999999",
        "/schemas/ids/one",
        "/schemas/ids/-1",
        "/schemas/ids/4294967297",
        "/schemas/guids/%ff",
    ],
)
def test_malformed_path_is_refused(api, path):
    assert_refused(api.get(path))


def test_subject_that_is_not_utf8_is_refused(api):
    assert_refused(api.post("/subjects/a%ffb/versions", {"schema": '"int"'}))
    assert_refused(api.put("/config/a%ffb", {"compatibility": "NONE"}))


@pytest.mark.parametrize(
    "data",
    [
        b"\x16\x03\x01\x02\x00\x01\x00\r\n\r\n",
        b"GET /\r\n\r\n",
        b"GET / HTTP/1.1\r\nNo colon\r\n\r\n",
        b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n",
        b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n{}",
        b"POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n",
    ],
    ids=short,
)
def test_malformed_http_is_400_and_ends_the_connection(api, data):
    with RawConnection(api.url) as raw:
        raw.send(data)
        assert outcome(raw.receive()) == Error(400)
        assert raw.closed_by_server()


def test_percent_sign_in_a_path_does_not_break_the_verdict(api, subject):
    def with_type(name):
        return {"type": "object", "properties": {"100%s{}": {"type": name}}}

    api.register(subject, with_type("string"), schemaType="JSON")
    assert api.try_register(subject, with_type("integer"), schemaType="JSON") == Error(40901)


def spoiled(value, choose):
    """A copy of `value` with one part, at any depth, replaced by an odd value."""
    if not isinstance(value, dict | list) or not value or choose.random() < 0.15:
        return choose.choice(ODD_VALUES)
    key = choose.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = spoiled(value[key], choose)
    return copy


def spoiled_text(text, choose):
    start = choose.randrange(len(text))
    filler = choose.choice(["", *'{}[]":,.;=-0\\é', text[choose.randrange(len(text)) :][:12]])
    return text[:start] + filler + text[start + choose.randrange(4) :]


def test_spoiled_requests_never_get_a_5xx(fresh):
    fresh.register("addr", ADDRESS)
    metadata = {"tags": {"p": ["T"]}, "properties": {"confluent:version": "1"}, "sensitive": ["k"]}
    rules = {"domainRules": [RULE | {"tags": ["T"], "params": {"a": "b"}}], "enableAt": "ALL"}
    tags = [{"schemaEntity": {"entityPath": "Addr.city", "entityType": "sr_field"}, "tags": ["T"]}]
    schema = {"schema": compact(ADDRESS), "references": [reference("Addr", "addr")], "version": 0}
    schema |= {"id": -1, "metadata": metadata, "ruleSet": rules, "schemaTagsToAdd": tags}
    config = {
        "compatibility": "FULL",
        "alias": "addr",
        "compatibilityGroup": "k",
        "normalize": True,
    }
    requests = [
        ("POST", "/subjects/{}/versions", schema),
        ("POST", "/subjects/{}", schema),
        ("POST", "/compatibility/subjects/{}/versions?verbose=true", schema),
        ("POST", "/subjects/{}/versions/latest/tags", {"tagsToAdd": tags, "rulesToMerge": rules}),
        ("PUT", "/config/{}", config | {"defaultMetadata": metadata, "overrideRuleSet": rules}),
        ("PUT", "/mode/{}", {"mode": "READWRITE"}),
    ]
    choose, statuses = random.Random(1), set()
    for number in range(1500):
        method, path, body = choose.choice(requests)
        body = compact(spoiled(body, choose))
        reply = fresh.request(method, path.format(f"s{number // 20}"), body)
        assert reply.status < 500, (method, path, body, outcome(reply))
        statuses.add(reply.status)
    assert statuses >= {200, 400, 404, 422}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("AVRO", compact(record("R", field("a", ["null", "R", ADDRESS], default=None, x=1.5)))),
        (
            "JSON",
            '{"properties":{"a":{"$ref":"#"},"b":{"oneOf":[{"pattern":"a+"},{"minimum":10}]}}}',
        ),
        ("PROTOBUF", proto("message M { map<string, M> a = 1; oneof o { int32 b = 2 [x = 1]; } }")),
    ],
    ids=["AVRO", "JSON", "PROTOBUF"],
)
def test_spoiled_schema_is_refused_or_found_again(api, subject, kind, text):
    api.register(subject, text, schemaType=kind)
    choose, stored = random.Random(1), 0
    for number in range(400):
        changed, name = spoiled_text(text, choose), f"{subject}-{number}"
        verdict = api.check(subject, changed, schemaType=kind)
        assert verdict == Error(42201) or not isinstance(verdict, Error), (changed, verdict)
        reply = api.try_register(name, changed, schemaType=kind)
        if reply != Error(42201):
            assert not isinstance(reply, Error), (changed, reply)
            found = api.lookup(name, reply["schema"], schemaType=kind)
            assert not isinstance(found, Error), (changed, found)
            stored += 1
    assert 10 <= stored <= 390
