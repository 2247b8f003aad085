// A network as a map, whose nodes lie at their coordinates. For a script, each node shows its list.
import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  type Node as FlowNode,
  Handle,
  type NodeProps,
  Position,
  type Rect,
  type XYPosition,
  useInternalNode,
} from "@xyflow/react";
import { type ReactNode, useMemo, useState } from "react";
import { add } from "../model/commands";
import { gesture, select } from "../model/project";
import { canEdit, useStore } from "../model/store";
import { fieldText, rowsOf } from "../model/tree";
import type { Node, Sheet } from "../model/types";
import { usePlayback } from "../replay/playback";
import { Canvas } from "./Canvas";
import { Chip, selectByClick } from "./Chip";
import { type Dragged, dropOn, dropProps } from "./dragging";
import { Rows } from "./Rows";

type PlaceNode = FlowNode<{ place: Node; script: Node | undefined; entry: Node | undefined }>;
type LinkEdge = Edge<{ chain: string; isOneWay: boolean }>;

/** A new entry goes into a script with the activity that was dropped, if that is a call. */
async function addEntry(script: Node, head: string, what?: Dragged): Promise<void> {
  const calls = what && "values" in what && what.values.what === "call" ? what.values.name : "";
  const selected = (await gesture("add", [script.id], { what: "entry", head, calls }))?.selected;
  if (selected && what && !calls) dropOn(selected, what, "into");
  else if (selected) select([`${selected}/task 1/activity 1`], "elsewhere");
}

function PlaceView({ data: { place, script, entry } }: NodeProps<PlaceNode>): ReactNode {
  const isEditable = useStore(canEdit);
  const name = place.name ?? "";
  const isHere = usePlayback(({ here, listNode }) => (script ? listNode : here) === name);
  const isChosen = useStore(({ selection }) => selection.some((id) => entry && `${id}/`.startsWith(`${entry.id}/`)));
  const tasks = entry?.children ?? [];
  const summary =
    tasks.length === 1 && tasks[0].isFixed
      ? rowsOf(tasks)[0]
          .nodes.map(({ label, kind }) => (kind === "placeholder" ? "nothing yet" : label))
          .join(" ")
      : `${tasks.length} tasks`;
  return (
    <div
      className={["place", isHere && "active", isChosen && "chosen", script && !entry && "unused"]
        .filter(Boolean)
        .join(" ")}
      data-place={name}
      onClick={(event) =>
        entry ? selectByClick(entry.id, event) : script && isEditable && void addEntry(script, name)
      }
      {...(script &&
        isEditable &&
        dropProps((what) => (entry ? dropOn(entry.id, what, "into") : void addEntry(script, name, what))))}
    >
      {script ? (
        <b>{name}</b>
      ) : (
        <Chip node={place} isGrip>
          {name}
        </Chip>
      )}
      {script && <code title={entry && summary}>{entry ? summary : isEditable ? "+ give it a list" : "no list"}</code>}
      <Handle
        id="out"
        type="source"
        className={script ? "hidden" : "new"}
        position={Position.Right}
        isConnectable={isEditable && !script}
        title="Drag to another node to link them"
      />
      <Handle id="in" type="target" className="hidden" position={Position.Left} isConnectable={false} />
    </div>
  );
}

function LinkLine({ source, target, data }: EdgeProps<LinkEdge>): ReactNode {
  const ends = [useInternalNode(source), useInternalNode(target)];
  const isSelected = useStore(({ selection }) => selection.includes(data?.chain ?? ""));
  const [from, to] = ends.map((end) => ({
    x: (end?.position.x ?? 0) + (end?.width ?? 0) / 2,
    y: (end?.position.y ?? 0) + (end?.height ?? 0) / 2,
  }));
  // An arrow ends at the edge of its box.
  const inside = Math.min(
    1,
    (ends[1]?.width ?? 0) / 2 / Math.abs(to.x - from.x),
    (ends[1]?.height ?? 0) / 2 / Math.abs(to.y - from.y),
  );
  const style = isSelected ? "selected" : "plain";
  const path = `M${from.x} ${from.y}L${to.x - (to.x - from.x) * inside} ${to.y - (to.y - from.y) * inside}`;
  return <BaseEdge path={path} className={style} markerEnd={data?.isOneWay ? `url(#arrow-${style})` : undefined} />;
}

