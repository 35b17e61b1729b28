// Lays out JSON text without reading its values, since JSON.parse would round large integers,
// respell numbers and reorder members whose names are digits.

const WIDTH = 88;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/gs;

interface Item {
  /** A scalar or an opening bracket, after the member's name if it has one. */
  head: string;
  children: Item[];
  /** The closing bracket; empty for a scalar. */
  tail: string;
  /** Its length if written on one line. */
  width: number;
}

/** Undefined if the brackets do not pair up. */
function outline(text: string): Item | undefined {
  const root: Item = { head: "", children: [], tail: "", width: 0 };
  const open = [root];
  let name = "";
  for (const token of text.match(TOKEN) ?? []) {
    const parent = open.at(-1) as Item;
    if (token === ":") {
      name = `${parent.children.pop()?.head}: `;
    } else if (token === "}" || token === "]") {
      if (parent.tail !== token) return undefined;
      parent.width += parent.children.reduce((sum, child) => sum + child.width + 2, 0);
      open.pop();
    } else if (token !== ",") {
      const tail = token === "{" ? "}" : token === "[" ? "]" : "";
      const item = { head: name + token, children: [], tail, width: name.length + token.length };
      parent.children.push(item);
      if (tail) open.push(item);
      name = "";
    }
  }
  return open.length === 1 && root.children.length === 1 ? root.children[0] : undefined;
}

function oneLine(item: Item): string {
  return item.head + item.children.map(oneLine).join(", ") + item.tail;
}

// A list of objects always breaks, so that each field of a schema has a line and a diff of its own.
function holdsObjects(item: Item): boolean {
  const isList = item.tail === "]" || item.head.startsWith('"properties"');
  return item.children.some((child) => (isList && child.tail === "}") || holdsObjects(child));
}

function write(item: Item, indent: string, end: string, width: number, lines: string[]) {
  const room = item.tail === "]" ? WIDTH : width;
  const fits = indent !== "" && indent.length + item.width <= room && !holdsObjects(item);
  if (fits || item.children.length === 0) {
    lines.push(indent + oneLine(item) + end);
    return;
  }
  lines.push(indent + item.head);
  item.children.forEach((child, index) => {
    write(child, `${indent}  `, index + 1 < item.children.length ? "," : "", width, lines);
  });
  lines.push(indent + item.tail + end);
}

/** `text` must be valid JSON. An object stays on one line if that fits within `width`. */
export function indentJson(text: string, width = WIDTH): string {
  const root = outline(text);
  if (!root) return text;
  const lines: string[] = [];
  write(root, "", "", width, lines);
  return lines.join("\n");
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
      depth += Number(token === "{" || token === "[") - Number(token === "}" || token === "]");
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
