"""Topics that other registries wrote. The records follow each one's format."""

import base64
import hashlib
import json
import uuid

import pytest
from e2e.access import metric
from e2e.api import Api, Error, compact, reference
from e2e.schemas import ADDRESS, USER, field, record, revision
from e2e.schemas_topic import NOOP, everything, replay, schema_key, schema_record

from tools.cluster import info


def guid_of(schema):
    return str(uuid.UUID(bytes=hashlib.md5(compact(schema).encode()).digest()))


def keyed(keytype, value, **members):
    return compact({"keytype": keytype, **members, "magic": 0}), value and compact(value)


def versions_of(node):
    """Each version's ID, negated if it is soft-deleted."""
    with Api(node.url) as api:
        return {
            (it["subject"], it["version"]): -it["id"] if it.get("deleted") else it["id"]
            for it in api.dump()[1]
        }


def adopt(nodes, log, *records):
    """A node that has read them. One that reads the topic after compaction must agree with it."""
    log.create().write(*records)
    first = nodes.add()
    expected = everything(first)
    first.restart()
    assert everything(first) == expected
    first.stop()
    log.compact()
    second = nodes.add()
    assert everything(second) == expected
    return second


def test_confluents_topic_keeps_every_id_guid_and_time(nodes, log):
    sealed_hash = bytes(range(16))
    association = {
        "tenant": "default",
        "resourceName": "t",
        "resourceNamespace": "n",
        "resourceType": "topic",
        "associationType": "value",
        "subject": "part",
    }
    stored = {"guid": str(uuid.UUID(int=7)), "resourceId": "1", "lifecycle": "WEAK", "createTs": 5}
    node = adopt(
        nodes,
        log,
        (NOOP, None),
        (*schema_record("part", 1, 1, ADDRESS, ts=3, offset=9), 1_600_000_000_000),
        schema_record("user", 1, 2, USER, references=[reference("Addr", "part")]),
        keyed("CONTEXT", {"tenant": "default", "context": ".c"}, tenant="default", context=".c"),
        schema_record(":.c:p", 4, 1, "message  M {}", schemaType="PROTOBUF"),
        schema_record("old", 1, 3, revision(1)),
        keyed("DELETE_SUBJECT", {"subject": "old", "version": 1}, subject="old"),
        schema_record("old", 2, 4, revision(2)),
        schema_record("hashed", 1, 5, revision(3), md5=base64.b64encode(sealed_hash).decode()),
        schema_record("cleared", 1, 6, revision(4), deleted=True),
        keyed("CLEAR_SUBJECT", {"subject": "cleared"}, subject="cleared"),
        schema_record("purged", 1, 9, revision(5)),
        (schema_key("purged", 1), None),
        keyed("CONFIG", {"compatibilityLevel": "FULL", "unknownMember": 1}),
        keyed("CONFIG", {"subject": "old", "compatibilityLevel": "NONE"}, subject="old"),
        keyed("CONFIG", None, subject="old"),
        keyed("MODE", {"subject": ":.c:", "mode": "READONLY"}, subject=":.c:"),
        keyed("ASSOC", association | stored, **association),
    )
    assert versions_of(node) == {
        ("part", 1): 1,
        ("user", 1): 2,
        (":.c:p", 4): 1,
        ("old", 1): -3,
        ("old", 2): 4,
        ("hashed", 1): 5,
    }
    with Api(node.url) as api:
        part = api.version("part", 1)
        assert (part["guid"], part["ts"]) == (guid_of(ADDRESS), 1_600_000_000_000)
        assert api.version("hashed", 1)["guid"] == str(uuid.UUID(bytes=sealed_hash))
        assert api.version(":.c:p", 4)["schema"] == "message  M {}"
        assert api.version("part", 1, "/referencedby") == [2]
        assert api.get("/contexts") == [".", ".c"]
        assert api.get("/config")["compatibilityLevel"] == "FULL"
        assert api.get("/config/old") == Error(40408)
        assert api.get("/mode/:.c:")["mode"] == "READONLY"
        [found] = api.get("/associations/subjects/part")
        assert found.items() >= stored.items()
        assert api.register("part", ADDRESS)["id"] == 1
        assert api.register("new", revision(6))["id"] == 10
    assert metric(node, "tenet_kafka_skipped_records_total") == 0


