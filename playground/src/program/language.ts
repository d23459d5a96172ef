// Colours for Prolog. The engine alone decides what the text means.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

interface State {
  isInComment: boolean;
}

const TOKENS: [RegExp, string | null][] = [
  [/^%.*/, "comment"],
  [/^0'(\\.|''|.)/u, "number"],
  [/^(0[xob]|\d+')[\da-z]+|^\d[\d_]*(\.\d+)?(e[+-]?\d+)?/i, "number"],
  [/^(["'`])(\\.|(?!\1).)*\1?/, "string"],
  [/^[\p{Lu}_][\p{L}\p{M}\p{N}_]*/u, "variableName"],
  [/^\p{L}[\p{L}\p{M}\p{N}_]*/u, null],
  [/^(:-|-->|==?>|\*?->|::|\\\+)(?![-+*/\\^<>=~:.?@#&$])|^[!;]/, "keyword"],
  [/^[-+*/\\^<>=~:.?@#&$]+/, null],
];

function token(stream: StringStream, state: State): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  const startsLine = stream.sol();
  if (startsLine && stream.match(/^\p{Ll}[\p{L}\p{M}\p{N}_]*/u)) return "heading";
  for (const [pattern, name] of TOKENS) if (stream.match(pattern)) return name;
  stream.next();
  return null;
}

export const prolog = [
  StreamLanguage.define<State>({
    startState: () => ({ isInComment: false }),
    token,
    languageData: { commentTokens: { line: "%" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "comment" },
      { tag: [tags.number, tags.string], class: "literal" },
      { tag: tags.variableName, class: "variable" },
      { tag: tags.keyword, class: "control" },
      { tag: tags.heading, class: "head" },
    ]),
  ),
];
