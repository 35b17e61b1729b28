"""The topic routes, against a real broker."""

import base64
import random
from urllib.parse import urlencode

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient
from e2e.api import Api, Error, accepted, reference
from e2e.commands import printed
from e2e.confined import memory_capped
from e2e.console import Cluster, prefix
from e2e.contract import take_tour
from e2e.gated_kafka import FETCH
from e2e.schemas import ADDRESS, USER, field, proto, record

from tools.registry import PATIENCE_SECONDS, Server

TOPICS = "/tenet/v1/topics"
PAGE_MEGABYTES = 200
PARCEL = record("Parcel", field("code"), field("weight", "long"))


@pytest.fixture(scope="module")
def attached(broker, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("attached"), ["--attach-kafka", broker.address]) as server:
        yield server


@pytest.fixture(scope="module")
def cluster(broker, attached):
    return Cluster(broker.address, attached.url)


@pytest.fixture
def api(attached):
    with Api(attached.url) as client:
        yield client


def page(api, topic, **query):
    return api.get(f"{TOPICS}/{topic}/messages?{urlencode(query)}")


def messages(api, topic, **query):
    return accepted(page(api, topic, **query))["messages"]


def pages(api, topic, limit, **query):
    while True:
        reply = accepted(page(api, topic, limit=limit, **query))
        assert len(reply["messages"]) <= limit
        yield reply["messages"]
        if "next" not in reply:
            return
        query = {"cursor": reply["next"]}


def texts(found):
    return [message["value"]["text"] for message in found]


def test_topic_is_found_with_its_schemas_and_decoded_records(api, cluster, topic):
    renamed = record("Parcel", field("ref", aliases=["code"]), field("weight", "long"))
    lines = ['{"code":"P1","weight":9007199254740993}', '{"ref":"P2","weight":1}']
    printed(cluster.produce(topic, PARCEL, lines[:1]))
    printed(cluster.produce(topic, renamed, lines[1:]))
    first, second = (api.version(f"{topic}-value", number) for number in (1, 2))
    latest = {"subject": f"{topic}-value", "version": 2, "id": second["id"], "format": "AVRO"}

    assert api.get(f"{TOPICS}?q={topic[2:].upper()}") == {
        "topics": [{"name": topic, "partitions": 1, "replicas": 1, "valueSchema": latest}]
    }
    assert api.get(f"{TOPICS}/{topic}") == {
        "name": topic,
        "replicas": 1,
        "partitions": [{"partition": 0, "start": 0, "end": 2}],
        "valueSchema": latest,
    }
    found = messages(api, topic)
    assert texts(found) == lines[::-1]
    stored = cluster.read(topic)[0]
    assert found[1] == {
        "partition": 0,
        "offset": 0,
        "time": stored.timestamp()[1],
        "headers": [],
        "key": None,
        "value": {
            "size": len(stored.value()),
            "bytes": base64.b64encode(stored.value()).decode(),
            "encoding": "AVRO",
            "text": lines[0],
            "schema": {name: first[name] for name in ("subject", "version", "id", "guid")},
        },
    }


@pytest.mark.parametrize("framing", ["prefix", "header"])
@pytest.mark.parametrize(
    ("kind", "schema"),
    [
        ("avro", record("Tick", field("id"))),
        ("json", {"type": "object", "properties": {"id": {"type": "string"}}}),
        ("protobuf", proto("message Tick { string id = 1; }")),
    ],
)
def test_keys_and_values_of_each_format_and_framing(api, cluster, topic, kind, schema, framing):
    more = {"key.schema": schema, "parse.key": "true", "schema.id.serializer": framing}
    line = '{"id":"k"}\t{"id":"v"}'
    printed(cluster.produce(topic, schema, [line], "--format", kind, properties=more))
    [message] = messages(api, topic)
    assert len(message["headers"]) == (2 if framing == "header" else 0)
    for role, text in (("key", '{"id":"k"}'), ("value", '{"id":"v"}')):
        part = message[role]
        assert (part["encoding"], part["text"]) == (kind.upper(), text)
        assert part["schema"]["subject"] == f"{topic}-{role}"


