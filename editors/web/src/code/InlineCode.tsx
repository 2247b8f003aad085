// One node as code, for what has no form.
import { history, historyKeymap, insertNewlineAndIndent, standardKeymap } from "@codemirror/commands";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import { gesture } from "../model/project";
import { colors, completion } from "./language";

export function InlineCode({ file, id, text }: { file: string; id: string; text: string }): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!parent.current) return undefined;
    let sent = text;
    const commit = (view: EditorView): boolean => {
      if (sent !== view.state.doc.toString())
        void gesture("code", [id], { text: (sent = view.state.doc.toString()) }, file);
      return true;
    };
    const view = new EditorView({
      doc: text,
      parent: parent.current,
      extensions: [
        colors,
        history(),
        completion((before) => ({ node: id, text: before })),
        tooltips({ parent: document.body }),
        keymap.of([{ key: "Enter", run: commit, shift: insertNewlineAndIndent }, ...standardKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "As code" }),
        EditorView.domEventHandlers({ blur: (_, blurred) => void commit(blurred) }),
      ],
    });
    return () => {
      // Taking the view away is not the user leaving it.
      sent = view.state.doc.toString();
      view.destroy();
    };
  }, [file, id, text]);
  return <div ref={parent} className="inline-code" />;
}
