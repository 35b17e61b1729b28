import type { Format, FullVersion } from "../api/types";
import type { Steps } from "../gradual";
import { indenting } from "../text/json";

export const FORMATS = {
  AVRO: { name: "Avro", extension: "avsc", language: "json" },
  PROTOBUF: { name: "Protobuf", extension: "proto", language: "protobuf" },
  JSON: { name: "JSON Schema", extension: "json", language: "json" },
} as const;

export const FORMAT_OPTIONS = Object.entries(FORMATS).map(
  ([format, { name }]) => [format as Format, name] as const,
);

/** A stored schema, laid out for reading. */
export function* readable({ schema, format }: FullVersion): Steps<string> {
  return format === "PROTOBUF" ? schema.trimEnd() : yield* indenting(schema);
}
