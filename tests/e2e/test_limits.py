"""Each limit admits input of its size, and refuses the next size with an error that names it."""

import json

import pytest
from e2e.api import Api, Error, accepted, compact, outcome, reference, request_body
from e2e.raw_http import RawConnection
from e2e.schemas import field, proto, record


def many(template, count):
    return " ".join(template.format(n=n) for n in range(1, count + 1))


def enum(name, size=1):
    return {"type": "enum", "name": name, "symbols": [f"S{n}" for n in range(size)]}


def wide_record(size):
    return record("R", *(field(f"f{n}") for n in range(size)))


PROTO_FIELD = "int32 f{n} = 1{n:05};"  # Numbered above the range that Protobuf reserves.
# Each entry: the setting, its default, a format, and a schema of a given size.
SIZED = [
    ("schema-bytes", 8 << 20, "AVRO", lambda n: '"int"'.ljust(n)),
    ("schema-bytes", 8 << 20, "JSON", lambda n: "{}".ljust(n)),
    ("schema-bytes", 8 << 20, "PROTOBUF", lambda n: "message M {}".ljust(n)),
    ("json-depth", 500, "AVRO", lambda n: '{"type":"array","items":' * n + '"int"' + "}" * n),
    ("json-depth", 500, "JSON", lambda n: '{"items":' * n + "true" + "}" * n),
    ("message-depth", 100, "PROTOBUF", lambda n: proto("message M {" * n + "}" * n)),
    ("fields", 20_000, "AVRO", wide_record),
    ("fields", 20_000, "PROTOBUF", lambda n: proto(f"message M {{ {many(PROTO_FIELD, n)} }}")),
    ("union-branches", 10_000, "AVRO", lambda n: [enum(f"E{i}") for i in range(n)]),
    ("enum-symbols", 100_000, "AVRO", lambda n: enum("E", n)),
    (
        "enum-symbols",
        100_000,
        "PROTOBUF",
        lambda n: proto(f"enum E {{ Z = 0; {many('S{n} = {n};', n - 1)} }}"),
    ),
    ("named-types", 50_000, "PROTOBUF", lambda n: proto(many("message M{n} {{}}", n))),
]
SIZED_IDS = [f"{setting}-{kind}" for setting, _, kind, _ in SIZED]


def assert_names_limit(result, setting):
    assert isinstance(result, Error), f"max-{setting} was not enforced"
    assert 400 <= result.status < 500
    assert f"max-{setting}" in result.message


@pytest.fixture
def limited(start_server):
    def connect(setting, value):
        clients.append(Api(start_server(f"--max-{setting}", str(value)).url))
        return clients[-1]

    clients = []
    yield connect
    for client in clients:
        client.close()


@pytest.mark.parametrize(("setting", "default", "kind", "sized"), SIZED, ids=SIZED_IDS)
def test_schema_may_reach_a_default_limit_but_not_pass_it(fresh, setting, default, kind, sized):
    assert_names_limit(fresh.try_register("a", sized(default + 1), schemaType=kind), setting)
    assert fresh.dump() == (["."], [])
    assert fresh.register("a", sized(default), schemaType=kind)["id"] == 1


@pytest.mark.parametrize(("setting", "_", "kind", "sized"), SIZED, ids=SIZED_IDS)
def test_changed_limit_holds_on_every_route(limited, setting, _, kind, sized):
    api = limited(setting, 30)
    api.register("a", sized(30), schemaType=kind)
    for send in (api.try_register, api.lookup, api.check):
        assert_names_limit(send("a", sized(31), schemaType=kind), setting)
    assert api.versions("a") == [1]


def test_named_avro_types_are_limited(limited):
    api = limited("named-types", 30)
    assert_names_limit(api.try_register("a", [enum(f"E{n}") for n in range(31)]), "named-types")
    assert api.register("a", [enum(f"E{n}") for n in range(30)])["id"] == 1


def register_link(api, number, targets):
    schema = record(f"T{number}", *(field(f"f{n}", f"T{n}") for n in targets))
    references = [reference(f"T{n}", f"t{n}") for n in targets]
    return api.try_register(f"t{number}", schema, references=references)


@pytest.mark.parametrize("setting", ["references", "reference-closure"])
def test_breadth_of_references_is_limited(limited, setting):
    api = limited(setting, 5)
    for number in range(6):
        accepted(register_link(api, number, []))
    assert_names_limit(register_link(api, 6, range(6)), setting)
    assert register_link(api, 6, range(5))["id"] == 7


