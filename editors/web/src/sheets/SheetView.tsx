// The picture of the open declaration, with the way that led to it.
import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useState } from "react";
import { AddMenu } from "../forms/Inspector";
import { declarationsInProgram, signature } from "../model/names";
import { select, visit } from "../model/project";
import { canEdit, getState, setState, useStore } from "../model/store";
import { rowsOf } from "../model/tree";
import type { Entry, Sheet } from "../model/types";
import { dropOn, dropProps } from "./dragging";
import { Flowchart, tidy } from "./Flowchart";
import { MapSheet } from "./MapSheet";
import { DeclarationLink, Overview } from "./Overview";
import { Personality } from "./Personality";
import { Rows } from "./Rows";
import { DescriptorTree, VariantTabs } from "./Variants";

const mostUsers = 30;
const codeKinds = ["behavior", "agent", "trait", "tasks"];

function hasStates({ node }: Sheet): boolean {
  return node.kind === "behavior" && !node.children.some(({ sort }) => sort === "activity");
}

function Tree({ sheet: { node, file }, entry }: { sheet: Sheet; entry: Entry }): ReactNode {
  const isEditable = useStore(canEdit);
  const text = useStore(({ files }) =>
    node.children.length === 0 ? files.get(file)?.text.slice(node.from, node.to) : undefined,
  );
  const users = entry.name
    ? declarationsInProgram(getState()).filter((each) => each.entry.mentions.includes(entry.name))
    : [];
  return (
    <div
      className="page"
      onClick={({ target, currentTarget }) => target === currentTarget && select([])}
      {...(isEditable && dropProps((what) => dropOn(node.id, what, "into")))}
    >
      <div className="tree">
        <Rows rows={rowsOf(node.children)} />
        {node.children.length === 0 &&
          (codeKinds.includes(node.kind) && isEditable ? (
            <p className="empty">Drag an activity here from the palette, or use “Add”.</p>
          ) : (
            <pre>{text}</pre>
          ))}
      </div>
      {users.length > 0 && (
        <>
          <h3>Used by</h3>
          <div className="buttons">
            {users.slice(0, mostUsers).map((each) => (
              <DeclarationLink key={`${each.file} ${each.entry.id}`} {...each} />
            ))}
          </div>
        </>
      )}
    </div>
  );
}

function Picture({ sheet, entry }: { sheet: Sheet; entry: Entry }): ReactNode {
  const { node } = sheet;
  if (hasStates(sheet)) {
    return (
      <div className="canvas">
        <Flowchart sheet={sheet} />
      </div>
    );
  }
  if (node.kind === "network" || node.kind.endsWith(" script")) return <MapSheet sheet={sheet} />;
  if (node.kind === "personality") return <Personality node={node} />;
  return node.kind === "descriptor" ? (
    <DescriptorTree node={node} entry={entry} />
  ) : (
    <Tree sheet={sheet} entry={entry} />
  );
}

function ProblemCount(): ReactNode {
  const errors = useStore(({ problems }) => problems.list.filter(({ isError }) => isError).length);
  const all = useStore(({ problems }) => problems.list.length);
  const [count, noun] = errors > 0 ? [errors, "error"] : [all, "warning"];
  return (
    all > 0 && (
      <button
        id="problems"
        className={`small ${noun}`}
        title="Show the problems of this file"
        onClick={() => void visit({ file: getState().file, id: "" })}
      >
        {count} {count === 1 ? noun : `${noun}s`}
      </button>
    )
  );
}

export function SheetView(): ReactNode {
  const sheet = useStore((state) => state.sheet);
  const trail = useStore((state) => state.trail);
  const isEditable = useStore(canEdit);
  const entry = useStore(({ files }) => files.get(sheet?.file ?? "")?.entries.find(({ id }) => id === sheet?.node.id));
  const hasSelection = useStore(({ selection }) => selection.length > 0);
  const [tidyings, setTidyings] = useState(0);
  return (
    <section id="middle">
      <div className="bar">
        <nav className="trail" aria-label="Breadcrumbs">
          {trail.map((ref, index) => (
            <button key={index} className="link" onClick={() => void visit(ref)}>
              {ref.id.replace(/^(parent |target )?\S+ /, "")}
            </button>
          ))}
          <h2 id="sheet-title">
            <button className="plain" onClick={() => select([])}>
              {entry && <small>{entry.kind} </small>}
              {entry ? signature(entry) : "Overview"}
              {entry?.variant && <small> as {entry.variant}</small>}
            </button>
          </h2>
        </nav>
        <ProblemCount />
      </div>
      {sheet && entry && (
        <div className="toolbar">
          {isEditable && <AddMenu node={sheet.node} title={`Add to ${sheet.node.label}`} />}
          {isEditable && hasStates(sheet) && (
            <button
              title="Forget where the states were dragged, and lay them out again"
              onClick={() =>
                void tidy(sheet).then(() => {
                  setState({ selection: [] });
                  setTidyings(tidyings + 1);
                })
              }
            >
              Tidy
            </button>
          )}
          {(entry.kind === "behavior" || entry.kind === "fn") && <VariantTabs node={sheet.node} />}
          {entry.documentation && (
            <p id="about" title={entry.documentation}>
              {entry.documentation}
            </p>
          )}
        </div>
      )}
      <div id="sheet" role="application" aria-label="Picture" tabIndex={hasSelection ? -1 : 0}>
        <ReactFlowProvider key={`${sheet?.file} ${sheet?.node.id} ${tidyings}`}>
          {sheet && entry ? <Picture sheet={sheet} entry={entry} /> : <Overview />}
        </ReactFlowProvider>
      </div>
    </section>
  );
}
