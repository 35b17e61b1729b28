// Compares whole lines first, and then the characters of the lines that differ. Characters alone
// would be slow on large schemas, and would pair up the brackets of unrelated fields.
import { Change, diff } from "@codemirror/merge";

const PATIENCE_MS = 200;
const LONGEST_REFINED = 4000;
// Each distinct line stands as one UTF-16 unit, below the surrogates.
const MOST_DISTINCT_LINES = 0xd800;

function split(text: string, codes: Map<string, number>) {
  const starts = [0];
  let letters = "";
  for (const line of text.split("\n")) {
    if (!codes.has(line)) codes.set(line, codes.size);
    letters += String.fromCharCode(codes.get(line) as number);
    starts.push(Math.min((starts.at(-1) as number) + line.length + 1, text.length));
  }
  return { letters, offset: (line: number) => starts[line] as number };
}

/** Both texts must end in a line break. */
export function diffByLine(before: string, after: string): readonly Change[] {
  const codes = new Map<string, number>();
  const a = split(before, codes);
  const b = split(after, codes);
  if (codes.size > MOST_DISTINCT_LINES) return diff(before, after, { timeout: PATIENCE_MS });
  const deadline = performance.now() + 2 * PATIENCE_MS;
  return diff(a.letters, b.letters, { timeout: PATIENCE_MS }).flatMap((lines) => {
    const [fromA, toA] = [a.offset(lines.fromA), a.offset(lines.toA)];
    const [fromB, toB] = [b.offset(lines.fromB), b.offset(lines.toB)];
    if (toA - fromA + (toB - fromB) > LONGEST_REFINED || performance.now() > deadline) {
      return new Change(fromA, toA, fromB, toB);
    }
    return diff(before.slice(fromA, toA), after.slice(fromB, toB), { scanLimit: 500 }).map(
      (c) => new Change(fromA + c.fromA, fromA + c.toA, fromB + c.fromB, fromB + c.toB),
    );
  });
}
