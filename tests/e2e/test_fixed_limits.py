"""The limits that are not settings, under a memory cap: at each size, and one past it."""

import json

import pytest
from e2e.access import as_admin
from e2e.api import Error, accepted, request_body
from e2e.commands import printed, refused, run
from e2e.confined import memory_capped
from e2e.management import path_of, try_add
from e2e.oversized import wide_record
from e2e.schemas import field, proto, record, revision

from tools.registry import Server, StartError


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    flags, env = ["--threads", "2", "--auth"], {"TENET_ADMIN_PASSWORD": "a password for admin"}
    with (
        Server(tmp_path_factory.mktemp("capped"), flags, env) as server,
        memory_capped(server, 320),
        as_admin(server) as admin,
    ):
        yield admin


def association(member):
    def send(api, subject, size):
        api.register(subject, '"int"')
        topic = dict.fromkeys(["resourceName", "resourceNamespace", "resourceId"], subject)
        body = topic | {member: "n" * size, "associations": [{"subject": subject}]}
        return api.post("/associations", body)

    return send


def note(member):
    return lambda api, subject, size: try_add(api, subject, '"int"', **{member: "n" * size})


def full_name(api, subject, size):
    text = proto(f"package p; message {'M' * (size - 2)} {{}}")
    return api.try_register(subject, text, schemaType="PROTOBUF")


def user_name(api, subject, size):
    return api.post("/tenet/v1/users", {"name": subject.ljust(size, "n")})


# The most, the error past it, and a function that sends that size.
REFUSING = {
    "topic of an association": (256, 42212, association("resourceName")),
    "namespace of an association": (256, 42212, association("resourceNamespace")),
    "version's name": (64, 422, note("versionName")),
    "comment": (4096, 422, note("comment")),
    "full name in Protobuf": (2048, 42201, full_name),
    "user's name": (64, 422, user_name),
}


@pytest.mark.parametrize(("most", "code", "send"), REFUSING.values(), ids=REFUSING)
def test_text_may_reach_its_limit_but_not_pass_it(api, subject, most, code, send):
    refusal = send(api, subject, most + 1)
    assert (refusal, str(most) in refusal.message) == (Error(code), True)
    accepted(send(api, subject, most))


@pytest.mark.parametrize("count", [99, 100, 101])
def test_a_verdict_lists_100_incompatibilities(api, subject, count):
    api.register(subject, wide_record(0))
    messages = api.check(subject, wide_record(count), "?verbose=true")["messages"]
    assert sum("errorType" in message for message in messages) == min(count, 100)


@pytest.mark.parametrize("count", [999, 1000, 1001])
def test_a_diff_lists_1000_changes(api, subject, count):
    api.register(subject, wide_record(count))
    api.register(subject, wide_record(0))
    assert len(api.get(f"{path_of(subject)}/diff")["changes"]) == min(count, 1000)


def test_the_nearest_is_among_the_newest_256_unless_only_the_order_differs(api, subject):
    def nearest(*fields):
        body = request_body(record("Old", *fields))
        return api.post(f"{path_of(subject)}/nearest", body)["version"]

    one, other = field("one"), field("other")
    api.configure(subject, compatibility="NONE")
    api.register(subject, record("Old", one, other))
    for number in range(255):
        api.register(subject, revision(number))
    assert nearest(one | {"doc": "New"}, other) == 1
    api.register(subject, revision(255))
    assert nearest(one | {"doc": "New"}, other) > 1
    assert nearest(other, one) == 1


def levels_shown(api, subject, schema):
    """And whether the tree is cut below them."""
    version = api.register(subject, schema, "?force=true")["version"]
    node, levels = api.get(f"{path_of(subject, version)}/fields")["tree"], 0
    while "fields" in node:
        node, levels = node["fields"][0], levels + 1
    return levels, node.get("truncated", False)


def test_a_tree_may_have_48_levels(api, subject):
    def nested(levels):
        return record(f"R{levels}", field("x", nested(levels - 1))) if levels else "int"

    assert levels_shown(api, subject, nested(48)) == (48, False)
    assert levels_shown(api, subject, nested(49)) == (48, True)


@pytest.mark.parametrize(("mib", "levels"), [(2, 2), (16, 1)])
def test_a_tree_may_take_2_mib_and_its_top_level_16(api, subject, mib, levels):
    def using_a_symbol(uses):
        """Each use shows the whole symbol, and so takes a little over 64 KiB."""
        enum = {"type": "enum", "name": "E", "symbols": ["A" * (64 << 10)]}
        fields = [field(f"f{n}", "E" if n else enum) for n in range(uses)]
        inner = record("Inner", *fields, field("last"))
        return inner if levels == 1 else record("Outer", field("x", inner))

    assert levels_shown(api, subject, using_a_symbol(mib * 16 - 1)) == (levels, False)
    assert levels_shown(api, subject, using_a_symbol(mib * 16)) == (levels - 1, True)


@pytest.mark.parametrize(("allowed", "past"), [(12, 11), (1024, 1025)])
def test_the_administrators_password_has_12_to_1024_characters(tmp_path, allowed, past):
    with pytest.raises(StartError, match="12 to 1024"):
        Server(tmp_path, ["--auth"], {"TENET_ADMIN_PASSWORD": "p" * past}).start()
    server = Server(tmp_path, ["--auth"], {"TENET_ADMIN_PASSWORD": "p" * allowed})
    with server, as_admin(server) as admin:
        assert admin.get("/subjects") == []


def test_a_line_of_records_may_have_64_mib(tmp_path):
    def validate(size):
        return run("validate", "--schema", tmp_path / "int.avsc", lines=["1".ljust(size)])

    (tmp_path / "int.avsc").write_text('"int"')
    assert printed(validate(64 << 20)) == ["Valid records: 1"]
    refused(validate((64 << 20) + 1), "line 1", "64 MiB")


def test_a_record_may_nest_a_thousand_deep(tmp_path):
    def validate(depth):
        line = '{"next":{"Node":' * (depth - 1) + '{"next":null}' + "}}" * (depth - 1)
        return run("validate", "--schema", tmp_path / "node.avsc", lines=[line])

    (tmp_path / "node.avsc").write_text(json.dumps(record("Node", field("next", ["null", "Node"]))))
    assert printed(validate(1000)) == ["Valid records: 1"]
    refused(validate(1001), "1000 deep")
