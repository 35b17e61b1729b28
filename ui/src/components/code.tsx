// Highlighted text. The editor is a chunk of its own, fetched when a page first shows one of these.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Language, Mounted, TextOptions } from "../editor/editor";
import type { Comparison } from "../editor/line-diff";
import { useGradual } from "../gradual";
import { useLoad } from "../load";
import { Await, Loading } from "./states";

type Editor = typeof import("../editor/editor");
let loaded: Editor | undefined;

export async function loadEditor(): Promise<Editor> {
  loaded ??= await import("../editor/editor").catch(() => {
    throw new Error("The editor did not load. Reload the page: Tenet may have been upgraded.");
  });
  return loaded;
}

/** Mounts anew when `inputs` change. Returns what to draw, and a handle on what is mounted. */
function useMounted(
  className: string,
  mount: (editor: Editor, root: ShadowRoot) => Mounted,
  inputs: unknown[],
) {
  const loading = useLoad(loadEditor, []);
  const host = useRef<HTMLDivElement>(null);
  const mounted = useRef<Mounted | undefined>(undefined);
  useLayoutEffect(() => {
    if (!loaded || !host.current) return;
    // In a shadow root CodeMirror uses constructed style sheets, which a strict CSP allows.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    mounted.current = mount(loaded, root);
    return () => mounted.current?.destroy();
  }, [loaded, ...inputs]);
  const view = loaded ? (
    <div class={className} ref={host} />
  ) : (
    <Await on={loading}>{() => null}</Await>
  );
  return [view, mounted] as const;
}

export function Code({ onChange, ...options }: TextOptions) {
  const listener = useRef(onChange);
  listener.current = onChange;
  const [view, mounted] = useMounted(
    onChange ? "code editable" : "code",
    (editor, root) =>
      editor.mountText(root, {
        ...options,
        onChange: onChange && ((text) => listener.current?.(text)),
      }),
    [options.label, onChange ? "" : options.text],
  );
  useLayoutEffect(() => {
    mounted.current?.replace?.(options.text, options.language);
  }, [options.text, options.language]);
  return view;
}

interface DiffProps {
  before: string;
  after: string;
  language: Language;
  unified?: boolean;
}

function Compared({ comparison, ...options }: DiffProps & { comparison: Comparison }) {
  const mount = (editor: Editor, root: ShadowRoot) => editor.mountDiff(root, comparison, options);
  return useMounted("code", mount, [comparison, options.unified])[0];
}

function Comparing({ editor, ...props }: DiffProps & { editor: Editor }) {
  const { before, after } = props;
  const comparison = useGradual(() => editor.compare(before, after), [before, after]);
  return comparison ? <Compared {...props} comparison={comparison} /> : <Loading />;
}

export function Diff(props: DiffProps) {
  const loading = useLoad(loadEditor, []);
  return loaded ? (
    <Comparing {...props} editor={loaded} />
  ) : (
    <Await on={loading}>{() => null}</Await>
  );
}
