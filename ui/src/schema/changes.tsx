// The registry's list of what differs between two schemas.
import type { Change } from "../api/types";
import { Badge, Sentence, type Tone } from "../components/labels";
import { useReveal } from "../components/reveal";
import { capitalize } from "../text/words";

const TONES: Record<string, Tone> = {
  added: "good",
  removed: "bad",
  renamed: "warning",
  retyped: "warning",
};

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