const nodeTypes = { place: PlaceView };
const edgeTypes = { link: LinkLine };

function coordinatesOf(place: Node): XYPosition | undefined {
  const [x, y] = ["x", "y"].map((key) => Number(fieldText(place, key).replaceAll("_", "") || NaN));
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

/** Pixels for a unit, so that most neighbors do not overlap. */
function scaleFor(points: XYPosition[], width: number, height: number): number {
  const sample = points.slice(0, 200);
  const needed = sample
    .flatMap((a, index) =>
      sample
        .slice(0, index)
        .map((b) => Math.min((width + 16) / Math.abs(a.x - b.x), (height + 16) / Math.abs(a.y - b.y))),
    )
    .filter(Number.isFinite);
  return needed.length > 0 ? needed.sort((a, b) => b - a)[Math.floor(sample.length / 12)] : 15;
}

function Links({ network }: { network: Node }): ReactNode {
  const selected = useStore(({ selection, nodes }) => nodes.get(selection[0] ?? ""));
  const isEditable = useStore(canEdit);
  const [arrow, setArrow] = useState("--");
  if (!isEditable || (selected?.kind !== "node" && selected?.kind !== "link")) return null;
  const links = (selected.kind === "link" ? [selected] : network.children).flatMap(({ kind, facts = [] }) =>
    kind === "link" ? facts.flatMap((_, at) => (at % 3 === 0 ? [facts.slice(at, at + 3)] : [])) : [],
  );
  return (
    <div className="toolbar">
      {links
        .filter(([from, , to]) => selected.kind === "link" || from === selected.name || to === selected.name)
        .map(([from, way, to], index) => (
          <button
            key={index}
            className="small"
            aria-label={`Unlink ${from} and ${to}`}
            onClick={() => void gesture("unlink", [network.id], { from, to })}
          >
            {from} {way === "->" ? "→" : "—"} {to} ×
          </button>
        ))}
      {selected.kind === "node" && !network.facts && (
        <>
          <select aria-label="Kind of link" value={arrow} onChange={({ target }) => setArrow(target.value)}>
            <option value="--">both ways</option>
            <option value="->">one way</option>
          </select>
          <select
            aria-label="Link to"
            value=""
            onChange={({ target }) =>
              void gesture("add", [network.id], { what: "link", from: selected.name ?? "", arrow, to: target.value })
            }
          >
            <option value="">Link to…</option>
            {network.children.map(
              ({ id, kind, name }) => kind === "node" && id !== selected.id && <option key={id}>{name}</option>,
            )}
          </select>
        </>
      )}
    </div>
  );
}

function Entries({ script, network }: { script: Node; network: Node | undefined }): ReactNode {
  const isEditable = useStore(canEdit);
  const names = [
    ...(network?.children.flatMap(({ name }) => name ?? []) ?? []),
    ...(script.kind === "parent script" ? ["all"] : []),
  ];
  const free = names.filter((name) => !script.children.some(({ facts }) => facts?.includes(name)));
  return (
    <div className="entries scroller">
      <Rows rows={rowsOf(script.children)} />
      {isEditable && free.length > 0 && (
        <select aria-label="Give a list to" value="" onChange={({ target }) => void addEntry(script, target.value)}>
          <option value="">Give a list to…</option>
          {free.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </div>
  );
}

function NetworkMap({ network, script }: { network: Node; script: Node | undefined }): ReactNode {
  const places = useMemo(
    () => network.children.filter(({ kind, id }) => kind !== "link" && !/ \d+$/.test(id)),
    [network],
  );
  const [width, height] = script ? [140, 46] : [104, 30];
  // It stays while the map is open, so that an edit moves nothing else.
  const [scale] = useState(() =>
    scaleFor(
      places.flatMap((place) => coordinatesOf(place) ?? []),
      width,
      height,
    ),
  );
  const { nodes, edges } = useMemo(() => {
    const lowest = places.reduce((least, place) => Math.min(least, coordinatesOf(place)?.y ?? 0), 0);
    let unplaced = 0;
    const flowNodes = places.map((place): PlaceNode => {
      const at = coordinatesOf(place);
      // A node without plain numbers, such as one that the game supplies, goes into rows below the others.
      const position = at
        ? { x: at.x * scale, y: -at.y * scale }
        : { x: (unplaced % 4) * (width + 24), y: -lowest * scale + (2 + Math.floor(unplaced++ / 4)) * (height + 24) };
      const handle = { y: height / 2 - 5, width: 10, height: 10 };
      return {
        id: place.name ?? "",
        type: "place",
        position,
        width,
        height,
        measured: { width, height },
        draggable: at && !script ? undefined : false,
        handles: [
          { ...handle, id: "out", type: "source", position: Position.Right, x: width - 5 },
          { ...handle, id: "in", type: "target", position: Position.Left, x: -5 },
        ],
        data: { place, script, entry: script?.children.find(({ facts }) => facts?.includes(place.name ?? "")) },
      };
    });
    const known = new Set(flowNodes.map(({ id }) => id));
    const flowEdges = network.children.flatMap(({ id, kind, facts = [] }) =>
      facts.flatMap((source, at): LinkEdge[] =>
        kind === "link" && at % 3 === 0 && known.has(source) && known.has(facts[at + 2])
          ? [
              {
                id: `${id} ${at}`,
                type: "link",
                source,
                sourceHandle: "out",
                target: facts[at + 2],
                targetHandle: "in",
                data: { chain: id, isOneWay: facts[at + 1] === "->" },
              },
            ]
          : [],
      ),
    );
    return { nodes: flowNodes, edges: flowEdges };
  }, [network, places, script, scale, width, height]);

  const boundsOf = (id: string): Rect | undefined => {
    const found = nodes.find(
      ({ data: { place, entry } }) => place.id === id || (entry && `${id}/`.startsWith(`${entry.id}/`)),
    );
    return found && { ...found.position, width, height };
  };
  // With no more digits than a pixel can tell.
  const digits = Math.min(Math.max(Math.ceil(Math.log10(scale / 20)), 0), 6);
  const written = ({ x, y }: XYPosition): Record<string, string> => ({
    x: String(Number((x / scale).toFixed(digits))),
    y: String(Number((-y / scale).toFixed(digits))),
  });
  const create = (point: XYPosition): void => {
    if (!script && !network.facts)
      void add(
        { what: "node", title: "Node", name: "place" },
        [network.id],
        written({ x: point.x - width / 2, y: point.y - height / 2 }),
      );
  };
  return (
    <Canvas
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      boundsOf={boundsOf}
      onMove={([{ id, position }]) => gesture("set", [`${network.id}/node ${id}`], written(position))}
      onConnect={(from, _, to) => void (to && to !== from && gesture("add", [network.id], { what: "link", from, to }))}
      onCreate={create}
      onEdgeClick={(event, { data }) => !script && selectByClick(String(data?.chain), event)}
    />
  );
}

export function MapSheet({ sheet }: { sheet: Sheet }): ReactNode {
  const script = sheet.node.kind === "network" ? undefined : sheet.node;
  const network = script ? sheet.network : sheet.node;
  return (
    <>
      <div className="canvas">{network && <NetworkMap key={network.id} network={network} script={script} />}</div>
      {script ? <Entries script={script} network={network} /> : <Links network={sheet.node} />}
    </>
  );
}
