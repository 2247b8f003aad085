// Lidén's grid: each cell shows the list that applies at these levels of the two axes.
import { type ReactNode, useState } from "react";
import { gesture } from "../model/project";
import { canEdit, useStore } from "../model/store";
import { fieldText, rowsOf } from "../model/tree";
import type { Node } from "../model/types";
import { useLight, usePlayback } from "../replay/playback";
import { Chip } from "./Chip";
import { type Dragged, dropOn, dropProps } from "./dragging";
import { Rows } from "./Rows";

const levels = ["low", "medium", "high"];

/** The two bounds of "medium", as thumbs on one track. */
function Bands({ personality, axis }: { personality: Node; axis: number }): ReactNode {
  const isEditable = useStore(canEdit);
  const [name, written] = [fieldText(personality, `axis ${axis}`), fieldText(personality, `band ${axis}`) || "33..67"];
  const [draft, setDraft] = useState<{ text: string; over: string }>();
  const text = draft?.over === written ? draft.text : written;
  const bounds = text.split("..").map(Number);
  const saved = written.split("..").map(Number);
  const [least, most] = [Math.min(0, saved[0]), saved[1] <= 1 ? 1 : Math.max(100, saved[1])];
  const commit = (): void => void (text !== written && gesture("set", [personality.id], { [`band ${axis}`]: text }));
  const percent = (value: number): string => `${((value - least) / (most - least)) * 100}%`;
  return (
    <div className="bands">
      <b>{name}</b>
      {bounds.every(Number.isFinite) && (
        <fieldset
          disabled={!isEditable}
          style={{
            background: `linear-gradient(90deg, var(--low) ${percent(bounds[0])}, var(--medium) 0 ${percent(bounds[1])}, var(--high) 0)`,
          }}
        >
          {bounds.map((bound, index) => (
            <input
              key={index}
              type="range"
              aria-label={`${name}: where ${levels[index + 1]} begins`}
              min={least}
              max={most}
              step={most / 100}
              value={bound}
              onChange={({ target: { valueAsNumber: value } }) =>
                setDraft({
                  text: (index === 0
                    ? [Math.min(value, bounds[1]), bounds[1]]
                    : [bounds[0], Math.max(value, bounds[0])]
                  ).join(".."),
                  over: written,
                })
              }
              onPointerUp={commit}
              onKeyUp={commit}
              onBlur={() => setDraft(undefined)}
            />
          ))}
        </fieldset>
      )}
      <small>medium is {text.replace("..", " to ")}</small>
    </div>
  );
}

function Cell({ personality, cell }: { personality: Node; cell: number }): ReactNode {
  const isEditable = useStore(canEdit);
  const { facts = [], children } = personality;
  const entry = children.at(Number(facts[cell]));
  const isLit = useLight(entry?.id ?? "") !== undefined;
  const isActive = usePlayback((state) => state.cell === cell) && isLit;
  const isShared = !entry || facts.filter((each) => each === facts[cell]).length > 1;
  const split = async (): Promise<string | undefined> =>
    (await gesture("split", [personality.id], { cell: String(cell) }))?.selected;
  // What is dropped on a cell is for that cell alone.
  const drop = async (what: Dragged): Promise<void> => {
    const own = isShared && "values" in what ? await split() : entry?.id;
    if (own) dropOn(own, what, "into");
  };
  const title = `${fieldText(personality, "axis 0")} ${levels[Math.floor(cell / 3)]}, ${fieldText(personality, "axis 1")} ${levels[cell % 3]}`;
  return (
    <td
      className={isActive ? "active" : ""}
      aria-label={title}
      style={{ "--hue": (Number(facts[cell]) * 67 + 210) % 360 } as object}
      {...(isEditable && dropProps((what) => void drop(what)))}
    >
      <div className="cell-head">
        {entry ? <Chip node={entry} /> : <span className="chip error">no entry</span>}
        {isEditable && isShared && (
          <button
            className="small quiet"
            aria-label={`Give ${title} its own list`}
            title="Give this cell a list of its own"
            onClick={() => void split()}
          >
            +
          </button>
        )}
      </div>
      {entry && <Rows rows={rowsOf(entry.children)} />}
    </td>
  );
}

export function Personality({ node }: { node: Node }): ReactNode {
  return (
    <div className="page">
      {node.facts && (
        <>
          <Bands personality={node} axis={0} />
          <Bands personality={node} axis={1} />
          <table className="grid">
            <thead>
              <tr>
                <td />
                {levels.map((level) => (
                  <th key={level}>
                    {fieldText(node, "axis 1")} {level}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {levels.map((level, row) => (
                <tr key={level}>
                  <th>
                    {fieldText(node, "axis 0")} {level}
                  </th>
                  {[0, 1, 2].map((column) => (
                    <Cell key={column} personality={node} cell={row * 3 + column} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
      <h3>Entries: the first that fits a cell counts</h3>
      <div id="entries">
        <Rows rows={rowsOf(node.children)} />
      </div>
    </div>
  );
}
