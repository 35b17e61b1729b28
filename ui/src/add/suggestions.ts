// What saves the writer of a schema some typing.
import type { Format } from "../api/types";

/** Undefined if neither the file's name nor the text shows it. */
export function guessFormat(text: string, fileName = ""): Format | undefined {
  if (/\.avsc$/i.test(fileName)) return "AVRO";
  if (/\.proto$/i.test(fileName)) return "PROTOBUF";
  if (/^[ \t]*(syntax\s*=|edition\s*=|(message|enum)\s+\w+\s*\{)/m.test(text)) return "PROTOBUF";
  if (/"\$schema"\s*:/.test(text)) return "JSON";
  if (/"type"\s*:\s*"(record|enum|fixed)"/.test(text)) return "AVRO";
  return /"type"\s*:\s*"object"|"properties"\s*:/.test(text) ? "JSON" : undefined;
}

/** The short name of the record, message or object that the text defines. */
export function guessName(text: string, format: Format): string {
  if (format === "PROTOBUF") return /\bmessage\s+(\w+)\s*\{/.exec(text)?.[1] ?? "";
  try {
    const name = JSON.parse(text)[format === "AVRO" ? "name" : "title"];
    if (typeof name !== "string") return "";
    return format === "AVRO" ? name.slice(name.lastIndexOf(".") + 1) : name;
  } catch {
    // It has comments, or is not finished.
    return (
      (format === "AVRO" ? /"name"\s*:\s*"(?:[\w.]*\.)?(\w+)"/ : /"title"\s*:\s*"([^"]*)"/).exec(
        text,
      )?.[1] ?? ""
    );
  }
}

/** "1.2.0" after "1.1.3", and "r8" after "r7". Empty if there is no number to raise. */
export function nameAfter(name: string): string {
  const raise = (digits: string) => String(BigInt(digits) + 1n);
  const next = /^v?\d+\.\d+\.\d+$/.test(name)
    ? name.replace(/(\d+)\.\d+$/, (_, minor) => `${raise(minor)}.0`)
    : name.replace(/\d+$/, raise);
  return next === name ? "" : next;
}

export const TEMPLATES: Record<Format, string> = {
  AVRO: `{
  "type": "record",
  "name": "Greeting",
  "fields": [
    {"name": "text", "type": "string", "doc": "What to say."}
  ]
}`,
  PROTOBUF: `syntax = "proto3";

message Greeting {
  string text = 1;
}`,
  JSON: `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Greeting",
  "type": "object",
  "properties": {
    "text": {"type": "string", "description": "What to say."}
  },
  "additionalProperties": false
}`,
};
