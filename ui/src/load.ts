// Hooks that tie requests to a component's life.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { toast } from "./components/toast";

const CHANGED = "tenet:changed";

/** Makes every view on screen ask the registry again. */
export function refresh() {
  dispatchEvent(new Event(CHANGED));
}

export interface Loaded<T> {
  data?: T;
  error?: Error;
  /** What is here answers an earlier question, or nothing is here yet. */
  pending: boolean;
}

interface LoadOptions {
  /** Goes on showing the last answer until the next one comes. */
  keep?: boolean;
  /** Waits until the inputs have been still for this long. */
  delayMs?: number;
  /** Asks again this long after each answer, while the page can be seen. */
  repeatMs?: number;
  /** Asks nothing, and drops the answer that is on its way. What has come stays. */
  paused?: boolean;
}

/** Runs `load` whenever `inputs` change by value, and on `refresh`. Late answers are dropped. */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T>,
  inputs: unknown[],
  { keep = false, delayMs = 0, repeatMs = 0, paused = false }: LoadOptions = {},
): Loaded<T> {
  const key = JSON.stringify(inputs);
  const [answer, setAnswer] = useState<{ key: string; data?: T; error?: Error }>();
  // A layout effect starts the request a frame sooner.
  useLayoutEffect(() => {
    if (paused) return;
    let request: AbortController | undefined;
    let timer: number | undefined;
    const repeat = () => {
      timer = setTimeout(() => (document.hidden ? repeat() : start()), repeatMs);
    };
    const start = () => {
      clearTimeout(timer);
      request?.abort();
      request = new AbortController();
      const { signal } = request;
      const settle = (outcome: { data?: T; error?: Error }) => {
        if (signal.aborted) return;
        setAnswer({ key, ...outcome });
        if (repeatMs) repeat();
      };
      load(signal).then(
        (data) => settle({ data }),
        (error) => settle({ error }),
      );
    };
    if (delayMs) timer = setTimeout(start, delayMs);
    else start();
    addEventListener(CHANGED, start);
    return () => {
      clearTimeout(timer);
      request?.abort();
      removeEventListener(CHANGED, start);
    };
  }, [key, paused]);
  const pending = answer?.key !== key;
  return pending && !keep ? { pending } : { data: answer?.data, error: answer?.error, pending };
}

export interface Page<Item, Cursor> {
  items: Item[];
  next?: Cursor;
}

export interface Pages<Item> extends Loaded<Item[]> {
  /** Absent at the end of the list. */
  more?: Action<[]>;
}

/** A list that comes a page at a time. New inputs or a refresh start it over. */
export function usePages<Item, Cursor>(
  load: (cursor: Cursor | undefined, signal?: AbortSignal) => Promise<Page<Item, Cursor>>,
  inputs: unknown[],
  options: LoadOptions = { keep: true },
): Pages<Item> {
  const first = useLoad((signal) => load(undefined, signal), inputs, options);
  const [grown, setGrown] = useState<Page<Item, Cursor> & { from: unknown }>();
  const all = grown && grown.from === first.data ? grown : first.data;
  const extended = useRef(first.data);
  const action = useAction(async () => {
    extended.current = first.data;
    const page = await load(all?.next);
    setGrown({ from: first.data, items: [...(all?.items ?? []), ...page.items], next: page.next });
  });
  // A failure belongs to the list that was being extended, and not to the next search.
  const more = extended.current === first.data ? action : { ...action, error: undefined };
  const hasMore = all?.next !== undefined && !first.pending;
  return { ...first, data: all?.items, more: hasMore ? more : undefined };
}

export interface Action<Arguments extends unknown[]> {
  run: (...given: Arguments) => Promise<void>;
  busy: boolean;
  error?: Error;
}

/** Something the user sets off, which cannot be started twice at once. */
export function useAction<Arguments extends unknown[]>(
  act: (...given: Arguments) => Promise<unknown>,
): Action<Arguments> {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const gone = useRef(false);
  useLayoutEffect(
    () => () => {
      gone.current = true;
    },
    [],
  );
  const run = async (...given: Arguments) => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await act(...given);
      setState({ busy: false });
    } catch (error) {
      // Its dialog was closed or its page left, so there is nowhere else to say so.
      if (gone.current) toast((error as Error).message);
      else setState({ busy: false, error: error as Error });
    }
  };
  return { ...state, run };
}
