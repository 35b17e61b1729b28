// The result of the live check: whether the schema can be added, and if not, why and what to do.
import type { Check, Problem } from "../api/types";
import { Button } from "../components/button";
import { Sentence } from "../components/labels";
import { useReveal } from "../components/reveal";
import { Notice } from "../components/states";
import { type Loaded, refresh } from "../load";
import { indentJson } from "../text/json";
import { count } from "../text/words";

const NO_EXAMPLE = {
  rule: "No record breaks, but the level's rules forbid this change.",
  "not-found": "No breaking record was found, though one may exist.",
  skipped: "",
};

function headline({ direction, version }: Problem): string {
  const earlier = version ? `version ${version}` : "an earlier version";
  if (direction === "backward") return `Records of ${earlier} would break`;
  return direction ? `Consumers on ${earlier} would break` : `It conflicts with ${earlier}`;
}

/** Plain words lead. The check's own message follows as a footnote, unless it is all there is. */
function Explanation({ problem }: { problem: Problem }) {
  const { kind, message, outcome, example, exampleType, fix } = problem;
  return (
    <li class="stack close">
      <h3>{headline(problem)}</h3>
      {example !== undefined && (
        <figure class="example">
          <figcaption>A record that breaks{exampleType && ` (${exampleType})`}</figcaption>
          <pre>{indentJson(example, 40)}</pre>
        </figure>
      )}
      <p>
        <Sentence text={outcome ?? message} />
      </p>
      <p class="muted">{NO_EXAMPLE[problem.noExample ?? "skipped"]}</p>
      {fix && (
        <p>
          <strong>To fix it: </strong>
          <Sentence text={fix} />
        </p>
      )}
      <small>
        {kind}
        {outcome && `: ${message}`}
      </small>
    </li>
  );
}

function Refused({ check, onFix }: { check: Check; onFix?(text: string): void }) {
  const { problems = [], corrected } = check;
  const [shown, more] = useReveal(problems, 3);
  return (
    <>
      <Notice
        tone="bad"
        title={`Not compatible: ${count(problems.length, "problem")}`}
        action={
          corrected && (
            <Button icon="fix" disabled={!onFix} onClick={() => onFix?.(corrected)}>
              Apply the suggested fix
            </Button>
          )
        }
      >
        This change fails the {check.level} check.
      </Notice>
      <ol class="problems" aria-label="Problems">
        {shown.map((problem) => (
          <Explanation key={JSON.stringify(problem)} problem={problem} />
        ))}
      </ol>
      {more}
    </>
  );
}

function Outcome({ check, onFix }: { check: Check; onFix?(text: string): void }) {
  if (!check.valid) {
    const { message = "", line } = check.error ?? {};
    return (
      <Notice tone="bad" title={`Not a valid schema${line ? ` (line ${line})` : ""}`}>
        <Sentence text={message} />
      </Notice>
    );
  }
  if (check.existing) {
    return (
      <Notice tone="info" title={`The same as version ${check.existing.version}`}>
        Change the definition to make a new version.
      </Notice>
    );
  }
  if (!check.compatible) return <Refused check={check} onFix={onFix} />;
  if (check.comparedWith && check.level === "NONE") {
    return (
      <Notice tone="warning" title="Valid, but not compared">
        The level is NONE, so nothing stops this from breaking consumers.
      </Notice>
    );
  }
  return check.comparedWith ? (
    <Notice tone="good" title="Compatible">
      It passes the {check.level} check, with {count(check.changes?.length ?? 0, "change")} since
      version {check.comparedWith}.
    </Notice>
  ) : (
    <Notice tone="good" title="Valid">
      There is no earlier version to compare it with.
    </Notice>
  );
}

export function Verdict({ check, onFix }: { check: Loaded<Check>; onFix(text: string): void }) {
  return (
    <section class="stack verdict" aria-label="Check" aria-live="polite" aria-busy={check.pending}>
      {check.error ? (
        <Notice
          tone="bad"
          title="The check failed"
          action={
            <Button icon="refresh" onClick={refresh}>
              Try again
            </Button>
          }
        >
          {check.error.message}
        </Notice>
      ) : check.data ? (
        // A fix belongs to the text that was checked, and would undo what was typed since.
        <Outcome check={check.data} onFix={check.pending ? undefined : onFix} />
      ) : (
        <Notice tone="info" title="Checked as you type">
          Nothing is stored until you add it.
        </Notice>
      )}
    </section>
  );
}
