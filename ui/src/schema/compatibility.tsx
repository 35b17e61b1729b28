import { useState } from "preact/hooks";
import { inheritLevel, setLevel } from "../api/calls";
import type { Level } from "../api/types";
import { Button } from "../components/button";
import { Checkbox, Choices, Form } from "../components/form";
import { Refusal } from "../components/states";
import { toast } from "../components/toast";
import { refresh, useAction } from "../load";

const DIRECTIONS = {
  BACKWARD: "A new version must read records written with the one before. Upgrade consumers first.",
  FORWARD: "The version before must read records written with a new one. Upgrade producers first.",
  FULL: "Both: old and new read each other's records. Upgrade in any order.",
  NONE: "Nothing is checked. Any change is accepted, even one that breaks consumers.",
};
type Direction = keyof typeof DIRECTIONS;
const TRANSITIVE = "_TRANSITIVE";

interface LevelFormProps {
  /** Absent for the registry's default. */
  subject?: string;
  level: Level;
  /** The subject has a level of its own. */
  own?: boolean;
  editable: boolean;
}

export function LevelForm({ subject, level, own, editable }: LevelFormProps) {
  const [draft, setDraft] = useState(level);
  const direction = draft.replace(TRANSITIVE, "") as Direction;
  const transitive = draft.endsWith(TRANSITIVE);
  const choose = (base: Direction, all: boolean) =>
    setDraft(all && base !== "NONE" ? `${base}${TRANSITIVE}` : base);
  const save = useAction(async (change: () => Promise<unknown>) => {
    await change();
    toast("Saved the compatibility level");
    refresh();
  });
  return (
    <Form onSubmit={() => save.run(() => setLevel(subject, draft))}>
      <p>
        {subject
          ? "Each new version is checked at the level "
          : "Schemas with no level of their own follow "}
        <strong>{level}</strong>
        {subject && (own ? ", set for this schema" : ", which this schema inherits")}.
      </p>
      <Choices
        label="Compatibility level"
        value={direction}
        disabled={!editable}
        onChange={(base) => choose(base, transitive)}
        options={Object.entries(DIRECTIONS).map(([value, text]) => ({
          value: value as Direction,
          title: value,
          text,
        }))}
      />
      <fieldset disabled={!editable || direction === "NONE"}>
        <Checkbox
          label="Check against every earlier version (transitive)"
          hint="Choose this if consumers may still meet records that are several versions old."
          value={transitive}
          onChange={(all) => choose(direction, all)}
        />
      </fieldset>
      <Refusal error={save.error} />
      {editable ? (
        <div class="row">
          <Button submit look="primary" busy={save.busy} disabled={draft === level}>
            Save level
          </Button>
          {subject && own && (
            <Button onClick={() => save.run(() => inheritLevel(subject))}>
              Follow the default
            </Button>
          )}
        </div>
      ) : (
        <p class="muted">You may not change this level.</p>
      )}
    </Form>
  );
}
