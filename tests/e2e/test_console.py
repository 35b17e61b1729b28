"""`tenet produce`, `consume` and `topic` on a real broker: what users do with them."""

import json
import pty
import re

import pytest
from e2e.api import Error, compact, reference
from e2e.commands import printed, read_until, refused, run
from e2e.console import EXAMPLES, flags, prefix
from e2e.schemas import ADDRESS, USER, field, proto, record

REST = field("carrier"), field("weight")
PARCEL = record("Parcel", field("code"), *REST)
PARCELS = [
    '{"code":"P1","carrier":"rail","weight":"2.5"}',
    '{"code":"P2","carrier":"air","weight":"0.4"}',
]
NOTE = record("MeterNote", field("text"), namespace="grid")
SENSOR = record("Sensor", field("serial"), namespace="plant")
WIDER_SENSOR = SENSOR | {"fields": [field("serial"), field("floor", "int", default=-1)]}


def test_topics_are_created_listed_and_deleted(cluster, subject):
    create = ("topic", "create", subject, "--partitions", "2", "--replication-factor", "1")
    table = [line.split() for line in printed(cluster.run(*create))]
    assert table == [["NAME", "PARTITIONS", "REPLICAS"], [subject, "2", "1"]]
    listed = json.loads(cluster.run("topic", "list", "--output", "json").stdout)
    assert {"name": subject, "partitions": 2, "replicas": 1} in listed
    refused(cluster.run(*create), "already exists")
    printed(cluster.run(*create, "--if-not-exists"))

    deleted = cluster.run("topic", "delete", subject, "--output", "json")
    assert printed(deleted) == [compact([{"deleted": subject}])]
    assert subject not in "".join(printed(cluster.run("topic", "list")))
    refused(cluster.run("topic", "delete", subject), "no topic")
    assert printed(cluster.run("topic", "delete", subject, "--if-exists")) == ["DELETED"]
    refused(cluster.run("topic", "create", subject, "--replication-factor", "2"), "1 broker")
    refused(cluster.run("topic", "create", subject, "--config", "colour=red"), "colour")
    refused(cluster.run("topic", "create", "a b"), "'a b'")


def test_deleting_a_registrys_topic_must_be_confirmed(cluster, subject):
    own, plain = f"{subject}-own", f"{subject}-plain"
    for name, policy in ((own, "compact"), (plain, "delete")):
        cluster.create(name, **{"cleanup.policy": policy})
        cluster.create(f"{name}_audit")
    for name in (own, f"{own}_audit"):
        refused(cluster.run("topic", "delete", plain, name), name, "registry", "--yes")
    printed(cluster.run("topic", "delete", plain, f"{plain}_audit"))
    assert len(printed(cluster.run("topic", "delete", own, f"{own}_audit", "--yes"))) == 3


def test_record_cannot_steer_a_terminal(cluster, topic):
    printed(cluster.produce(topic, '"string"', [r'"\u009b2J"']))
    assert cluster.consume(topic, 1).stdout == '"\x9b2J"\n'
    screen, terminal = pty.openpty()
    start = ("consume", "--topic", topic, "--from-beginning")
    with open(screen), open(terminal), cluster.running(*start, stdout=terminal):
        assert read_until(screen, "\n").strip() == r'"\u009b2J"'


def test_extension_of_a_schema_file_gives_its_format(cluster, api, topic, tmp_path):
    (tmp_path / "code.jsonschema").write_text('{"type":"string","maxLength":1}')
    properties = flags({"value.schema.file": str(tmp_path / "code.jsonschema")})
    result = cluster.run("produce", "--topic", topic, *properties, lines=['"a"', '"abc"'])
    refused(result, "line 2")
    assert api.version(f"{topic}-value", 1)["schemaType"] == "JSON"


@pytest.mark.parametrize("address_flag", ["--bootstrap-server", "--broker-list"])
def test_round_trip(cluster, api, topic, address_flag):
    properties = flags({"value.schema": PARCEL, "schema.registry.url": cluster.url})
    printed(
        run("produce", "--topic", topic, address_flag, cluster.address, *properties, lines=PARCELS)
    )
    assert api.versions(f"{topic}-value") == [1]
    id_ = api.version(f"{topic}-value", 1)["id"]
    first, second = cluster.read(topic)
    assert first.value() == prefix(id_) + bytes.fromhex("04 50 31 08 72 61 69 6c 06 32 2e 35")
    assert (first.key(), second.key()) == (None, None)

    result = cluster.consume(topic, 2)
    assert (printed(result), result.stderr) == (PARCELS, "Processed a total of 2 messages\n")
    with_ids = cluster.consume(topic, 2, properties={"print.schema.ids": True})
    assert printed(with_ids) == [f"{line}\t{id_}" for line in PARCELS]


