// Long computations, in slices between which the page can answer. A worker would need an
// exception to the content security policy.
import { useEffect, useMemo, useState } from "preact/hooks";

const SLICE_MS = 20;

/** A computation that yields wherever it may be interrupted. */
export type Steps<T> = Generator<void, T, void>;

function advance<T>(steps: Steps<T>, milliseconds: number) {
  const end = performance.now() + milliseconds;
  let state = steps.next();
  while (!state.done && performance.now() < end) state = steps.next();
  return state;
}

export function atOnce<T>(steps: Steps<T>): T {
  return advance(steps, Infinity).value as T;
}

export async function gradually<T>(steps: Steps<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    const state = advance(steps, SLICE_MS);
    if (state.done) return state.value;
  }
}

/** Like useMemo, but undefined for as long as work that outlasts one slice goes on. */
export function useGradual<T>(start: () => Steps<T>, inputs: unknown[]): T | undefined {
  const work = useMemo(() => {
    const steps = start();
    return { steps, state: advance(steps, SLICE_MS) };
  }, inputs);
  const [, redraw] = useState<unknown>();
  useEffect(() => {
    if (work.state.done) return;
    const running = new AbortController();
    gradually(work.steps, running.signal).then(
      (value) => {
        work.state = { done: true, value };
        redraw({});
      },
      (error) => running.signal.aborted || reportError(error),
    );
    return () => running.abort();
  }, [work]);
  return work.state.done ? work.state.value : undefined;
}
