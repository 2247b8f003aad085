// The open file as text. What is typed goes to the server at once, and comes back as a new picture.
import { standardKeymap, toggleComment } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, ChangeSet, Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import { sendTyping, visitOffset } from "../model/project";
import { type State, canEdit, getState, useStore } from "../model/store";
import type { Edit } from "../model/types";
import { lightKey } from "../replay/lighting";
import { usePlayback } from "../replay/playback";
import { colors, completion } from "./language";

const fromServer = Annotation.define<boolean>();
const setMarks = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** It cuts no character in two. */
function difference(before: string, after: string): Edit {
  const isSecondHalf = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;
  const most = Math.min(before.length, after.length);
  // Comparing blocks first is far faster in a large file.
  const block = 4096;
  let from = 0;
  while (from + block <= most && before.slice(from, from + block) === after.slice(from, from + block)) from += block;
  while (from < most && before[from] === after[from]) ++from;
  if (from > 0 && isSecondHalf(before, from)) --from;
  let tail = 0;
  const endOf = (text: string): string => text.slice(text.length - tail - block, text.length - tail);
  while (from + tail + block <= most && endOf(before) === endOf(after)) tail += block;
  while (from + tail < most && before[before.length - tail - 1] === after[after.length - tail - 1]) ++tail;
  if (tail > 0 && isSecondHalf(before, before.length - tail)) --tail;
  return { from, to: before.length - tail, text: after.slice(from, after.length - tail) };
}

class CodeView {
  readonly view: EditorView;
  readonly #file: string;
  readonly #editable = new Compartment();
  /** The file's text on the server. The view may be ahead of it. */
  #base: string;
  #hasTyped = false;

  constructor(parent: HTMLElement, file: string) {
    this.#file = file;
    this.#base = getState().files.get(file)?.text ?? "";
    const state = EditorState.create({
      doc: this.#base,
      extensions: [
        EditorState.lineSeparator.of("\n"),
        lineNumbers(),
        colors,
        marks,
        completion((before, lengthAfter) => ({
          from: 0,
          to: this.#base.length - lengthAfter,
          text: before,
        })),
        keymap.of([...standardKeymap, ...searchKeymap, { key: "Mod-/", run: toggleComment }]),
        EditorView.contentAttributes.of({ "aria-label": "Code" }),
        EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
        this.#editable.of(EditorState.readOnly.of(!canEdit(getState()))),
        EditorView.updateListener.of(({ docChanged, selectionSet, transactions, state: now }) => {
          if (transactions.some((each) => each.annotation(fromServer))) return;
          if (docChanged) this.#send();
          else if (selectionSet && !this.#hasTyped) void visitOffset(file, now.selection.main.head, "code");
        }),
      ],
    });
    this.view = new EditorView({ state, parent });
    this.follow(getState(), undefined);
  }

  #send(): void {
    this.#hasTyped = true;
    let sent = "";
    const take = (): Edit | undefined => {
      sent = this.view.state.doc.toString();
      this.#hasTyped = sent !== this.#base;
      return this.#hasTyped ? difference(this.#base, sent) : undefined;
    };
    void sendTyping(this.#file, take, () => {
      this.#base = sent;
      this.#hasTyped = sent !== this.view.state.doc.toString();
    });
  }

  // What is being typed survives a change that comes from elsewhere.
  #takeText(text: string): void {
    const changesTo = (target: string): ChangeSet => {
      const { from, to, text: insert } = difference(this.#base, target);
      return ChangeSet.of({ from, to, insert }, this.#base.length, "\n");
    };
    const changes = this.#hasTyped ? changesTo(text).map(changesTo(this.view.state.doc.toString())) : changesTo(text);
    this.#base = text;
    this.view.dispatch({ changes, annotations: fromServer.of(true) });
    if (this.#hasTyped) this.#send();
  }

  follow(state: State, old: State | undefined): void {
    const text = state.files.get(this.#file)?.text;
    if (state.file !== this.#file || text === undefined) return;
    if (text !== this.#base) this.#takeText(text);
    if (old && canEdit(state) !== canEdit(old))
      this.view.dispatch({ effects: this.#editable.reconfigure(EditorState.readOnly.of(!canEdit(state))) });
    if (this.#hasTyped) return;
    if (state.problems !== old?.problems && state.problems.text === text) {
      const diagnostics = state.problems.list.map(({ from, to, text: message, isError }): Diagnostic => ({
        from,
        to,
        message,
        severity: isError ? "error" : "warning",
      }));
      this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    }
    const hasMoved = state.selection !== old?.selection || state.sheet?.node.id !== old.sheet?.node.id;
    if (hasMoved || state.sheet !== old.sheet)
      this.mark(hasMoved && state.selectedIn !== "code" && !this.view.hasFocus);
  }

  mark(scrolls: boolean): void {
    const { nodes, selection, sheet } = getState();
    const { lights, fault } = usePlayback.getState();
    const { doc } = this.view.state;
    if (this.#hasTyped || sheet?.file !== this.#file) return;
    const line = (offset: number, style: string) => Decoration.line({ class: style }).range(doc.lineAt(offset).from);
    const ranges = [];
    for (const node of lights.size > 0 ? nodes.values() : []) {
      const style = lights.get(lightKey(this.#file, node.id));
      if (style === "fired" || style === "checked") ranges.push(line(node.from, style));
    }
    if (fault?.file === this.#file && fault.offset <= doc.length) ranges.push(line(fault.offset, "faulted"));
    const chosen = selection.flatMap((id) => nodes.get(id) ?? []);
    for (const { from, to, sort } of chosen) {
      if (from < to && sort !== "declaration") ranges.push(Decoration.mark({ class: "selected" }).range(from, to));
    }
    const start = (chosen.at(-1) ?? sheet.node).from;
    const scroll = scrolls
      ? [EditorView.scrollIntoView(start, { y: chosen.length > 0 ? "nearest" : "start", x: "end", yMargin: 40 })]
      : [];
    this.view.dispatch({
      effects: [setMarks.of(Decoration.set(ranges, true)), ...scroll],
      annotations: fromServer.of(true),
    });
  }
}

export function CodePane(): ReactNode {
  const file = useStore((state) => state.file);
  const isKnown = useStore(({ files }) => files.has(file));
  const isReadOnly = useStore(({ flags }) => flags[file]?.isReadOnly);
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!parent.current || !isKnown) return undefined;
    const code = new CodeView(parent.current, file);
    // A click in the code changes the store while CodeMirror is still busy with that click.
    const stops = [
      useStore.subscribe((state, old) =>
        state.files === old.files ? queueMicrotask(() => code.follow(getState(), old)) : code.follow(state, old),
      ),
      usePlayback.subscribe((state, old) => state.lights !== old.lights && queueMicrotask(() => code.mark(false))),
    ];
    // The form above it grows and shrinks with the selection.
    const resizing = new ResizeObserver(() => code.mark(getState().selectedIn !== "code" && !code.view.hasFocus));
    resizing.observe(parent.current);
    return () => {
      resizing.disconnect();
      for (const stop of stops) stop();
      code.view.destroy();
    };
  }, [file, isKnown]);
  return (
    <section id="code" aria-label="Code">
      <h2 className="bar">
        <span>{file || "Code"}</span>
        {isReadOnly && <small className="badge">read-only</small>}
      </h2>
      <div ref={parent} className="editor" />
    </section>
  );
}
