// CodeMirror draws only the lines in view, so the size of a schema does not matter.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from "@codemirror/language";
import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { hangingIndent } from "./hanging-indent";
import type { Comparison } from "./line-diff";
import { protobuf } from "./protobuf";
import { theme } from "./theme";

export { compare } from "./line-diff";

const LANGUAGES = { json: json(), protobuf, text: [] };
export type Language = keyof typeof LANGUAGES;

export interface Mounted {
  replace?(text: string, language: Language): void;
  destroy(): void;
}

export interface TextOptions {
  label: string;
  text: string;
  language: Language;
  /** Makes the text editable. */
  onChange?(text: string): void;
  placeholder?: string;
  /** Leaves out line numbers. */
  plain?: boolean;
}

function basics(label: string): Extension {
  return [
    theme,
    EditorView.lineWrapping,
    hangingIndent,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    // The browser's own search sees only the lines that are drawn.
    search({ top: true }),
    keymap.of([...searchKeymap, ...foldKeymap, ...defaultKeymap]),
  ];
}

// Without inputmode, a phone would raise its keyboard over text that cannot be changed.
const readOnly = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
];

// Chromium would carry the selection's colour over in a style attribute, which the CSP forbids.
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  if (event.inputType !== "insertText" || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(event.data ?? ""), {
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

export function mountText(root: ShadowRoot, options: TextOptions): Mounted {
  const language = new Compartment();
  let text = options.text;
  const editing = (onChange: (text: string) => void) => [
    history(),
    indentOnInput(),
    bracketMatching(),
    keymap.of(historyKeymap),
    placeholder(options.placeholder ?? ""),
    EditorView.domEventHandlers({
      // The page takes dropped files, in place of the whole text.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
      beforeinput: typeOverSelection,
    }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      text = update.state.doc.toString();
      onChange(text);
    }),
  ];
  const view = new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      basics(options.label),
      language.of(LANGUAGES[options.language]),
      options.plain ? [] : [lineNumbers(), foldGutter()],
      options.onChange ? editing(options.onChange) : readOnly,
    ],
  });
  return {
    replace(next, name) {
      if (language.get(view.state) !== LANGUAGES[name]) {
        view.dispatch({ effects: language.reconfigure(LANGUAGES[name]) });
      }
      if (next === text) return;
      const changes = { from: 0, to: view.state.doc.length, insert: next };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
    destroy: () => view.destroy(),
  };
}

export function mountDiff(
  root: ShadowRoot,
  { before, after, changes }: Comparison,
  { language, unified }: { language: Language; unified?: boolean },
): Mounted {
  const side = (label: string) => [basics(label), LANGUAGES[language], lineNumbers(), readOnly];
  const shared = {
    diffConfig: { override: () => [...changes] },
    collapseUnchanged: { margin: 4, minSize: 8 },
  };
  if (unified) {
    const marks = unifiedMergeView({ ...shared, original: before, mergeControls: false });
    return new EditorView({
      root,
      parent: root,
      doc: after,
      extensions: [side("Changes"), marks],
    });
  }
  return new MergeView({
    ...shared,
    root,
    parent: root,
    a: { doc: before, extensions: side("Before") },
    b: { doc: after, extensions: side("After") },
  });
}
