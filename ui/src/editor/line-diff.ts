// Compares whole lines first, and then the characters of the lines that differ. Characters alone
// would be slow on large schemas, and would pair up the brackets of unrelated fields.
import { Change, diff } from "@codemirror/merge";
import { Text } from "@codemirror/state";
import type { Steps } from "../gradual";

// For one stretch of lines. After that, what is left of it counts as changed.
const PATIENCE_MS = 50;
const LONGEST_REFINED = 4000;
// The view's work grows with the number of changes, so later ones mark whole lines.
const MOST_REFINED_CHANGES = 5000;
// Each distinct line of a stretch stands as one UTF-16 unit, below the surrogates.
const MOST_DISTINCT_LINES = 0xd800;
const LINES_PER_STEP = 4096;

export interface Comparison {
  before: Text;
  after: Text;
  changes: Change[];
}

/** The positions of two equal lines, one in each text. */
type Match = [number, number];

/** `codes` gives each distinct line a number. */
function* split(text: string, codes: Map<string, number>) {
  const lines = text.split("\n");
  const numbers = new Int32Array(lines.length);
  const starts = new Int32Array(lines.length + 1);
  for (const [at, line] of lines.entries()) {
    if (at % LINES_PER_STEP === 0) yield;
    if (!codes.has(line)) codes.set(line, codes.size);
    numbers[at] = codes.get(line) as number;
    starts[at + 1] = Math.min((starts[at] as number) + line.length + 1, text.length);
  }
  yield;
  return { doc: Text.of(lines), numbers, offset: (line: number) => starts[line] as number };
}

/** For each code, the one line that has it, or else a negative number. */
function onlyPlaces(numbers: Int32Array, codeCount: number): Int32Array {
  const places = new Int32Array(codeCount).fill(-1);
  numbers.forEach((code, at) => {
    places[code] = places[code] === -1 ? at : -2;
  });
  return places;
}

/** The longest series of lines that occur once in each text, and in the same order in both. */
function anchors(a: Int32Array, b: Int32Array, codeCount: number): Match[] {
  interface Series {
    last: Match;
    earlier?: Series;
  }
  const [inA, inB] = [onlyPlaces(a, codeCount), onlyPlaces(b, codeCount)];
  // For each length, the series that ends soonest.
  const best: Series[] = [];
  a.forEach((code, at) => {
    const partner = inB[code] as number;
    if (inA[code] !== at || partner < 0) return;
    let [low, high] = [0, best.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((best[middle] as Series).last[1] < partner) low = middle + 1;
      else high = middle;
    }
    best[low] = { last: [at, partner], earlier: best[low - 1] };
  });
  const found = [];
  for (let series = best.at(-1); series; series = series.earlier) found.push(series.last);
  return found.reverse();
}

/** The changes between two stretches, counted in lines. */
function diffLines(a: Int32Array, b: Int32Array): readonly Change[] {
  if (a.length === b.length && a.every((code, at) => code === b[at])) return [];
  const letters = new Map<number, string>();
  const letter = (code: number) => {
    if (!letters.has(code)) letters.set(code, String.fromCharCode(letters.size));
    return letters.get(code);
  };
  const [wordA, wordB] = [Array.from(a, letter).join(""), Array.from(b, letter).join("")];
  if (letters.size > MOST_DISTINCT_LINES) return [new Change(0, a.length, 0, b.length)];
  return diff(wordA, wordB, { timeout: PATIENCE_MS });
}

/** Both texts must end in a line break. Anchors cut them into stretches that are quick to do. */
export function* compare(before: string, after: string): Steps<Comparison> {
  const codes = new Map<string, number>();
  const a = yield* split(before, codes);
  const b = yield* split(after, codes);
  yield;
  const end: Match = [a.numbers.length, b.numbers.length];
  const changes: Change[] = [];
  let [startA, startB] = [0, 0];
  for (const [endA, endB] of [...anchors(a.numbers, b.numbers, codes.size), end]) {
    yield;
    const stretches = [a.numbers.subarray(startA, endA), b.numbers.subarray(startB, endB)] as const;
    for (const lines of diffLines(...stretches)) {
      const [fromA, toA] = [a.offset(startA + lines.fromA), a.offset(startA + lines.toA)];
      const [fromB, toB] = [b.offset(startB + lines.fromB), b.offset(startB + lines.toB)];
      if (toA - fromA + (toB - fromB) > LONGEST_REFINED || changes.length > MOST_REFINED_CHANGES) {
        changes.push(new Change(fromA, toA, fromB, toB));
        continue;
      }
      for (const c of diff(before.slice(fromA, toA), after.slice(fromB, toB), { scanLimit: 500 })) {
        changes.push(new Change(fromA + c.fromA, fromA + c.toA, fromB + c.fromB, fromB + c.toB));
      }
      yield;
    }
    [startA, startB] = [endA + 1, endB + 1];
  }
  return { before: a.doc, after: b.doc, changes };
}
