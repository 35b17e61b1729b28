// Highlighting for .proto files. It judges nothing: the registry does the parsing.
import { StreamLanguage } from "@codemirror/language";

const KEYWORD =
  /^(syntax|edition|package|import|public|option|message|enum|oneof|service|rpc|returns|stream|extend|extensions|reserved|repeated|optional|required|map|group)\b(?!\s*=\s*\d)/;
const SCALAR = /^(double|float|[su]?int(32|64)|s?fixed(32|64)|bool|string|bytes)\b(?!\s*=)/;

export const protobuf = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^("([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?)/)) return "string";
    if (stream.match(/^-?\d[\w.]*/)) return "number";
    if (stream.match(/^(true|false)\b/)) return "bool";
    if (stream.match(KEYWORD)) return "keyword";
    if (stream.match(SCALAR)) return "typeName";
    if (stream.match(/^[\w.]+/)) return stream.match(/^\s*[=;]/, false) ? null : "typeName";
    stream.next();
    return "punctuation";
  },
});
