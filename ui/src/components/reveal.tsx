import { useState } from "preact/hooks";
import { More } from "./states";

/** The start of a list that may be too long to draw at once, and a foot that lengthens it. */
export function useReveal<T>(items: T[], step: number, { auto = false } = {}) {
  const [shown, setShown] = useState(step);
  const action = { busy: false, run: async () => setShown(shown + Math.max(step, 100)) };
  const foot = <More key="more" action={items.length > shown ? action : undefined} auto={auto} />;
  return [items.slice(0, shown), foot] as const;
}
