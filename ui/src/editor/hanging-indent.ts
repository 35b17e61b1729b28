// A line that wraps goes on under its own start, and not at the margin, so nesting stays visible.
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const HANG = 2;
const DEEPEST = 24;

const indents = new MatchDecorator({
  regexp: /^ +/g,
  decorate(add, from, to) {
    const style = `--hang: ${Math.min(to - from + HANG, DEEPEST)}ch`;
    add(from, from, Decoration.line({ attributes: { style } }));
  },
});

export const hangingIndent = ViewPlugin.define(
  (view) => ({
    lines: indents.createDeco(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.lines = indents.createDeco(view);
    },
  }),
  { decorations: (plugin) => plugin.lines },
);