def test_karapaces_spellings_and_empty_values(nodes, log):
    def key(subject, version):
        return compact({"subject": subject, "version": version, "magic": 1, "keytype": "SCHEMA"})

    def version(subject, number, id_, text):
        return key(subject, number), schema_record(subject, number, id_, text)[1]

    in_order = json.dumps(revision(1), sort_keys=True)
    node = adopt(
        nodes,
        log,
        version("a", 1, 1, in_order),
        version("b", 1, 1, json.dumps(revision(1), indent=2)),
        version("gone", 1, 2, compact(revision(2))),
        (schema_key("gone", 1), ""),
        version("later", 1, 3, compact(revision(3))),
        ('{"subject":null,"magic":0,"keytype":"CONFIG"}', '{"compatibilityLevel":"NONE"}'),
    )
    assert versions_of(node) == {("a", 1): 1, ("b", 1): 1, ("later", 1): 3}
    with Api(node.url) as api:
        assert api.get("/schemas/ids/1")["schema"] == in_order
        assert api.register("a", revision(1))["id"] == 1
        assert api.get("/config")["compatibilityLevel"] == "NONE"
        api.purge("later")
        api.delete("/config")
    log.compact()
    with Api(nodes.add().url) as api:
        assert api.get("/subjects?deleted=true") == ["a", "b"]
        assert api.get("/config")["compatibilityLevel"] == "BACKWARD"


def test_karapaces_sorted_json_schema_is_found_under_normalize(nodes, log):
    schema = {"type": "object", "properties": {"a": {"type": "string"}}}
    stored = json.dumps(schema, sort_keys=True, separators=(",", ":"))
    log.create().write(schema_record("j", 1, 1, stored, schemaType="JSON"))
    with Api(nodes.add().url) as api:
        assert api.lookup("j", schema, schemaType="JSON") == Error(40403)
        api.configure("", normalize=True)
        assert api.register("j", schema, schemaType="JSON")["id"] == 1


def test_redpandas_record_counts_only_at_the_offset_that_its_key_names(nodes, log):
    def at(seq, key, value):
        members = json.loads(key)
        return compact({"keytype": members["keytype"], "seq": seq, "node": 0} | members), value

    node = adopt(
        nodes,
        log,
        at(0, *schema_record("a", 1, 1, revision(1))),
        at(0, *schema_record("loser", 1, 1, revision(2))),
        at(2, *schema_record("b", 1, 2, revision(2))),
        at(3, *schema_record("b", 1, 2, revision(2), deleted=True)),
        at(4, *schema_record("gone", 1, 3, revision(3))),
        at(5, *keyed("DELETE_SUBJECT", {"subject": "gone"}, subject="gone")),
        at(4, schema_key("gone", 1), None),
        at(7, *keyed("CONFIG", {"compatibilityLevel": "FULL"}, subject="a")),
    )
    assert versions_of(node) == {("a", 1): 1, ("b", 1): -2}
    with Api(node.url) as api:
        assert api.get("/config/a")["compatibilityLevel"] == "FULL"
        assert api.delete("/subjects/b?permanent=true") == [1]
    log.compact()
    assert versions_of(nodes.add()) == {("a", 1): 1}


