// What someone is writing.
import { useState } from "preact/hooks";
import type { Format, Reference } from "../api/types";

export interface Draft {
  text: string;
  format: Format;
  references: Reference[];
  /** Absent while the name follows the text. */
  subject?: string;
  /** Absent until the user has touched it. */
  versionName?: string;
  comment: string;
}

// Drafts outlive their page, so a look at another schema or a lapsed session loses nothing.
const unsent = new Map<string, Draft>();

addEventListener("beforeunload", (event) => {
  if ([...unsent.values()].some(({ text }) => text.trim())) event.preventDefault();
});

export function useDraft(key: string, start: Draft) {
  const [, redraw] = useState<unknown>();
  const present = () => unsent.get(key) ?? start;
  return {
    draft: present(),
    change(changes: Partial<Draft>) {
      unsent.set(key, { ...present(), ...changes });
      redraw({});
    },
    discard: () => void unsent.delete(key),
  };
}
