// Lays out JSON text without reading its values, since JSON.parse would round large integers,
// respell numbers and reorder members whose names are digits.
import { atOnce, type Steps } from "../gradual";

const WIDTH = 88;
const TOKENS_PER_STEP = 8192;
// Deeper values stay on one line, or the indents would grow with the square of the text.
const DEEPEST = 100;
// A string may lack its end, where the registry has cut a record short.
const TOKEN = /"[^"\\]*(?:\\.?[^"\\]*)*"?|[{}[\],:]|[^\s{}[\],:"]+/gs;

const opens = (token?: string) => token === "{" || token === "[";
const closes = (token?: string) => token === "}" || token === "]";

/** The end of the object or array that starts at `start`, if it may stay on one line of `room`. */
function endOfLine(tokens: string[], start: number, room: number): number | undefined {
  if (closes(tokens[start + 1])) return start + 1;
  let depth = 0;
  let length = 0;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at] as string;
    length += token === "," || token === ":" ? 2 : token.length;
    // Each field of a schema has a line of its own: an object in a list, or under "properties".
    const isField = token === "{" && (tokens[at - 1] !== ":" || tokens[at - 5] === '"properties"');
    if (length > room || (isField && at > start)) return undefined;
    depth += Number(opens(token)) - Number(closes(token));
    if (depth === 0) return at;
  }
  return undefined;
}

/** `text` must be valid JSON, or the start of it. An object stays on one line if that fits within `width`. */
export function* indenting(text: string, width = WIDTH): Steps<string> {
  const tokens: string[] = [];
  for (const [token] of text.matchAll(TOKEN)) {
    if (tokens.push(token) % TOKENS_PER_STEP === 0) yield;
  }
  const lines = [];
  let depth = 0;
  let line = "";
  let flatUntil = -1;
  for (let at = 0; at < tokens.length; at++) {
    if (at % TOKENS_PER_STEP === 0) yield;
    const token = tokens[at] as string;
    if (at > flatUntil && depth <= DEEPEST && opens(token)) {
      const room = at === 0 ? 0 : (token === "[" ? WIDTH : width) - line.length;
      flatUntil = endOfLine(tokens, at, room) ?? -1;
    }
    const flat = at <= flatUntil || depth > DEEPEST;
    depth = Math.max(0, depth + Number(opens(token)) - Number(closes(token)));
    if (token === ":" || flat) {
      line += token === "," || token === ":" ? `${token} ` : token;
    } else if (token === "," || opens(token)) {
      lines.push(line + token);
      line = "  ".repeat(depth);
    } else if (closes(token)) {
      lines.push(line);
      line = "  ".repeat(depth) + token;
    } else {
      line += token;
    }
  }
  lines.push(line);
  return lines.join("\n");
}

export function indentJson(text: string, width?: number): string {
  return atOnce(indenting(text, width));
}

/** JSON.parse, except that the value of each member called one of `names` stays JSON text. */
export function parseKeeping(text: string, names: string[]): unknown {
  const quoted = names.map((name) => JSON.stringify(name));
  const pieces = [];
  let copied = 0;
  let previous = "";
  let start = -1;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (start >= 0) {
      depth += Number(opens(token)) - Number(closes(token));
      if (depth > 0) continue;
      const end = index + token.length;
      pieces.push(text.slice(copied, start), JSON.stringify(text.slice(start, end).trim()));
      [copied, start] = [end, -1];
    } else if (token === ":" && quoted.includes(previous)) {
      start = index + 1;
    }
    previous = token;
  }
  return JSON.parse(pieces.join("") + text.slice(copied));
}

/** Whether `text` is a JSON object or array. */
export function isJson(text: string): boolean {
  try {
    return JSON.parse(text) instanceof Object;
  } catch {
    return false;
  }
}
