import type { KafkaOutcome } from "../api/types";
import { Snippet } from "../components/layout";
import { Notice } from "../components/states";

/** What became of a change on the broker, and the commands that are left to run there. */
export function BrokerNote({ outcome }: { outcome?: KafkaOutcome }) {
  if (!outcome?.note) return null;
  const tone = ({ none: "info", done: "good", manual: "warning" } as const)[outcome.state];
  return (
    <>
      <Notice tone={tone}>{outcome.note}</Notice>
      {outcome.commands?.length ? (
        <Snippet what="commands" text={outcome.commands.join("\n")} />
      ) : null}
    </>
  );
}
