// Drives @confluentinc/schemaregistry: its client, and its serializers with their defaults.
import assert from "node:assert/strict";
import { create, createMutableRegistry } from "@bufbuild/protobuf";
import * as sr from "@confluentinc/schemaregistry";
import { orderType } from "./descriptors";
import * as scenario from "./scenario";

const { format, topic, subject, reference, order, evolvedOrder, plain } = scenario;
const { VALUE } = sr.SerdeType;

// A new client has no cache, so all that it knows comes from the registry.
const newClient = () => new sr.SchemaRegistryClient({ baseURLs: [scenario.url], maxRetries: 0 });

function schema(name: scenario.SchemaName): sr.SchemaInfo {
  const references = name === "customer" ? [] : [reference];
  return { schemaType: format, schema: scenario.schemaText(name), references };
}

type Headers = Record<string, Buffer>;

function serialize(to: string, record: object, config: sr.SerializerConfig, headers?: Headers) {
  if (format === "PROTOBUF") {
    const type = orderType(reference.name, "note" in record);
    const registry = createMutableRegistry(type);
    const serializer = new sr.ProtobufSerializer(newClient(), VALUE, { ...config, registry });
    return serializer.serialize(to, create(type, { ...record }), headers);
  }
  const Serializer = format === "AVRO" ? sr.AvroSerializer : sr.JsonSerializer;
  return new Serializer(newClient(), VALUE, config).serialize(to, record, headers);
}

async function roundTrip(to: string, record: object, config: sr.SerializerConfig) {
  const headers: Headers = {};
  const bytes = await serialize(to, record, config, headers);
  const Deserializer = {
    AVRO: sr.AvroDeserializer,
    JSON: sr.JsonDeserializer,
    PROTOBUF: sr.ProtobufDeserializer,
  }[format];
  const decoded = await new Deserializer(newClient(), VALUE, {}).deserialize(to, bytes, headers);
  assert.deepEqual(plain(decoded), record);
  return { bytes, headers };
}

async function evolves(): Promise<void> {
  const client = newClient();
  await client.register(reference.subject, schema("customer"));
  const firstId = await client.register(subject, schema("order"));
  assert.equal(await client.testSubjectCompatibility(subject, schema("evolved")), true);
  const second = await client.registerFullResponse(subject, schema("evolved"));
  assert.equal(second.version, 2);
  assert.deepEqual((await client.getByGuid(second.guid ?? "")).references, [reference]);
  assert.equal(await newClient().getId(subject, schema("order")), firstId);

  const old = await roundTrip(topic, order, { useSchemaId: firstId });
  assert.equal(old.bytes.readInt32BE(1), firstId);
  const latest = await roundTrip(topic, evolvedOrder, { useLatestVersion: true });
  assert.equal(latest.bytes.readInt32BE(1), second.id);
  const { headers } = await roundTrip(topic, evolvedOrder, {
    useLatestVersion: true,
    schemaIdSerializer: sr.HeaderSchemaIdSerializer,
  });
  const guid = headers[sr.VALUE_SCHEMA_ID_HEADER]?.toString("hex", 1, 17);
  assert.equal(guid, second.guid?.replaceAll("-", ""));
}

async function registersFromRecords(): Promise<void> {
  const ownTopic = `${topic}-automatic`;
  const record = format === "PROTOBUF" ? order : { id: 7 };
  const registered = await roundTrip(ownTopic, record, { autoRegisterSchemas: true });
  const found = await roundTrip(ownTopic, record, { autoRegisterSchemas: false });
  assert.deepEqual(found.bytes, registered.bytes);
}

async function isRefused(): Promise<void> {
  const client = newClient();
  assert.equal(await client.testCompatibility(subject, 2, schema("incompatible")), false);
  await assert.rejects(client.register(subject, schema("incompatible")), { errorCode: 40901 });
  await assert.rejects(client.getId(subject, schema("incompatible")), { errorCode: 40403 });
  const malformed = { schemaType: format, schema: "{" };
  await assert.rejects(client.register(subject, malformed), { errorCode: 42201 });
  await assert.rejects(client.deleteSubject(reference.subject), { errorCode: 42206 });
}

async function administers(): Promise<void> {
  const client = newClient();
  await client.updateCompatibility(subject, sr.Compatibility.NONE);
  assert.equal(await client.getCompatibility(subject), sr.Compatibility.NONE);
  const metadata = { properties: { release: "2" } };
  await client.register(subject, { ...schema("incompatible"), metadata });
  assert.equal((await client.getLatestWithMetadata(subject, metadata.properties)).version, 3);
  assert.equal(await client.deleteSubjectVersion(subject, 3), 3);
  assert.deepEqual(await client.deleteSubject(subject), [1, 2]);
  assert.deepEqual(await client.deleteSubject(subject, true), [1, 2, 3]);
  await assert.rejects(client.getAllVersions(subject), { errorCode: 40401 });
}

scenario.run(async () => {
  await evolves();
  await registersFromRecords();
  await isRefused();
  await administers();
});
