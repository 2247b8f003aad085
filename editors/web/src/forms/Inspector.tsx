// The form of the selected node, or else of the open declaration, and all that can be done with it.
import { type ReactNode, useState } from "react";
import { InlineCode } from "../code/InlineCode";
import {
  add,
  extractSelected,
  moveSelected,
  neighborOf,
  openReferred,
  removeSelected,
  targets,
} from "../model/commands";
import { findDeclared, openedKinds } from "../model/names";
import { gesture, select } from "../model/project";
import { canEdit, getState, useStore } from "../model/store";
import { isShown, parentId } from "../model/tree";
import type { Node } from "../model/types";
import { BreakpointButton } from "../replay/Breakpoints";
import { Menu } from "../shell/dialogs";
import { FieldRow } from "./FieldRow";
import { Problems } from "./Problems";

const kindTitles: Record<string, string | undefined> = {
  call: "Activity",
  placeholder: "Activity",
  control: "Activity",
  code: "Activity",
  handler: "On a message",
  var: "Variable",
  const: "Constant",
  fn: "Function",
  "extern fn": "Function of the game",
  tasks: "Task list",
  enter: "On entering",
  exit: "On leaving",
  broken: "Syntax error",
};

const wrappers: [word: string, title: string][] = [
  ["loop", "loop: again and again"],
  ["for", "for: a limited time"],
  ["within", "within: fails if it takes too long"],
  ["while", "while: as long as a condition holds"],
  ["cooldown", "cooldown: rests afterwards"],
  ["atomic", "atomic: no rule breaks in"],
  ["if", "if: only on a condition"],
  ["try", "try: catches a fault"],
  ...["sequence", "fallback", "priority", "all", "race"].map((word): [string, string] => [word, word]),
];

// Few people need these, so they are folded away while they are not in use.
const rareKeys = ["was", "private", "result", "reason", "variant", "traits", "shared", "urgent", "z"];

export function AddMenu({ node, title }: { node: Node; title: string }): ReactNode {
  const snippets = useStore((state) => state.snippets);
  const has = (kind: string): boolean =>
    ["enter", "exit", "mailbox", "else"].includes(kind) && node.children.some((child) => child.kind === kind);
  const offered = snippets.filter(
    ({ what, owners }) => owners.includes(`|${node.kind}|`) && !has(what) && !(what === "node" && node.facts),
  );
  const named = (what: string, itemTitle: string) => ({ what, title: itemTitle, name: "place" });
  const all = node.kind === "network" && node.facts ? [named("named node", "Node"), named("tag", "Tag")] : offered;
  if (all.length === 1)
    return <button onClick={() => void add(all[0], [node.id])}>Add {all[0].title.toLowerCase()}</button>;
  return (
    <Menu
      title={title}
      items={all.map((snippet) => ({ title: snippet.title, run: () => void add(snippet, [node.id]) }))}
    />
  );
}

function Commands({ nodes }: { nodes: Node[] }): ReactNode {
  const [node] = nodes;
  const isSingle = nodes.length === 1;
  const areAll = (sort: string): boolean => nodes.every((each) => each.sort === sort);
  return (
    <div className="buttons">
      {isSingle && <AddMenu node={node} title="Add" />}
      {areAll("activity") && (
        <Menu
          title="Wrap in"
          items={wrappers.map(([word, title]) => ({ title, run: () => void gesture("wrap", targets(), { in: word }) }))}
        />
      )}
      {isSingle && node.sort === "activity" && node.children.length === 1 && node.children[0].sort === "activity" && (
        <button onClick={() => void gesture("unwrap", [node.id])}>Unwrap</button>
      )}
      {isSingle && (neighborOf(node.id, -1) ?? neighborOf(node.id, 1)) && (
        <span className="joined">
          <button
            aria-label="Move up"
            title="Earlier (Alt+Up)"
            disabled={!neighborOf(node.id, -1)}
            onClick={() => moveSelected(-1)}
          >
            ↑
          </button>
          <button
            aria-label="Move down"
            title="Later (Alt+Down)"
            disabled={!neighborOf(node.id, 1)}
            onClick={() => moveSelected(1)}
          >
            ↓
          </button>
        </span>
      )}
      {(areAll("activity") || areAll("state")) && (
        <button onClick={() => void extractSelected()}>Extract as behavior</button>
      )}
      <button className="danger" onClick={() => void removeSelected()}>
        Delete
      </button>
    </div>
  );
}