def test_bad_record_then_a_rename(cluster, api, topic):
    printed(cluster.produce(topic, PARCEL, PARCELS))
    line = '{"ref":"P3","carrier":"sea","weight":"9"}'
    refused(cluster.produce(topic, PARCEL, [line]), "line 1", "code")
    refused(cluster.produce(topic, record("Parcel", field("ref"), *REST), [line]), "409")
    assert len(cluster.read(topic)) == 2

    renamed = record("Parcel", field("ref", aliases=["code"]), *REST)
    printed(cluster.produce(topic, renamed, [line]))
    assert api.version(f"{topic}-value", 2)["id"] > api.version(f"{topic}-value", 1)["id"]
    assert printed(cluster.consume(topic, 3)) == [*PARCELS, line]
    as_renamed = printed(cluster.consume(topic, 3, properties={"value.schema": renamed}))
    assert as_renamed == [text.replace("code", "ref") for text in [*PARCELS, line]]

    api.purge(f"{topic}-value", 2)
    api.configure(f"{topic}-value", compatibility="FULL")
    refused(cluster.produce(topic, renamed, [line]), "409")


def test_old_and_new_readers(cluster, api, topic):
    old_id = api.register(f"{topic}-value", SENSOR)["id"]
    printed(cluster.produce(topic, WIDER_SENSOR, [{"serial": "S9", "floor": 12}]))
    narrow = printed(cluster.consume(topic, 1, properties={"value.schema": SENSOR}))
    assert narrow == ['{"serial":"S9"}']
    printed(
        cluster.run("produce", "--topic", topic, *flags({"value.schema.id": old_id}), lines=narrow)
    )
    assert [each.value()[5:].hex() for each in cluster.read(topic)] == ["04533918", "045339"]

    wide = ['{"serial":"S9","floor":12}', '{"serial":"S9","floor":-1}']
    assert printed(cluster.consume(topic, 2, properties={"value.schema": WIDER_SENSOR})) == wide
    pin = f"schemaversion.{topic}-value"
    assert printed(cluster.consume(topic, 2, properties={pin: 2})) == wide
    assert printed(cluster.consume(topic, 2, properties={pin: 1})) == narrow * 2
    missing = cluster.consume(topic, 2, properties={pin: 9})
    refused(missing, "9")
    assert "Processed" not in missing.stderr


def test_tombstone_registers_only_the_key(cluster, api, topic):
    key = record("MeterKey", field("meter", "int"), namespace="grid")
    properties = {"parse.key": True, "key.separator": "|", "null.marker": "NIL", "key.schema": key}
    printed(cluster.produce(topic, NOTE, ['{"meter":7}|NIL'], properties=properties))
    assert cluster.read(topic)[0].value() is None
    assert api.versions(f"{topic}-value") == Error(40401)
    id_ = api.version(f"{topic}-key", 1)["id"]
    assert printed(cluster.consume(topic, 1, properties={"print.key": True})) == [
        '{"meter":7}\tnull'
    ]
    with_ids = {"print.key": True, "print.schema.ids": True, "null.literal": "-"}
    assert printed(cluster.consume(topic, 1, properties=with_ids)) == [
        f'{{"meter":7}}\t{id_}\t-\tnull'
    ]


def test_json_schema_records(cluster, api, topic):
    load = (EXAMPLES / "schemas" / "load.json").read_text()
    line = '{"load_id":"L1","origin":"north","pallets":3}'
    result = cluster.produce(topic, load, [line, "", '{"origin":"x"}', line], "--format", "json")
    refused(result, "line 3", "load_id")
    assert len(cluster.read(topic)) == 1
    assert printed(cluster.consume(topic, 1)) == [line]
    assert api.version(f"{topic}-value", 1)["schemaType"] == "JSON"


def test_protobuf_records(cluster, api, topic):
    text = proto("message Tick { string id = 1; int32 n = 2; } message Tock { bool is_on = 1; }")
    printed(cluster.produce(topic, text, [{"id": "a"}], "--format", "protobuf"))
    tock = {"value.schema.full.name": "Tock"}
    printed(
        cluster.produce(topic, text, [{"is_on": True}], "--format", "protobuf", properties=tock)
    )
    assert printed(cluster.consume(topic, 2)) == ['{"id":"a","n":0}', '{"isOn":true}']
    kept = cluster.consume(topic, 2, properties={"preserve.json.field.name": True})
    assert printed(kept)[1] == '{"is_on":true}'
    assert api.version(f"{topic}-value", 1)["schemaType"] == "PROTOBUF"