def test_the_first_schema_keeps_an_id_that_was_issued_twice(nodes, log):
    loser = schema_record("second", 1, 1, revision(2))
    node = adopt(
        nodes,
        log,
        schema_record("first", 1, 1, revision(1)),
        loser,
        # Compaction will leave this one behind the loser.
        schema_record("first", 1, 1, revision(1), deleted=True),
    )
    assert versions_of(node) == {("first", 1): -1}
    assert "ID 1 already stands for another schema" in nodes.all[0].log
    assert list(replay(log.read())) == [schema_key("first", 1)]
    assert loser[1] in [it.value for it in log.read() if it.type == "NOOP"]


def test_a_text_is_read_however_its_record_is_spelled(nodes, log):
    text = '{"type":"string","doc":"é/\\""}'
    plain = json.dumps(text, ensure_ascii=False)
    members = [
        f'"schema":{plain}',
        f'"schema": {plain}',
        '"schema":' + json.dumps(text).replace("/", "\\/"),
        f'"schema":"\\"int\\"","schema":{plain}',
        f'"other":{{"a":1,"schema":"\\"int\\""}},"schema":{plain}',
    ]
    records = [(schema_key(f"s{n}", 1), f'{{"id":7,{it}}}') for n, it in enumerate(members)]
    log.create().write(*records, (schema_key("none", 1), '{"id":8,"x":{"a":1,"schema":"1"}}'))
    with Api(nodes.add().url) as api:
        assert [it["schema"] for it in api.get("/schemas")] == [text] * len(members)


DAMAGE = {
    "cut short": (schema_key("bad", 1), '{"subject":"bad","version":1,"id":41,"schema":"{\\"ty'),
    "unknown format": schema_record("bad", 1, 41, "<xs/>", schemaType="XSD"),
    "no schema": (schema_key("bad", 1), '{"id": 41}'),
    "not UTF-8": (schema_key("bad", 1), b'{"id":41,"schema":"\xff"}'),
    "bad key": (b"\xff{", schema_record("bad", 1, 41, revision(9))[1]),
    "later magic": (schema_key("bad", 1).replace(":1}", ":2}"), '{"id":41,"schema":"1"}'),
}


@pytest.mark.parametrize("damaged", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_record_is_reported_and_its_id_is_not_issued(nodes, log, damaged):
    log.create().write(
        schema_record("good", 1, 1, revision(1)),
        damaged,
        ('{"keytype":"FROM_THE_FUTURE","magic":0}', "{}"),
        keyed("MODE", {"mode": "UNHEARD_OF"}, subject="good"),
        schema_record("good", 2, 2, revision(2)),
    )
    node = nodes.add()
    assert "Skipped the record at offset 1" in node.log
    node.restart()
    assert info(node)["kafka"]["skippedRecords"] == 3
    with Api(node.url) as api:
        assert api.versions("good") == [1, 2]
        assert api.register("good", revision(3))["id"] == 42


def test_a_damaged_version_is_replaced_only_with_consent(nodes, log):
    log.create().write(DAMAGE["cut short"])
    with Api(nodes.add().url) as api:
        refusal = api.try_register("bad", revision(1))
    assert refusal == Error(50001)
    assert "--accept-damage 0" in refusal.message
    nodes.stop()
    with Api(nodes.add("--accept-damage", "0").url) as api:
        assert api.register("bad", revision(1))["id"] == 42


@pytest.mark.parametrize("value", ["garbage", '{"subject":"bad","version":1,"id":4'])
def test_a_damaged_record_with_no_id_stops_writes_until_it_is_accepted(nodes, log, value):
    log.create().write(schema_record("good", 1, 1, revision(1)), (schema_key("bad", 1), value))
    node = nodes.add()
    node.restart()
    with Api(node.url) as api:
        assert api.register("good", revision(1))["id"] == 1
        assert api.try_register("good", record("Item", field("a", default=""))) == Error(50001)
    assert "--accept-damage 1" in info(node)["problem"]
    node.flags += ["--accept-damage", "1"]
    node.restart()
    with Api(node.url) as api:
        assert api.register("new", revision(2))["id"] == 3
