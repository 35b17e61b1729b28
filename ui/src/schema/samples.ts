// A small shop, to show versions, references and all three formats.
import { addVersion, annotate } from "../api/calls";
import type { Format, Reference } from "../api/types";

const field = (name: string, type: unknown, doc: string, more = {}) => ({
  name,
  type,
  doc,
  ...more,
});
const optional = (name: string, type: unknown, doc: string) =>
  field(name, ["null", type], doc, { default: null });
const record = (name: string, doc: string, fields: unknown[]) =>
  JSON.stringify({ type: "record", name, namespace: "shop", doc, fields });

const ADDRESS = record("Address", "Where to send a parcel.", [
  field("street", "string", "Street and house number."),
  field("city", "string", "City or town."),
  optional("postcode", "string", "Absent in countries without postcodes."),
  field("country", "string", "ISO 3166 two-letter code."),
]);

const MONEY = record("Money", "An amount in one currency.", [
  field("cents", "long", "In the currency's smallest unit."),
  field("currency", "string", "ISO 4217 code.", { default: "EUR" }),
]);

const CUSTOMER = record("Customer", "Someone with an account at the shop.", [
  field("id", { type: "string", logicalType: "uuid" }, "Never changes."),
  field("email", "string", "Where receipts go."),
  optional("home", "shop.Address", "The usual delivery address."),
]);

const LINE = {
  type: "record",
  name: "Line",
  fields: [
    field("sku", "string", "The product's stock code."),
    field("quantity", "int", "How many.", { default: 1 }),
    field("price", "shop.Money", "For one, tax included."),
  ],
};

function order(statuses: string[], later: unknown[]) {
  // With the default, a new symbol passes every compatibility level.
  const status = { type: "enum", name: "Status", symbols: statuses, default: "UNKNOWN" };
  return record("Order", "A purchase, written each time its status changes.", [
    field("id", "string", "The number on the receipt."),
    field("placedAt", { type: "long", logicalType: "timestamp-millis" }, "When it was placed."),
    field("status", status, "How far it has come."),
    field("customer", "shop.Customer", "Who placed it."),
    field("lines", { type: "array", items: LINE }, "What was bought."),
    ...later,
  ]);
}

const COUPON = optional("coupon", "string", "The discount code, if one was used.");
const GIFT = field("giftWrap", "boolean", "Wrap it, and leave out the prices.", { default: false });

const PAYMENT = `syntax = "proto3";
package shop;

message Payment {
  string order_id = 1;
  int64 cents = 2;
  string currency = 3;
  oneof method {
    Card card = 4;
    string voucher = 5;
  }
  message Card {
    string network = 1;
    string last_digits = 2;
  }
}`;

const PAGE_VIEW = JSON.stringify({
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "PageView",
  description: "A visitor opened a page of the shop.",
  type: "object",
  properties: {
    path: { type: "string", description: "The page, without its query." },
    visitor: { type: "string", description: "A random ID from a cookie." },
    loadMs: { type: "integer", minimum: 0, description: "How long the page took to load." },
  },
  required: ["path", "visitor"],
  additionalProperties: false,
});

const ORDERS = "sample.orders-value";
const uses = (...names: string[]): Reference[] =>
  names.map((name) => ({ name: `shop.${name}`, subject: `sample.${name}`, version: 1 }));
const PARTS = uses("Customer", "Money");
const STATUSES = ["UNKNOWN", "PLACED", "PAID", "SHIPPED"];

const SAMPLES: [string, Format, string, Reference[], string?, string?][] = [
  ["sample.Address", "AVRO", ADDRESS, []],
  ["sample.Money", "AVRO", MONEY, []],
  ["sample.Customer", "AVRO", CUSTOMER, uses("Address")],
  [ORDERS, "AVRO", order(STATUSES, []), PARTS],
  [ORDERS, "AVRO", order(STATUSES, [COUPON]), PARTS, "1.1.0", "Adds discount codes"],
  [
    ORDERS,
    "AVRO",
    order([...STATUSES, "RETURNED"], [COUPON, GIFT]),
    PARTS,
    "1.2.0",
    "Adds returns and gift wrap",
  ],
  ["sample.payments-value", "PROTOBUF", PAYMENT, []],
  ["sample.page-views-value", "JSON", PAGE_VIEW, []],
];

export async function addSamples() {
  for (const [subject, schemaType, schema, references, versionName = "1.0.0", comment] of SAMPLES) {
    await addVersion(subject, { schema, schemaType, references, versionName, comment });
  }
  await annotate(ORDERS, 1, { state: "deprecated", message: "Move to 1.2.0" });
}