def test_references_and_metadata_reach_the_registry(cluster, api, topic):
    api.register(f"{topic}-address", ADDRESS)
    refs, metadata = [reference("Addr", f"{topic}-address")], {"properties": {"owner": "me"}}
    line = '{"a":{"city":"Oslo"}}'
    properties = {"value.refs": refs, "value.metadata": metadata}
    printed(cluster.produce(topic, USER, [line], properties=properties))
    assert (
        api.version(f"{topic}-value", 1).items()
        >= {"references": refs, "metadata": metadata}.items()
    )
    assert printed(cluster.consume(topic, 1)) == [line]


def test_nothing_is_registered_without_a_record_or_without_leave(cluster, api, topic):
    printed(cluster.produce(topic, PARCEL, []))
    refused(
        cluster.produce(topic, PARCEL, PARCELS, properties={"auto.register": False}), "not found"
    )
    assert api.versions(f"{topic}-value") == Error(40401)


def test_every_optional_part_of_a_line(cluster, topic):
    parsing = {
        "parse.headers": True,
        "parse.key": True,
        "null.marker": "NIL",
        "key.serializer": "org.apache.kafka.common.serialization.LongSerializer",
    }
    lines = ['a:1,b:NIL\t-2\t"x"', 'NIL\tNIL\t"y"']
    printed(
        cluster.produce(
            topic, '"string"', lines, "--sync", "--compression-codec", properties=parsing
        )
    )
    first = cluster.read(topic)[0]
    assert (first.headers(), first.key()) == ([("a", b"1"), ("b", None)], b"\xff" * 7 + b"\xfe")

    parts = {
        f"print.{part}": True for part in ("timestamp", "partition", "offset", "headers", "key")
    }
    parts |= {"key.separator": " ", "key.deserializer": "Long"}
    shown = printed(
        cluster.consume(topic, 2, properties=parts | {"headers.deserializer": "String"})
    )
    assert shown[0] == f'CreateTime:{first.timestamp()[1]} Partition:0 Offset:0 a:1,b:null -2 "x"'
    assert re.fullmatch(r'CreateTime:\d+ Partition:0 Offset:1 NO_HEADERS null "y"', shown[1])
    # Confluent hides header values unless it is told how to read them.
    assert "a:null,b:null" in printed(cluster.consume(topic, 1, properties=parts))[0]
    refused(cluster.consume(topic, 1, properties={"print.key": True}), "--key-deserializer")


def test_keys_are_placed_as_java_places_them(cluster, subject):
    topic = cluster.create(subject, partitions=3)
    keys = [f"key-{number}" for number in range(30)]
    java = cluster.producer(partitioner="murmur2_random")
    for key in keys:
        java.produce(topic, b"", key)
    java.flush()
    plain = {"parse.key": True, "key.serializer": "String"}
    printed(cluster.produce(topic, '"int"', [f"{key}\t1" for key in keys], properties=plain))
    for partition in range(3):
        found = [each.key() for each in cluster.read(topic, partition)]
        assert found == found[: len(found) // 2] * 2


def test_partition_offset_and_pattern_choose_the_records(cluster, subject):
    for suffix in ("-a", "-b", "-ab"):
        cluster.write(cluster.create(subject + suffix), *(f"{suffix}{n}" for n in range(3)))
    raw = ("consume", "--format", "raw")
    one = (*raw, "--topic", f"{subject}-a", "--partition")
    assert printed(cluster.run(*one, "0", "--offset", "1", "--max-messages", 2)) == ["-a1", "-a2"]
    assert printed(cluster.run(*one, "0", "--timeout-ms", 500)) == []
    refused(cluster.run(*one, "1"), "no partition 1")
    pattern = ("--include", f"{subject}-a|{subject}-b", "--group", subject, "--from-beginning")
    both = cluster.run(*raw, *pattern, "--max-messages", 6)
    assert sorted(printed(both)) == ["-a0", "-a1", "-a2", "-b0", "-b1", "-b2"]
    assert printed(cluster.run(*raw, *pattern, "--timeout-ms", 500)) == []


def test_aborted_transaction_shows_only_when_uncommitted_records_are_read(cluster, topic):
    producer = cluster.producer(**{"transactional.id": topic})
    producer.init_transactions()
    for value, end in (
        ("aborted", producer.abort_transaction),
        ("kept", producer.commit_transaction),
    ):
        producer.begin_transaction()
        producer.produce(topic, value)
        producer.flush()
        end()
    assert printed(cluster.consume(topic, 2, "--format", "raw")) == ["aborted", "kept"]
    committed = cluster.consume(topic, 1, "--format", "raw", "--isolation-level", "read_committed")
    assert printed(committed) == ["kept"]


def test_producer_has_the_broker_create_a_missing_topic(cluster, subject):
    refused(cluster.consume(subject, 1), "no topic", "tenet topic create")
    printed(cluster.produce(subject, PARCEL, PARCELS))
    assert printed(cluster.consume(subject, 2)) == PARCELS
