// Two definitions, line against line.
import { useEffect, useState } from "preact/hooks";
import type { Format } from "../api/types";
import { Diff } from "../components/code";
import { Loading, Notice } from "../components/states";
import { type Steps, useGradual } from "../gradual";
import { indenting, isJson } from "../text/json";
import { FORMATS } from "./formats";

/**
 * JSON gets a line for every member, so that layout makes no difference. Beside a text that cannot
 * be laid out, such as a draft with comments, it keeps the lines that it has.
 */
function* comparable(texts: string[]): Steps<string[]> {
  const json: boolean[] = [];
  for (const text of texts) {
    yield;
    json.push(isJson(text));
  }
  const results = [];
  for (const [at, text] of texts.entries()) {
    const layOut = json.every(Boolean) || (json[at] && !text.includes("\n"));
    results.push(`${layOut ? yield* indenting(text, 0) : text.trimEnd()}\n`);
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