def test_references_contexts_and_associations_are_followed(api, cluster, topic, context):
    api.register(f"{context}address", ADDRESS)
    named = f"{context}people"
    id_ = api.register(named, USER, references=[reference("Addr", "address")])["id"]
    resource = {"resourceName": topic, "resourceNamespace": "cluster", "resourceId": topic}
    accepted(api.post("/associations", resource | {"associations": [{"subject": named}]}))
    cluster.write(topic, prefix(id_) + b"\x08Oslo")
    assert api.get(f"{TOPICS}/{topic}")["valueSchema"]["subject"] == named
    assert texts(messages(api, topic)) == ['{"a":{"city":"Oslo"}}']


def test_records_without_a_schema_and_records_that_do_not_decode(api, cluster, topic):
    id_ = api.register(f"{topic}-value", PARCEL)["id"]
    headers = [("trace", b"abc"), ("raw", b"\xff"), ("none", None)]
    cluster.write(
        topic,
        {"key": "größe", "value": None, "headers": headers},
        b"",
        b"\xff\xfe",
        prefix(2_000_000) + b"x",
        prefix(id_) + b"\x40P",
        b"\0\0",
    )
    tombstone, empty, binary, unknown, cut, short = messages(api, topic, offset=0)
    assert tombstone["value"] is None
    assert (tombstone["key"]["encoding"], tombstone["key"]["text"]) == ("text", "größe")
    assert tombstone["headers"] == [
        {"name": "trace", "value": {"size": 3, "bytes": "YWJj", "encoding": "text", "text": "abc"}},
        {"name": "raw", "value": {"size": 1, "bytes": "/w==", "encoding": "binary"}},
        {"name": "none", "value": None},
    ]
    assert empty["value"] == {"size": 0, "bytes": "", "encoding": "text", "text": ""}
    assert binary["value"] == {"size": 2, "bytes": "//4=", "encoding": "binary"}
    assert "2000000" in unknown["value"]["error"]
    assert "code" in cut["value"]["error"]
    assert (cut["value"]["encoding"], cut["value"]["schema"]["id"]) == ("binary", id_)
    assert "inside its schema ID" in short["value"]["error"]


def test_paging_gives_each_record_once_in_time_order(api, cluster, subject):
    seed = 1
    print("seed", seed)
    chance = random.Random(seed)
    topic = cluster.create(subject, 20, retention_ms="-1")
    written = [
        {"value": str(n), "partition": chance.choice([0, chance.randrange(19)])} for n in range(120)
    ]
    cluster.write(topic, *(each | {"timestamp": 1 + n} for n, each in enumerate(written)))
    expected = [each["value"] for each in written]
    limit = chance.randrange(15, 60)

    def walk(**query):
        return [text for found in pages(api, topic, limit, **query) for text in texts(found)]

    assert walk() == expected[::-1]
    assert walk(**{"from": "oldest"}) == expected
    first = [each["value"] for each in written if each["partition"] == 0]
    assert walk(partition=0) == first[::-1]
    assert walk(partition=0, offset=7) == first[7:]
    assert walk(partition=0, offset=10**6) == walk(partition=19) == []


def test_paging_keeps_each_partitions_order_when_times_are_shuffled(api, cluster, subject):
    seed = 1
    print("seed", seed)
    chance = random.Random(seed)
    topic = cluster.create(subject, 18, retention_ms="-1")
    places = [chance.randrange(18) for _ in range(100)]
    cluster.write(topic, *({"partition": p, "timestamp": chance.randint(1, 9)} for p in places))
    for query, step in (({}, -1), ({"from": "oldest"}, 1)):
        found = [m for each in pages(api, topic, chance.randrange(9, 30), **query) for m in each]
        for partition in range(18):
            offsets = [each["offset"] for each in found if each["partition"] == partition]
            assert offsets == list(range(places.count(partition)))[::step]