function Form({ file, node }: { file: string; node: Node }): ReactNode {
  const text = useStore(({ files }) => files.get(file)?.text.slice(node.from, node.to) ?? "");
  const [showsMore, setShowsMore] = useState(false);
  const fields = node.kind === "placeholder" ? node.fields.slice(0, 1) : node.fields;
  const isRare = ({ key, text: written }: Node["fields"][number]): boolean =>
    (rareKeys.includes(key) || (key === "once" && node.sort === "rule")) && written === "";
  const rows = (rare: boolean): ReactNode =>
    fields
      .filter((field) => isRare(field) === rare)
      .map((field) => <FieldRow key={field.key} file={file} node={node} field={field} />);
  const code = node.sort !== "declaration" && <InlineCode file={file} id={node.id} text={text} />;
  const needsCode = fields.length === 0 && node.children.length === 0 && ["statement", "activity"].includes(node.sort);
  return (
    <>
      {rows(false)}
      {needsCode && code}
      {(fields.some(isRare) || (code && !needsCode)) && (
        <details onToggle={({ currentTarget }) => setShowsMore(currentTarget.open)}>
          <summary>More</summary>
          {showsMore && rows(true)}
          {showsMore && !needsCode && code}
        </details>
      )}
    </>
  );
}

export function Inspector(): ReactNode {
  const sheet = useStore((state) => state.sheet);
  const selection = useStore((state) => state.selection);
  const all = useStore((state) => state.nodes);
  const isEditable = useStore(canEdit);
  if (!sheet) return null;
  const nodes = selection.length > 0 ? selection.flatMap((id) => all.get(id) ?? []) : [sheet.node];
  const [node] = nodes;
  let parent = all.get(parentId(node.id));
  while (parent && !isShown(parent)) parent = all.get(parentId(parent.id));
  const callee = node.kind === "rule" ? undefined : findDeclared(getState(), node.refers, [...openedKinds, "action"]);
  const title =
    nodes.length > 1
      ? `${nodes.length} selected`
      : (kindTitles[node.kind] ?? node.kind.charAt(0).toUpperCase() + node.kind.slice(1));
  return (
    <section id="inspector" aria-label="Form">
      <h2 className="bar">
        <span>{title}</span>
        {parent && (
          <button className="link" title="Select what it is part of" onClick={() => select([parent.id], "elsewhere")}>
            in {parent.label}
          </button>
        )}
      </h2>
      <div className="scroller">
        <Problems
          fits={({ from, to, isError }) =>
            nodes.some(
              (each) =>
                each.from <= from &&
                to <= each.to &&
                (isError ||
                  each.sort !== "declaration" ||
                  !each.children.some((child) => child.from <= from && to <= child.to)),
            )
          }
        />
        <fieldset disabled={!isEditable} inert={!isEditable}>
          {nodes.length === 1 && <Form key={`${sheet.file} ${node.id} ${node.kind}`} file={sheet.file} node={node} />}
          {callee?.entry.documentation && <p className="empty">{callee.entry.documentation}</p>}
          <Commands nodes={nodes} />
        </fieldset>
        <div className="buttons">
          {callee && callee.entry.kind !== "action" && (
            <button onClick={() => openReferred(node)}>Open {node.refers}</button>
          )}
          {nodes.length === 1 && (
            <BreakpointButton file={sheet.file} node={node} isAction={callee?.entry.kind === "action"} />
          )}
        </div>
      </div>
    </section>
  );
}
