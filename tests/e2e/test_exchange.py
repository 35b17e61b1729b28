"""Records cross a real broker between confluent-kafka for Python, the library and the console."""

import io
import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

import fastavro
import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext, SerializationError
from e2e.api import compact
from e2e.commands import printed, refused
from e2e.console import EXAMPLES, SASL_PASSWORD, SASL_USER, prefix, take
from google.protobuf import descriptor_pb2, message_factory

SCHEMAS = {path.name: path.read_text() for path in (EXAMPLES / "schemas").iterdir()}
TRIP_SCHEMA = SCHEMAS["trip.avsc"].replace('"fleet.Stop"', SCHEMAS["stop.avsc"])
TRIP = {
    "at": datetime.fromtimestamp(1, UTC),
    "mode": "BIKE",
    "stops": [{"zip": "A1"}],
    "note": "hi",
}
TRIP_LINE = '{"at":1000,"mode":"BIKE","stops":[{"zip":"A1"}],"note":{"string":"hi"}}'
TRIP_BYTES = bytes.fromhex("d0 0f 02 02 04 41 31 00 02 04 68 69")
LOAD = {"load_id": "L1", "origin": "north", "pallets": 3}
HEADER = "__value_schema_id"
IN_HEADER = {"value.schema.id.serializer": "header"}


def tick_class():
    file = descriptor_pb2.FileDescriptorProto(name="tick.proto", syntax="proto3")
    fields = file.message_type.add(name="Tick").field
    fields.add(name="id", number=1, type="TYPE_STRING", label="LABEL_OPTIONAL")
    fields.add(name="n", number=2, type="TYPE_INT32", label="LABEL_OPTIONAL")
    return message_factory.GetMessages([file])["Tick"]


Tick = tick_class()


@dataclass
class Format:
    """One record of a format, as each party sees it."""

    name: str
    schema: str
    value: object  # In Python.
    line: str  # On the console.
    bare: bytes  # On the wire, with no framing.
    shown: list  # By the example consumer.
    serializer: object
    deserializer: object
    read_bare: object


AVRO = Format(
    "avro",
    TRIP_SCHEMA,
    TRIP,
    TRIP_LINE,
    TRIP_BYTES,
    ["generic: BIKE at 1000, 1 stop(s)", "typed: BIKE via A1, hi"],
    lambda client, conf: AvroSerializer(client, TRIP_SCHEMA, conf=conf),
    AvroDeserializer,
    lambda data: fastavro.schemaless_reader(io.BytesIO(data), json.loads(TRIP_SCHEMA)),
)
JSON = Format(
    "json",
    SCHEMAS["load.json"],
    LOAD,
    compact(LOAD),
    compact(LOAD).encode(),
    [compact(LOAD)],
    lambda client, conf: JSONSerializer(
        SCHEMAS["load.json"], client, conf=conf, json_encode=compact
    ),
    lambda client: JSONDeserializer(None, schema_registry_client=client),
    json.loads,
)
PROTOBUF = Format(
    "protobuf",
    SCHEMAS["tick.proto"],
    Tick(id="clock", n=1),
    '{"id":"clock","n":1}',
    b"\n\x05clock\x10\x01",
    ["clock 1"],
    lambda client, conf: ProtobufSerializer(Tick, client, conf),
    lambda client: ProtobufDeserializer(Tick, schema_registry_client=client),
    Tick.FromString,
)
each_format = pytest.mark.parametrize("form", [AVRO, JSON, PROTOBUF], ids=lambda form: form.name)


class Python:
    """Confluent's serializers on one topic."""

    def __init__(self, cluster, form, topic):
        self.cluster, self.form, self.topic = cluster, form, topic
        # A client that has registered a .proto caches its text, where a reader needs descriptors.
        self.writing, self.reading = (SchemaRegistryClient({"url": cluster.url}) for _ in range(2))

    def send(self, value, count=1, in_header=False):
        conf = {"schema.id.serializer": header_schema_id_serializer} if in_header else {}
        headers = []
        context = SerializationContext(self.topic, MessageField.VALUE, headers)
        payload = self.form.serializer(self.writing, conf)(value, context)
        self.cluster.write(
            self.topic, *[{"key": "k", "value": payload, "headers": headers}] * count
        )

    def decode(self, record):
        context = SerializationContext(self.topic, MessageField.VALUE, record.headers())
        return self.form.deserializer(self.reading)(record.value(), context)


@each_format
@pytest.mark.parametrize("in_header", [False, True], ids=["prefix", "header"])
def test_everyone_reads_what_everyone_writes(cluster, api, topic, tmp_path, form, in_header):
    python, framing = Python(cluster, form, topic), IN_HEADER if in_header else {}
    python.send(form.value, in_header=in_header)
    printed(
        cluster.produce(topic, form.schema, [form.line], "--format", form.name, properties=framing)
    )
    printed(
        cluster.example(
            f"{form.name}_producer", topic, tmp_path, lines=[form.line], registry=framing
        )
    )

    records = cluster.read(topic)[:3]
    assert [python.decode(record) for record in records] == [form.value] * 3
    assert printed(cluster.consume(topic, 3)) == [form.line] * 3
    assert printed(cluster.example(f"{form.name}_consumer", topic, tmp_path, "3")) == form.shown * 3

    assert api.versions(f"{topic}-value") == [1]
    version = api.version(f"{topic}-value", 1)
    indexes = b"\0" if form is PROTOBUF else b""
    if in_header:
        expected = (form.bare, [(HEADER, b"\1" + uuid.UUID(version["guid"]).bytes + indexes)])
    else:
        expected = (prefix(version["id"]) + indexes + form.bare, None)
    assert [(record.value(), record.headers()) for record in records] == [expected] * 3
    with_id = cluster.consume(topic, 1, properties={"print.schema.ids": True})
    assert printed(with_id) == [f"{form.line}\t{version['guid' if in_header else 'id']}"]