def test_paging_skips_aborted_and_deleted_records(api, cluster, topic):
    producer = cluster.producer(**{"transactional.id": topic})
    producer.init_transactions(PATIENCE_SECONDS)
    for values, commits in (("abc", True), ("x" * 40, False), ("d", True), ("yy", False)):
        producer.begin_transaction()
        for value in values:
            producer.produce(topic, value)
        producer.flush(PATIENCE_SECONDS)
        (producer.commit_transaction if commits else producer.abort_transaction)(PATIENCE_SECONDS)
    admin = AdminClient({"bootstrap.servers": cluster.address})
    for done in admin.delete_records([TopicPartition(topic, 0, 1)]).values():
        done.result()
    assert [texts(found) for found in pages(api, topic, 2)] == [["d", "c"], ["b"]]
    assert [t for found in pages(api, topic, 2, offset=0) for t in texts(found)] == list("bcd")


def test_a_page_may_have_500_records(api, cluster, topic, attached):
    cluster.write(topic, *map(str, range(501)))
    with memory_capped(attached, PAGE_MEGABYTES, unused_megabytes=500):
        assert [len(found) for found in pages(api, topic, 500)] == [500, 1]
        assert len(messages(api, topic)) == 50


def test_the_record_that_reaches_4_mib_ends_a_page(api, cluster, topic, attached):
    part = 512 << 10
    cluster.write(topic, *(b"x" * size for size in [*[part] * 15, part - 1, 1, 1]))
    with memory_capped(attached, PAGE_MEGABYTES, unused_megabytes=500):
        for query, sizes, step in (({"offset": 0}, [8, 9, 1], 1), ({}, [10, 8], -1)):
            found = list(pages(api, topic, 50, **query))
            assert [len(each) for each in found] == sizes
            assert [it["offset"] for each in found for it in each] == list(range(18))[::step]


def test_bytes_are_cut_past_64_kib_and_text_past_256(api, cluster, topic):
    most_bytes, most_text = 64 << 10, 256 << 10
    sizes = [most_bytes, most_bytes + 1, most_text, most_text + 1]
    cluster.write(topic, *("x" * size for size in sizes))
    for size, message in zip(sizes, messages(api, topic, offset=0), strict=True):
        value = message["value"]
        assert (value["size"], value.get("truncated", False)) == (size, size > most_bytes)
        assert base64.b64decode(value["bytes"]) == b"x" * most_bytes
        assert value["text"] == "x" * min(size, most_text)


def test_decoding_of_a_page_ends_past_32_mib(api, cluster, topic, attached):
    # Each record's JSON is its symbol in quotes: 1 MiB.
    enum = {"type": "enum", "name": "E", "symbols": ["A" * ((1 << 20) - 2)]}
    framed = prefix(api.register(f"{topic}-value", enum)["id"]) + b"\0"
    cluster.write(topic, *[framed] * 34)
    with memory_capped(attached, PAGE_MEGABYTES, unused_megabytes=500):
        *decoded, late = (message["value"] for message in messages(api, topic, offset=0))
    assert [value["encoding"] for value in decoded] == ["AVRO"] * 33
    assert "too much to decode" in late["error"]
    assert base64.b64decode(late["bytes"]) == framed


def test_a_page_that_takes_too_long_to_read_is_incomplete_and_can_be_resumed(gated, tmp_path):
    gate, cluster = gated.gates[0], Cluster(gated.address, "")
    cluster.write(cluster.create("slow"), "a", "b")
    with Server(tmp_path, ["--attach-kafka", gate.address]) as server, Api(server.url) as api:
        gate.hold(FETCH)
        stuck = page(api, "slow")
        gate.release(deliver=False)
        assert (stuck["messages"], stuck["incomplete"]) == ([], True)
        rest = page(api, "slow", cursor=stuck["next"])
        assert (texts(rest["messages"]), "incomplete" in rest) == (["b", "a"], False)


def test_small_protobuf_record_cannot_stand_for_gigabytes(api, cluster, topic):
    fields = " ".join(f"int32 field{n} = {n};" for n in range(1, 1001))
    schema = f"""import "google/protobuf/any.proto";
        message List {{ repeated Wide items = 1; google.protobuf.Any more = 2; repeated E e = 3; }}
        message Wide {{ {fields} }}
        enum E {{ {"A" * 10_000} = 0; }}"""
    id_ = api.register(f"{topic}-value", proto(schema), schemaType="PROTOBUF")["id"]

    def nested(number, body):
        size = len(body)
        return bytes([number << 3 | 2, size & 127 | 128, size >> 7 & 127 | 128, size >> 14]) + body

    many = b"\x0a\0" * 400_000
    in_any = nested(2, nested(1, b"type.googleapis.com/List") + nested(2, many))
    bodies = [b"\x0a\0", many, in_any, nested(3, bytes(800_000))]
    cluster.write(topic, *(prefix(id_) + b"\0" + body for body in bodies))
    few, *huge = (message["value"] for message in messages(api, topic, offset=0))
    assert '"field1000":0' in few["text"]
    assert ["too large" in value["error"] for value in huge] == [True] * 3


