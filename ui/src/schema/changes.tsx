// The registry's explanations: its sentences, and its list of what differs between two schemas.
import { useEffect, useState } from "preact/hooks";
import type { Change, Format } from "../api/types";
import { Diff } from "../components/code";
import { Badge, type Tone } from "../components/labels";
import { useReveal } from "../components/reveal";
import { Loading, Notice } from "../components/states";
import { type Steps, useGradual } from "../gradual";
import { indenting, isJson } from "../text/json";
import { capitalize } from "../text/words";
import { FORMATS } from "./formats";

const TONES: Record<string, Tone> = {
  added: "good",
  removed: "bad",
  renamed: "warning",
  retyped: "warning",
};

/** The registry puts names between backquotes. */
export function Sentence({ text }: { text: string }) {
  return (
    <>
      {text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}
    </>
  );
}

export function ChangeList({ changes }: { changes: Change[] }) {
  const [shown, more] = useReveal(changes, 8);
  if (changes.length === 0) return null;
  return (
    <div>
      <ul class="changes" aria-label="Changes">
        {shown.map((change) => (
          <li key={change.message}>
            <Badge tone={TONES[change.kind]}>{capitalize(change.kind)}</Badge>
            <span>
              <Sentence text={change.message} />
            </span>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

/** JSON gets a line for every member, so that layout makes no difference. */
function* comparable(texts: string[]): Steps<string[]> {
  const results = [];
  for (const text of texts) {
    yield;
    results.push(`${isJson(text) ? yield* indenting(text, 0) : text.trimEnd()}\n`);
  }
  return results;
}

const NARROW = matchMedia("(max-width: 760px)");

/** Side by side, or in one column where there is no room for two. */
export function TextDiff(props: {
  before: string;
  after: string;
  format: Format;
  unified?: boolean;
}) {
  const [narrow, setNarrow] = useState(NARROW.matches);
  useEffect(() => {
    const follow = () => setNarrow(NARROW.matches);
    NARROW.addEventListener("change", follow);
    return () => NARROW.removeEventListener("change", follow);
  }, []);
  const texts = [props.before, props.after];
  const [before, after] = useGradual(() => comparable(texts), texts) ?? [];
  if (before === undefined || after === undefined) return <Loading />;
  if (before === after)
    return (
      <div class="padded">
        <Notice tone="info">The two definitions have the same text.</Notice>
      </div>
    );
  return (
    <Diff
      before={before}
      after={after}
      language={FORMATS[props.format].language}
      unified={narrow || props.unified}
    />
  );
}
