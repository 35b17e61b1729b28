"""Limits that have been changed, and the ways in which input might get round one."""

import pytest
from e2e.api import Api, Error, accepted, compact, outcome, request_body
from e2e.oversized import SIZED, assert_names_limit, register_link, wide_record
from e2e.raw_http import RawConnection

SIZED_IDS = [f"{setting}-{kind}" for setting, _, kind, _ in SIZED]


@pytest.fixture
def limited(start_server):
    def connect(setting, value):
        clients.append(Api(start_server(f"--max-{setting}", str(value)).url))
        return clients[-1]

    clients = []
    yield connect
    for client in clients:
        client.close()


@pytest.mark.parametrize(("setting", "_", "kind", "sized"), SIZED, ids=SIZED_IDS)
def test_changed_limit_holds_on_every_route(limited, setting, _, kind, sized):
    api = limited(setting, 30)
    api.register("a", sized(30), schemaType=kind)
    for send in (api.try_register, api.lookup, api.check):
        assert_names_limit(send("a", sized(31), schemaType=kind), setting)
    assert api.versions("a") == [1]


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
    assert '"name":"T0"' in api.version("t5", 1, "?format=resolved")["schema"]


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


def test_oversized_body_is_refused_before_it_is_sent(api, subject):
    with RawConnection(api.url) as raw:
        raw.send(raw.head("POST", f"/subjects/{subject}", f"Content-Length: {(16 << 20) + 1}"))
        assert_names_limit(outcome(raw.receive()), "request-bytes")


def test_chunks_count_towards_the_request_limit(limited):
    api = limited("request-bytes", 1000)
    with RawConnection(api.url) as raw:
        raw.send(raw.head("POST", "/subjects/a/versions", "Transfer-Encoding: chunked"))
        raw.send(b"64\r\n%s\r\n" % (b" " * 100) * 11)
        assert_names_limit(outcome(raw.receive()), "request-bytes")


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


def test_passing_a_limit_is_no_verdict_even_when_verbose(api, subject):
    deep = request_body("[" * 600 + "]" * 600)
    path = f"/compatibility/subjects/{subject}/versions?verbose=true"
    assert api.post(path, deep) == Error(42201)
