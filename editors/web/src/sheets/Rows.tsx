// Nodes as an indented tree. Each row has the same height, so a flowchart knows where its arrows begin.
import { type CSSProperties, type ReactNode, useState } from "react";
import { gesture } from "../model/project";
import { canEdit, useStore } from "../model/store";
import { type Row, fieldText } from "../model/tree";
import type { Node } from "../model/types";
import { Chip } from "./Chip";

export const rowHeight = 26;

/** Its value counts when the user lets go of it. */
export function Slider({
  label,
  value,
  least = 0,
  most = 100,
  step = 1,
  onCommit,
}: {
  label: string;
  value: number;
  least?: number;
  most?: number;
  step?: number;
  onCommit: (value: number) => void;
}): ReactNode {
  const [draft, setDraft] = useState<{ value: number; over: number }>();
  const shown = draft?.over === value ? draft.value : value;
  const commit = (): void => void (shown !== value && onCommit(shown));
  return (
    <input
      type="range"
      className="nodrag nopan"
      aria-label={label}
      title={String(shown)}
      min={least}
      max={most}
      step={step}
      value={shown}
      style={{ "--filled": `${((shown - least) / (most - least)) * 100}%` } as CSSProperties}
      onChange={({ target }) => setDraft({ value: target.valueAsNumber, over: value })}
      onPointerUp={commit}
      onKeyUp={commit}
      onBlur={() => setDraft(undefined)}
      onClick={(event) => event.stopPropagation()}
    />
  );
}

function ShareBar({ task }: { task: Node }): ReactNode {
  const isEditable = useStore(canEdit);
  const share = Number(fieldText(task, "share"));
  return (
    <fieldset className="share" disabled={!isEditable}>
      <Slider
        label={`Share of ${task.children[0].label}`}
        value={share}
        onCommit={(value) => void gesture("set", [task.id], { share: String(value) })}
      />
    </fieldset>
  );
}

export function Rows({ rows, after }: { rows: Row[]; after?: (row: Row) => ReactNode }): ReactNode {
  return rows.map((row) => {
    const [first] = row.nodes;
    return (
      <div key={first.id} className="row" style={{ "--depth": row.depth, height: rowHeight } as CSSProperties}>
        {row.nodes.map((node) => (
          <Chip key={node.id} node={node} />
        ))}
        {fieldText(first, "share") !== "" && <ShareBar task={first} />}
        {after?.(row)}
      </div>
    );
  });
}
