// Drives @kafkajs/confluent-schema-registry, which parses the schema text that it is served.
import assert from "node:assert/strict";
import { COMPATIBILITY, SchemaRegistry, SchemaType } from "@kafkajs/confluent-schema-registry";
import type { ConfluentSchema } from "@kafkajs/confluent-schema-registry/dist/@types";
import * as scenario from "./scenario";

const { format, subject, reference, order, evolvedOrder, plain } = scenario;

const types = {
  AVRO: SchemaType.AVRO,
  JSON: SchemaType.JSON,
  PROTOBUF: SchemaType.PROTOBUF,
} as const;

// A new client has no cache, so all that it knows comes from the registry.
const newClient = () => new SchemaRegistry({ host: scenario.url });

function schema(name: scenario.SchemaName): ConfluentSchema {
  const references = name === "customer" ? undefined : [reference];
  const type = types[format];
  return { type, schema: scenario.schemaText(name), references };
}

async function roundTrip(id: number, record: object): Promise<void> {
  const bytes = await newClient().encode(id, record);
  assert.equal(bytes.readInt32BE(1), id);
  assert.deepEqual(plain(await newClient().decode(bytes)), record);
}

scenario.run(async () => {
  const client = newClient();
  await client.register(schema("customer"), { subject: reference.subject });
  const options = { subject, compatibility: COMPATIBILITY.BACKWARD_TRANSITIVE };
  const first = await client.register(schema("order"), options);
  await roundTrip(first.id, order);

  const second = await client.register(schema("evolved"), options);
  assert.notEqual(second.id, first.id);
  await roundTrip(second.id, evolvedOrder);
  await assert.rejects(newClient().encode(second.id, { id: 7, customer: { name: 1 } }));

  assert.equal((await newClient().register(schema("order"), options)).id, first.id);
  assert.equal(await client.getRegistryId(subject, 1), first.id);
  assert.equal(await client.getLatestSchemaId(subject), second.id);
  const customerId = await client.getRegistryId(reference.subject, 1);
  assert.equal(
    await client.getRegistryIdBySchema(reference.subject, schema("customer")),
    customerId,
  );

  await assert.rejects(client.register(schema("incompatible"), options), { status: 409 });
  await assert.rejects(
    client.register(schema("order"), { subject, compatibility: COMPATIBILITY.FULL }),
    { name: "ConfluentSchemaRegistryCompatibilityError" },
  );
  await assert.rejects(client.getLatestSchemaId(`${subject}-missing`), { status: 404 });
});
