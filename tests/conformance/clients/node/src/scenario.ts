// What both client programs are given: `node PROGRAM URL AVRO|JSON|PROTOBUF`.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const formats = {
  AVRO: { extension: "avsc", referenceName: "shop.Customer" },
  JSON: { extension: "json", referenceName: "customer.json" },
  PROTOBUF: { extension: "proto", referenceName: "shop/customer.proto" },
};

export type Format = keyof typeof formats;
export type SchemaName = "customer" | "order" | "evolved" | "incompatible";

function commandLine(): { url: string; format: Format } {
  const [url, format] = process.argv.slice(2);
  if (url === undefined || format === undefined || !(format in formats)) {
    throw new Error("usage: node PROGRAM URL AVRO|JSON|PROTOBUF");
  }
  return { url, format: format as Format };
}

export const { url, format } = commandLine();
export const topic = `orders-${randomUUID()}`;
export const subject = `${topic}-value`;
export const reference = {
  name: formats[format].referenceName,
  subject: `${topic}/customer`,
  version: 1,
};
export const order = { id: 7, customer: { name: "Zoë" } };
export const evolvedOrder = { ...order, note: "fragile" };

export function schemaText(name: SchemaName): string {
  const file = `${name}.${formats[format].extension}`;
  return readFileSync(join(__dirname, "../../schemas", format.toLowerCase(), file), "utf8");
}

/** A decoded record without its class, and without Protobuf's `$typeName` members. */
export function plain(record: unknown): unknown {
  return JSON.parse(JSON.stringify(record, (key, value) => (key[0] === "$" ? undefined : value)));
}

export function run(check: () => Promise<void>): void {
  check().then(
    () => console.log("passed"),
    (error: unknown) => {
      console.error(error);
      process.exitCode = 1;
    },
  );
}
