// What someone is writing.
import { useEffect, useState } from "preact/hooks";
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

export function useDraft(key: string, start: Draft) {
  const [draft, setDraft] = useState(unsent.get(key) ?? start);
  useEffect(() => {
    const warn = (event: Event) => unsent.has(key) && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [key]);
  return {
    draft,
    change(changes: Partial<Draft>) {
      const next = { ...(unsent.get(key) ?? draft), ...changes };
      unsent.set(key, next);
      setDraft(next);
    },
    discard: () => void unsent.delete(key),
  };
}