def test_browsing_leaves_no_group_and_creates_no_topic(api, cluster, topic):
    admin = AdminClient({"bootstrap.servers": cluster.address})

    def groups():
        return {group.group_id for group in admin.list_consumer_groups().result().valid}

    before = groups()
    cluster.write(topic, "a")
    assert api.get(f"{TOPICS}/{topic}x") == page(api, f"{topic}x") == Error(40490)
    assert texts(messages(api, topic)) == ["a"]
    assert groups() <= before
    assert f"{topic}x" not in admin.list_topics().topics


def test_listing_is_paged_and_hides_internal_topics(api, cluster, subject):
    for name in (f"__{subject}", f"{subject}a", f"{subject}b", f"{subject}c"):
        cluster.create(name)

    def listed(query):
        reply = api.get(f"{TOPICS}?q={subject}&{query}")
        return [topic["name"].replace(subject, "") for topic in reply["topics"]], reply.get("next")

    assert listed("limit=2") == (["a", "b"], f"{subject}b")
    assert listed(f"limit=2&after={subject}b") == (["c"], None)
    assert listed("internal=true") == (["__", "a", "b", "c"], None)


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ({"limit": 501}, "limit"),
        ({"limit": "x"}, "limit"),
        ({"partition": 2}, "partition"),
        ({"partition": -1}, "partition"),
        ({"offset": 1}, "partition"),
        ({"partition": 0, "offset": -2}, "offset"),
        ({"from": "middle"}, "from"),
        ({"cursor": "nonsense"}, "cursor"),
        ({"cursor": "n7-0"}, "partition"),
    ],
)
def test_bad_parameters_are_named(api, cluster, subject, query, word):
    refusal = page(api, cluster.create(subject, 2), **query)
    assert refusal == Error(400)
    assert word in refusal.message


def test_impossible_topic_name_is_not_found(api, topic):
    assert api.get(f"{TOPICS}/{topic}%00x") == api.get(f"{TOPICS}/a%20b") == Error(40490)


def test_server_without_kafka_says_how_to_attach_it(tmp_path):
    with Server(tmp_path) as server, Api(server.url) as api:
        assert api.get(TOPICS) == Error(42290)
        assert "--attach-kafka" in api.get(TOPICS).message


def test_open_server_that_others_can_reach_shows_no_topics(broker, topic, tmp_path):
    flags = ["--attach-kafka", broker.address, "--allow-anonymous"]
    with Server(tmp_path / "a", flags, listen="0.0.0.0:0") as server:
        api = Api(server.url.replace("0.0.0.0", "127.0.0.1"))
        assert api.get(TOPICS) == api.get(f"{TOPICS}/{topic}") == page(api, topic) == Error(42290)
    with Server(tmp_path / "b", [*flags, "--allowed-hosts", "registry.example"]) as server:
        assert "--auth" in Api(server.url).get(TOPICS).message


def test_routes_are_as_documented(api, cluster, topic):
    printed(cluster.produce(topic, PARCEL, [{"code": "P1", "weight": 1}] * 2))
    cluster.write(topic, {"key": prefix(0), "value": "v" * 70_000, "headers": [("h", None)]})
    tour = [
        (200, f"GET {TOPICS}?q={topic}&limit=1&after=&internal=true"),
        (200, f"GET {TOPICS}/{topic}"),
        (40490, f"GET {TOPICS}/{topic}x"),
        (200, f"GET {TOPICS}/{topic}/messages?limit=2&partition=0&from=newest"),
        (400, f"GET {TOPICS}/{topic}/messages?cursor=x"),
    ]
    take_tour(api, tour, ["Topics"])
