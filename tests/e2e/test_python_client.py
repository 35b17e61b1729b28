"""Confluent's own Python client and serializers, unmodified."""

import uuid

import pytest
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    SchemaRegistryClient,
    SchemaRegistryError,
    header_schema_id_serializer,
    prefix_schema_id_serializer,
)
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from e2e.api import compact
from e2e.schemas import ADDRESS, field, record, revision
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format


class Avro:
    """Builds the serdes of a `User` that refers to an address and has a field of a given type."""

    kind = "AVRO"

    def __init__(self, client, prefix):
        self.client = client
        client.register_schema(prefix + "-addr", Schema(compact(ADDRESS), "AVRO"))
        self.references = [SchemaReference("Addr", prefix + "-addr", 1)]

    def schema(self, age):
        more = [field("age", age, default="" if age == "string" else 0)] if age else []
        return Schema(
            compact(record("User", field("home", "Addr"), *more)), "AVRO", self.references
        )

    def serializer(self, age, conf):
        return AvroSerializer(self.client, self.schema(age), conf=conf)

    def deserializer(self, client, age):
        return AvroDeserializer(client, self.schema(age))

    def value(self, age_type, **members):
        return {"home": {"city": "Trondheim"}, **members}

    def city(self, value):
        return value["home"]["city"]


class Json(Avro):
    kind = "JSON"

    def __init__(self, client, prefix):
        self.client = client
        address = {"type": "object", "properties": {"city": {"type": "string"}}}
        client.register_schema(prefix + "-addr", Schema(compact(address), "JSON"))
        self.references = [SchemaReference("addr.json", prefix + "-addr", 1)]

    def schema(self, age):
        more = {"age": {"type": "integer" if age == "int" else age}} if age else {}
        user = {"title": "User", "type": "object", "additionalProperties": False}
        user["properties"] = {"home": {"$ref": "addr.json"}, **more}
        return Schema(compact(user), "JSON", self.references)

    def serializer(self, age, conf):
        return JSONSerializer(self.schema(age), self.client, conf=conf)

    def deserializer(self, client, age):
        return JSONDeserializer(None, schema_registry_client=client)


class Protobuf:
    kind = "PROTOBUF"

    def __init__(self, client, prefix):
        self.client = client
        self.prefix = prefix
        self.classes = {age: self._message_class(age) for age in (None, "int", "string")}

    def _message_class(self, age):
        number_type = "TYPE_INT32" if age == "int" else "TYPE_STRING"
        more = f'field {{ name: "age" number: 2 type: {number_type} }}' if age else ""
        files = [
            f"""name: "{self.prefix}/addr.proto" package: "geo" syntax: "proto3"
            message_type {{ name: "Addr" field {{ name: "city" number: 1 type: TYPE_STRING }} }}""",
            f"""name: "user.proto" syntax: "proto3" dependency: "{self.prefix}/addr.proto"
            message_type {{ name: "First" }}
            message_type {{ name: "User" {more}
              field {{ name: "home" number: 1 type: TYPE_MESSAGE type_name: ".geo.Addr" }} }}""",
        ]
        pool = descriptor_pool.DescriptorPool()
        for text in files:
            pool.Add(text_format.Parse(text, descriptor_pb2.FileDescriptorProto()))
        return message_factory.GetMessageClass(pool.FindMessageTypeByName("User"))

    def serializer(self, age, conf):
        return ProtobufSerializer(self.classes[age], self.client, conf)

    def deserializer(self, client, age):
        return ProtobufDeserializer(self.classes[age], schema_registry_client=client)

    def value(self, age_type, **members):
        return self.classes[age_type](home={"city": "Trondheim"}, **members)

    def city(self, value):
        return value.home.city


@pytest.fixture
def client(shared_server):
    with SchemaRegistryClient({"url": shared_server.url}) as connected:
        yield connected


@pytest.fixture
def consumer_client(shared_server):
    """A second client, whose empty caches make it ask the registry."""
    with SchemaRegistryClient({"url": shared_server.url}) as connected:
        yield connected


@pytest.fixture(params=[Avro, Json, Protobuf])
def serdes(request, client, subject):
    return request.param(client, subject)


def message_context(topic):
    return SerializationContext(topic, MessageField.VALUE, headers=[])


@pytest.mark.parametrize("framing", [prefix_schema_id_serializer, header_schema_id_serializer])
def test_records_round_trip_while_the_schema_evolves(
    api, consumer_client, serdes, subject, framing
):
    conf = {"schema.id.serializer": framing}
    read = serdes.deserializer(consumer_client, "int")
    for version, (age, members) in enumerate([(None, {}), ("int", {"age": 7})], 1):
        message, value = message_context(subject), serdes.value(age, **members)
        data = serdes.serializer(age, conf)(value, message)
        stored = api.version(subject + "-value", "latest")
        assert (stored["version"], stored["schemaType"]) == (version, serdes.kind)
        assert len(stored["references"]) == 1
        if framing is prefix_schema_id_serializer:
            assert data.startswith(b"\0" + stored["id"].to_bytes(4, "big"))
        else:
            header = dict(message.headers)["__value_schema_id"]
            assert header.startswith(b"\1" + uuid.UUID(stored["guid"]).bytes)
        decoded = read(data, message)
        assert serdes.city(decoded) == "Trondheim"
    assert decoded == value

    with pytest.raises(SchemaRegistryError) as refused:
        serdes.serializer("string", conf)(serdes.value("string", age="x"), message_context(subject))
    assert (refused.value.http_status_code, refused.value.error_code) == (409, 40901)


@pytest.mark.parametrize("use_latest", [False, True])
def test_producer_without_auto_registration_finds_its_schema(client, serdes, subject, use_latest):
    conf = {"auto.register.schemas": False, "use.latest.version": use_latest}
    value, message = serdes.value(None), message_context(subject)
    with pytest.raises(SchemaRegistryError) as missing:
        serdes.serializer(None, conf)(value, message)
    assert missing.value.error_code == 40401
    data = serdes.serializer(None, {})(value, message)
    client.clear_caches()
    assert serdes.serializer(None, conf)(value, message) == data


def test_admin_calls_work_through_a_context_url(shared_server, context):
    first, second, other = (Schema(compact(s), "AVRO") for s in (revision(1), revision(2), ADDRESS))
    with SchemaRegistryClient(
        {"url": f"{shared_server.url}/contexts/{context.strip(':')}"}
    ) as admin:
        assert [admin.register_schema("a", schema) for schema in (first, second)] == [1, 2]
        admin.clear_caches()
        assert admin.get_subjects() == [context + "a"]
        assert admin.get_versions("a") == [1, 2]
        assert admin.get_schema(2).schema_str == second.schema_str
        assert admin.lookup_schema("a", first).version == 1
        assert admin.get_latest_version("a").schema_id == 2
        assert not admin.test_compatibility("a", other)
        admin.set_compatibility("a", "NONE")
        assert admin.get_compatibility("a") == "NONE"
        assert admin.test_compatibility("a", other)
        assert admin.delete_version("a", 1) == 1
        assert admin.delete_subject("a") == [2]
