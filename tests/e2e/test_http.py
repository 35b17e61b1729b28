"""HTTP conventions: media types, headers and framing."""

import json

import pytest
from e2e.api import Api, Error, compact, outcome, request_body
from e2e.raw_http import RawConnection
from e2e.schemas import ADDRESS, field, record, revision

from tools.registry import MEDIA_TYPE

UNVERSIONED = "application/vnd.schemaregistry+json"
BODY = json.dumps(request_body(ADDRESS)).encode()
LENGTH = f"Content-Length: {len(BODY)}"


@pytest.fixture
def raw(shared_server):
    with RawConnection(shared_server.url) as connection:
        yield connection


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("*/*", MEDIA_TYPE),
        ("application/*", MEDIA_TYPE),
        (UNVERSIONED, UNVERSIONED),
        ("application/json", "application/json"),
        ("text/plain, application/json;q=0.5", "application/json"),
        (f"{MEDIA_TYPE}, {UNVERSIONED}, application/json", MEDIA_TYPE),
        (f"{MEDIA_TYPE};q=0.1, application/json", "application/json"),
    ],
)
def test_accept_chooses_the_media_type(api, accept, chosen):
    reply = api.request("GET", "/schemas/types", headers={"Accept": accept})
    assert (reply.status, reply.headers.get_content_type()) == (200, chosen)


@pytest.mark.parametrize(
    "sent", [UNVERSIONED, "application/json; charset=UTF-8", "application/octet-stream"]
)
def test_any_json_content_type_is_accepted(api, subject, sent):
    reply = api.request("POST", f"/subjects/{subject}/versions", BODY, {"Content-Type": sent})
    assert reply.json["version"] == 1


@pytest.mark.parametrize(
    ("method", "body", "headers", "code"),
    [
        ("POST", BODY, {"Content-Type": "text/plain"}, 415),
        ("POST", BODY, {"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ("POST", BODY, {"Accept": "image/png"}, 406),
        ("PUT", BODY, {}, 405),
        ("POST", b'{"schema":', {}, 400),
        ("POST", b"", {}, 422),
    ],
)
def test_http_errors_use_their_status_as_the_code(api, subject, method, body, headers, code):
    reply = api.request(method, f"/subjects/{subject}/versions", body, headers)
    assert outcome(reply) == Error(code)
    assert api.versions(subject) == Error(40401)


def test_unknown_members_and_a_trailing_slash_are_tolerated(api, subject):
    body = request_body(ADDRESS, extra={"a": [1]}, references=None, metadata=None, id=None)
    assert api.post(f"/subjects/{subject}/versions/", body)["version"] == 1


@pytest.mark.parametrize("path", ["/schemas/types", "/subjects", "/subjects/none/versions"])
def test_request_id_is_echoed_or_generated(api, path):
    echoed = api.request("GET", path, headers={"X-Request-ID": "abc-1"})
    assert echoed.headers["X-Request-ID"] == "abc-1"
    generated = {api.request("GET", path).headers["X-Request-ID"] for _ in range(3)}
    assert len(generated - {None}) == 3


@pytest.mark.parametrize("path", ["/subjects/{}/versions/1", "/schemas?subjectPrefix={}"])
def test_head_sends_no_body(api, raw, subject, path):
    api.register(subject, ADDRESS)
    raw.send(raw.head("HEAD", path.format(subject)) + raw.head("GET", path.format(subject)))
    head, get = raw.receive(has_body=False), raw.receive()
    assert head.status == get.status == 200
    assert head.headers["Content-Length"] in (None, str(len(get.text)))


def test_chunked_body_is_read_even_byte_by_byte(raw, subject):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (BODY[:9], BODY[9:], b""))
    head = raw.head("POST", f"/subjects/{subject}/versions", "Transfer-Encoding: chunked")
    for byte in head + chunks:
        raw.send(bytes([byte]))
    assert raw.receive().json["schema"] == compact(ADDRESS)


def test_pipelined_requests_are_answered_in_order(raw, subject):
    path, requests = f"/subjects/{subject}/versions", b""
    for number in range(1, 21):
        body = json.dumps(request_body(revision(number))).encode()
        requests += raw.head("POST", path, f"Content-Length: {len(body)}") + body
        requests += raw.head("GET", path)
    raw.send(requests)
    for number in range(1, 21):
        assert raw.receive().json["version"] == number
        assert raw.receive().json == list(range(1, number + 1))


def test_expect_continue_is_answered_before_the_body(raw, subject):
    raw.send(raw.head("POST", f"/subjects/{subject}/versions", LENGTH, "Expect: 100-continue"))
    assert raw.receive(has_body=False).status == 100
    raw.send(BODY)
    assert raw.receive().json["version"] == 1


@pytest.mark.parametrize(("version", "headers"), [("1.0", []), ("1.1", ["Connection: close"])])
def test_connection_closes_after_its_last_reply(raw, version, headers):
    raw.send(raw.head("GET", "/", *headers, version=version))
    assert raw.receive().json == {}
    assert raw.closed_by_server()


def test_http_1_0_keeps_the_connection_on_request(raw):
    for _ in range(2):
        raw.send(raw.head("GET", "/", "Connection: keep-alive", version="1.0"))
        assert raw.receive().headers["Connection"].lower() == "keep-alive"


def test_large_listing_arrives_whole_and_blocks_nobody(fresh_server):
    with Api(fresh_server.url) as api:
        schemas = [record(f"R{n}", field("a", doc="é\n" * 50_000)) for n in range(40)]
        for number, schema in enumerate(schemas):
            api.register(f"s{number:02}", schema)
    fresh_server.restart()
    with Api(fresh_server.url) as api, RawConnection(fresh_server.url) as stalled:
        stalled.send(stalled.head("GET", "/schemas", version="1.0"))
        with RawConnection(fresh_server.url) as abandoned:
            abandoned.send(abandoned.head("GET", "/schemas"))
            abandoned.receive(has_body=False)
        listing = api.get("/schemas")
        assert [entry["schema"] for entry in listing] == [compact(schema) for schema in schemas]
        assert api.register(":.other:a", ADDRESS)["id"] == 1
        reply = stalled.receive()
        assert "Transfer-Encoding" not in reply.headers
        assert reply.json == listing


def test_whole_url_as_the_target_is_served_and_its_host_checked(raw):
    raw.send(raw.head("GET", f"http://{raw.host}/schemas/types"))
    assert raw.receive().status == 200
    raw.send(raw.head("GET", "http://rebound.example/schemas/types"))
    assert raw.receive().status == 403


def test_blank_line_before_a_request_is_ignored(raw):
    raw.send(b"\r\n" + raw.head("GET", "/"))
    assert raw.receive().status == 200
