// Colors and completion for CodeMirror. The colors need only the words, so there is no parser here.
import { autocompletion } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { suggestions } from "../model/project";
import { getState } from "../model/store";

const words = StreamLanguage.define({
  languageData: { commentTokens: { line: "//" } },
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/^\d(\w|\.\d)*/)) return "number";
    if (stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) return getState().keywords.has(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
});

export const colors: Extension = [
  words,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--comment)" },
      { tag: tags.string, color: "var(--string)" },
      { tag: tags.number, color: "var(--number)" },
      { tag: tags.keyword, color: "var(--keyword)" },
    ]),
  ),
];

/** `place` says where the text before the cursor stands, for the request "complete". */
export function completion(place: (before: string, lengthAfter: number) => object): Extension {
  return autocompletion({
    icons: false,
    override: [
      async (context) => {
        if (!context.explicit && !context.matchBefore(/[\p{L}_.]/u)) return null;
        const { items, replaced } = await suggestions("complete", () =>
          place(context.state.sliceDoc(0, context.pos), context.state.doc.length - context.pos),
        );
        const options = items.map(({ label, detail, documentation }) => ({
          label,
          detail: detail === label ? "" : detail,
          info: documentation || undefined,
        }));
        return { from: context.pos - replaced, options, validFor: /^[\p{L}\p{N}_]*$/u };
      },
    ],
  });
}