@pytest.mark.parametrize("setting", ["reference-depth", "reference-closure"])
def test_length_of_a_reference_chain_is_limited(limited, setting):
    api = limited(setting, 5)
    for number in range(6):
        accepted(register_link(api, number, range(number)[-1:]))
    assert_names_limit(register_link(api, 6, [5]), setting)
    assert api.versions("t6") == Error(40401)


def test_chain_of_references_may_reach_a_hundred(fresh):
    for number in range(101):
        accepted(register_link(fresh, number, range(number)[-1:]))
    assert_names_limit(register_link(fresh, 101, [100]), "reference-depth")
    assert '"name":"T0"' in fresh.version("t100", 1, "?format=resolved")["schema"]


def test_exceeding_the_check_budget_is_an_error_and_not_a_verdict(limited):
    api = limited("check-steps", 500)
    for number in range(40):
        api.register("a", wide_record(20) | {"doc": str(number)})
    assert api.check("a", wide_record(20), "") == {"is_compatible": True}
    api.configure("a", compatibility="FULL_TRANSITIVE")
    for query in ("", "?verbose=true"):
        assert_names_limit(api.check("a", wide_record(20), query), "check-steps")
    assert_names_limit(api.try_register("a", wide_record(20)), "check-steps")
    assert len(api.versions("a")) == 40


def test_lowering_a_limit_leaves_stored_schemas_usable(fresh_server):
    with Api(fresh_server.url) as api:
        api.register("a", wide_record(40))
    fresh_server.flags += ["--max-fields", "30"]
    fresh_server.restart()
    with Api(fresh_server.url) as api:
        assert api.version("a", 1)["schema"] == compact(wide_record(40))
        assert api.remove("a") == [1]


def test_request_body_may_reach_16_mib(api, subject):
    path, body = f"/subjects/{subject}/versions", json.dumps(request_body('"int"'))
    with RawConnection(api.url) as raw:
        raw.send(raw.head("POST", path, f"Content-Length: {(16 << 20) + 1}"))
        assert_names_limit(outcome(raw.receive()), "request-bytes")
    assert api.post(path, body.ljust(16 << 20))["version"] == 1


def test_client_that_sends_an_oversized_body_still_gets_the_error(api, subject):
    result = api.post(f"/subjects/{subject}/versions", " " * (17 << 20))
    assert_names_limit(result, "request-bytes")


def test_chunks_count_towards_the_request_limit(limited):
    api = limited("request-bytes", 1000)
    with RawConnection(api.url) as raw:
        raw.send(raw.head("POST", "/subjects/a/versions", "Transfer-Encoding: chunked"))
        raw.send(b"64\r\n%s\r\n" % (b" " * 100) * 11)
        assert_names_limit(outcome(raw.receive()), "request-bytes")


@pytest.mark.parametrize("place", ["path", "header"])
def test_request_line_and_headers_may_reach_64_kib(api, place):
    def send(size):
        with RawConnection(api.url) as raw:
            head = raw.head("GET", "/?a=path", "X-Note: header").decode()
            raw.send(head.replace(place, "x" * (size - len(head) + len(place))).encode())
            return outcome(raw.receive())

    assert send(64 << 10) == {}
    assert_names_limit(send((64 << 10) + 1), "header-bytes")


def test_metadata_is_limited_even_when_it_is_merged(api, subject):
    def of_size(size, name="a"):
        return {"properties": {name: "x" * (size - len('{"properties":{"a":""}}'))}}

    limit = 256 * 1024
    refused = api.try_register(subject, '"int"', metadata=of_size(limit + 1))
    assert refused == Error(42209)
    assert "max-metadata-bytes" in refused.message
    api.register(subject, '"int"', metadata=of_size(limit))
    assert api.put(f"/config/{subject}", {"defaultMetadata": of_size(limit)}) == Error(42209)
    api.configure(subject, defaultMetadata=of_size(100, "b"))
    assert api.try_register(subject, '"long"') == Error(42209)


def test_body_of_a_million_tiny_values_is_refused(api, subject):
    refused = api.try_register(subject, '"int"', padding=[0] * 2**20)
    assert refused == Error(400)
    assert "max-request-bytes" in refused.message
    api.register(subject, '"int"', padding=[0] * (2**20 - 10))


def test_passing_a_limit_is_no_verdict_even_when_verbose(api, subject):
    deep = request_body("[" * 600 + "]" * 600)
    path = f"/compatibility/subjects/{subject}/versions?verbose=true"
    assert api.post(path, deep) == Error(42201)
