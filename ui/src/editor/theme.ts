// The page's custom properties reach into the shadow root, so one theme serves light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: [tags.propertyName, tags.typeName], color: "var(--code-name)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--code-number)" },
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--muted)" },
]);

const removed = { background: "var(--diff-removed)" };
const added = { background: "var(--diff-added)" };
const removedText = { background: "var(--diff-removed-text)", borderRadius: "2px" };
const addedText = { background: "var(--diff-added-text)", borderRadius: "2px" };

const looks = EditorView.theme({
  "&": { color: "var(--text)", height: "var(--code-height)", maxHeight: "var(--code-most)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code-font)", fontVariantLigatures: "none", overflow: "auto" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
  ".cm-line": {
    padding: "0 16px 0 calc(8px + var(--hang, 0px))",
    textIndent: "calc(0px - var(--hang, 0px))",
  },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 16px", fontSize: "11px" },
  ".cm-foldGutter span": { opacity: "0", padding: "0 2px" },
  ".cm-gutters:hover .cm-foldGutter span": { opacity: "1" },
  ".cm-foldPlaceholder": { background: "var(--sunken)", border: "none", color: "var(--muted)" },
  "&.cm-focused .cm-matchingBracket, .cm-searchMatch": { background: "var(--mark)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--warning)" },
  ".cm-panels": { background: "var(--sunken)", color: "var(--text)", zIndex: "1" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-panel.cm-search": { padding: "6px 28px 6px 12px", fontSize: "16px" },
  ".cm-panel.cm-search [name=close]": { color: "var(--muted)", right: "10px", top: "8px" },
  ".cm-textfield, .cm-button": {
    background: "var(--surface)",
    border: "1px solid var(--line-strong)",
    borderRadius: "5px",
    color: "inherit",
  },
  "&.cm-merge-a .cm-changedLine, .cm-deletedChunk": removed,
  "&.cm-merge-b .cm-changedLine": added,
  "&.cm-merge-a .cm-changedText, &.cm-merge-b .cm-deletedChunk .cm-deletedText": removedText,
  "&.cm-merge-b .cm-changedText": addedText,
  "&.cm-merge-a .cm-changedLineGutter, .cm-deletedLineGutter": { background: "var(--bad)" },
  "&.cm-merge-b .cm-changedLineGutter": { background: "var(--good)" },
  "&.cm-merge-a": { borderRight: "1px solid var(--line)" },
  ".cm-deletedChunk": { padding: "0 16px 0 8px" },
  ".cm-collapsedLines": {
    background: "var(--sunken)",
    color: "var(--muted)",
    font: "12px/28px var(--sans)",
    padding: "0 8px",
    "&::before, &::after": { content: "none" },
  },
});

export const theme = [looks, syntaxHighlighting(syntax)];