def test_generic_and_generated_records_are_the_same_bytes(cluster, api, topic, tmp_path):
    stops = cluster.create(f"{topic}-stops")
    printed(cluster.example("avro_producer", topic, tmp_path))
    assert api.versions(f"{topic}-value") == [1]
    expected = (b"van-7", prefix(api.version(f"{topic}-value", 1)["id"]) + TRIP_BYTES)
    assert [(record.key(), record.value()) for record in cluster.read(topic)] == [expected] * 2
    assert printed(cluster.example("avro_consumer", topic, tmp_path, "2")) == AVRO.shown * 2
    assert printed(cluster.consume(topic, 2)) == [TRIP_LINE] * 2
    assert json.loads(api.version(f"{stops}-value", 1)["schema"])["name"] == "Stop"
    assert printed(cluster.consume(stops, 1)) == ['{"zip":"B2"}']


class PythonApplication:
    def __init__(self, cluster, form, *_):
        self.cluster, self.form = cluster, form

    def send(self, topic, value, count, in_header):
        """Returns whether the serializer accepted the value."""
        try:
            Python(self.cluster, self.form, topic).send(value, count, in_header)
        except SerializationError:
            return False
        return True

    def receive(self, topic, group, count):
        """How many of the next records were the expected one, and how many were errors."""
        consumer, good, errors = self.cluster.consumer(group), 0, 0
        consumer.subscribe([topic])
        for record in take(consumer, count):
            try:
                good += Python(self.cluster, self.form, topic).decode(record) == self.form.value
            except SerializationError:
                errors += 1
        consumer.close()
        return good, errors


class CppApplication:
    """The example programs, with one credential for Kafka and another for the registry."""

    def __init__(self, cluster, form, broker, folder):
        self.cluster, self.form, self.folder = cluster, form, folder
        self.kafka = {
            "bootstrap.servers": broker.sasl_address,
            "security.protocol": "SASL_PLAINTEXT",
            "sasl.mechanism": "PLAIN",
            "sasl.username": SASL_USER,
            "sasl.password": SASL_PASSWORD,
        }
        self.registry = {"basic.auth.user.info": "schemas:registry-secret"}

    def send(self, topic, value, count, in_header):
        registry = self.registry | (IN_HEADER if in_header else {})
        lines = [value] * count if self.form is JSON else []
        result = self.cluster.example(
            f"{self.form.name}_producer",
            topic,
            self.folder,
            lines=lines,
            kafka=self.kafka,
            registry=registry,
        )
        return result.returncode == 0

    def receive(self, topic, group, count):
        kafka = self.kafka | {"group.id": group}
        result = self.cluster.example(
            "json_consumer", topic, self.folder, str(count), kafka=kafka, registry=self.registry
        )
        return printed(result).count(JSON.line), result.stderr.count("Bad record")


@pytest.fixture(params=[PythonApplication, CppApplication], ids=["python", "cpp"])
def application(request, cluster, broker, tmp_path):
    return lambda form: request.param(cluster, form, broker, tmp_path)


def test_adopting_the_registry_breaks_no_old_consumer(cluster, api, topic, application):
    app, plain = application(JSON), cluster.consumer(topic)
    plain.subscribe([topic])
    cluster.write(topic, *[{"key": "k", "value": JSON.bare}] * 10)
    assert [json.loads(record.value()) for record in take(plain, 10)] == [LOAD] * 10

    assert app.send(topic, LOAD, 10, in_header=True)
    version = api.version(f"{topic}-value", 1)
    assert version["schemaType"] == "JSON"
    expected = (LOAD, [(HEADER, b"\1" + uuid.UUID(version["guid"]).bytes)])
    assert [(json.loads(each.value()), each.headers()) for each in take(plain, 10)] == [
        expected
    ] * 10
    plain.close()

    prefixed = cluster.create(f"{topic}-prefixed")
    assert app.send(prefixed, LOAD, 1, in_header=False)
    with pytest.raises(json.JSONDecodeError):
        json.loads(cluster.read(prefixed)[0].value().decode("latin-1"))

    assert app.send(topic, LOAD, 10, in_header=True)
    assert app.receive(topic, topic, 10) == (10, 0)
    assert cluster.committed(topic, topic) == 30
    assert app.receive(prefixed, prefixed, 1) == (1, 0)
    assert app.receive(topic, f"{topic}-fresh", 30) == (20, 10)
    assert not app.send(topic, {"pallets": "x"}, 1, in_header=True)
    assert len(cluster.read(topic)) == 30

    printed(cluster.run("topic", "delete", topic, prefixed))
    for name in (topic, prefixed):
        api.purge(f"{name}-value")
    assert topic not in "".join(printed(cluster.run("topic", "list")))
    assert api.get(f"/subjects?subjectPrefix={topic}&deleted=true") == []
    refused(cluster.consume(topic, 1), "no topic")


@pytest.mark.parametrize("form", [AVRO, PROTOBUF], ids=lambda form: form.name)
def test_header_leaves_binary_payloads_readable_by_old_consumers(cluster, topic, application, form):
    cluster.create(f"{topic}-stops")
    cluster.write(topic, form.bare)
    assert application(form).send(topic, form.value, 1, in_header=True)
    old, new = cluster.read(topic)[:2]
    assert [form.read_bare(record.value()) for record in (old, new)] == [form.value] * 2
    assert [name for name, _ in new.headers()] == [HEADER]
