// A behavior: a box for each state, with a row for each of its rules, and an arrow from that row.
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
  getBezierPath,
  useInternalNode,
} from "@xyflow/react";
import { type ReactNode, memo, useMemo, useRef } from "react";
import { gesture } from "../model/project";
import { canEdit, getState, useStore } from "../model/store";
import { type Row, fieldText, rowsOf } from "../model/tree";
import type { Node, Sheet } from "../model/types";
import { useLight } from "../replay/playback";
import { ask } from "../shell/dialogs";
import { Canvas } from "./Canvas";
import { Chip, selectByClick } from "./Chip";
import { dropOn, dropProps } from "./dragging";
import { type Box, type Point, layOut } from "./layout";
import { Rows, rowHeight } from "./Rows";

const headHeight = 32;
const padding = 4;
// The box of what holds in all states. No state can have this name.
const wholeName = "*";

interface Card extends Box {
  node: Node;
  rows: Row[];
  isFirst: boolean;
  /** It is the same for as long as the box looks the same. */
  look: string;
}

type CardNode = FlowNode<{ card: Card }>;
type RuleEdge = Edge<{ offset: number; lane: number }>;

function cardOf(node: Node, name: string, children: Node[], isFirst: boolean): Card {
  const rows = rowsOf(children);
  const texts = rows.map(({ nodes }) =>
    nodes.map(({ label, refers, kind }) => (kind === "rule" ? `${label} → ${refers}` : label)).join("   "),
  );
  const longest = Math.max(
    name.length + 8,
    ...rows.map(({ depth, nodes }, index) => texts[index].length + depth * 2 + (fieldText(nodes[0], "share") ? 10 : 0)),
  );
  return {
    node,
    name,
    rows,
    isFirst,
    width: Math.min(Math.max(Math.ceil((longest * 7.3 + 40) / 20) * 20, 180), 400),
    height: headHeight + Math.max(rows.length, 1) * rowHeight + 2 * padding,
    targets: children.flatMap(({ kind, refers }) => (kind === "rule" && refers ? [refers] : [])),
    look: [
      node.id,
      isFirst,
      ...rows.map(({ nodes, depth }, index) => `${depth} ${nodes.map(({ id }) => id).join()} ${texts[index]}`),
    ].join("\n"),
  };
}

function middleOfRow(index: number): number {
  return headHeight + padding + (index + 0.5) * rowHeight;
}

const CardView = memo(
  function CardView({ data: { card } }: NodeProps<CardNode>): ReactNode {
    const { node, rows, name, isFirst } = card;
    const light = useLight(node.id);
    const isSelected = useStore(({ selection }) => selection.includes(node.id));
    const isEditable = useStore(canEdit);
    const isWhole = name === wholeName;
    const grip = ({ nodes: [first] }: Row): ReactNode =>
      first.kind === "rule" && (
        <Handle
          id={first.id}
          isConnectable={isEditable}
          type="source"
          position={Position.Right}
          title="Drag to another state"
        />
      );
    return (
      <div
        className={["card", isWhole ? "whole" : light, isSelected && "chosen"].filter(Boolean).join(" ")}
        onClick={(event) => selectByClick(node.id, event)}
        {...(isEditable && dropProps((what) => dropOn(node.id, what, "into")))}
      >
        <div className="card-head" style={{ height: headHeight }}>
          {isWhole ? <span className="chip">In every state</span> : <Chip node={node} isGrip />}
          {isFirst && <small className="badge">start</small>}
          <Handle
            id="new"
            isConnectable={isEditable}
            className="new"
            type="source"
            position={Position.Right}
            title="Drag to a state to add a rule"
          />
          <Handle id="in" className="hidden" type="target" position={Position.Left} isConnectable={false} />
        </div>
        <div className="card-body" style={{ padding: `${padding}px 0` }}>
          <Rows rows={rows} after={grip} />
          {rows.length === 0 && <p className="empty">{isEditable ? "Drop an activity here" : "Does nothing"}</p>}
        </div>
      </div>
    );
  },
  (a, b) => a.data.card.look === b.data.card.look,
);

// An arrow leaves on the side that faces its target, so one that leads back does not cross its own box.
function RuleArrow({ id, source, target, data }: EdgeProps<RuleEdge>): ReactNode {
  const from = useInternalNode(source);
  const to = useInternalNode(target);
  const isFired = useLight(id) === "fired";
  const isSelected = useStore(({ selection }) => selection.includes(id));
  if (!from || !to || !data) return null;
  const [fromRight, toRight] = [from, to].map(({ position, width = 0 }) => position.x + width);
  const [sourceY, targetY] = [from.position.y + data.offset, to.position.y + headHeight / 2];
  let path: string;
  if (to.position.x > fromRight + 10 || toRight < from.position.x - 10) {
    const isForward = to.position.x > fromRight;
    const [sourcePosition, targetPosition] = isForward
      ? [Position.Right, Position.Left]
      : [Position.Left, Position.Right];
    [path] = getBezierPath({
      sourceX: isForward ? fromRight : from.position.x,
      sourceY,
      sourcePosition,
      targetX: isForward ? to.position.x : toRight,
      targetY: isForward ? targetY : targetY + 13,
      targetPosition,
    });
  } else {
    const bend = Math.max(fromRight, toRight) + 44 + 10 * data.lane;
    path = `M${fromRight} ${sourceY}C${bend} ${sourceY} ${bend} ${targetY + 13} ${toRight} ${targetY + 13}`;
  }
  const style = isFired ? "fired" : isSelected ? "selected" : "plain";
  return <BaseEdge path={path} className={style} markerEnd={`url(#arrow-${style})`} interactionWidth={12} />;
}

const nodeTypes = { card: CardView };
const edgeTypes = { rule: RuleArrow };

// So that a picture is as it was left when the user comes back to it.
const layouts = new Map<string, Map<string, Point>>();

export async function tidy({ file, node, positions }: Sheet): Promise<void> {
  if (Object.keys(positions).length > 0) await gesture("position", [node.id]);
  layouts.delete(`${file} ${node.id}`);
}

function flowNodeOf(card: Card, position: Point): CardNode {
  const { width, height, rows } = card;
  const handle = (id: string, y: number) => ({
    id,
    type: "source" as const,
    position: Position.Right,
    x: width - 5,
    y: y - 5,
    width: 10,
    height: 10,
  });
  const ruleHandles = rows.flatMap(({ nodes: [first] }, index) =>
    first.kind === "rule" ? [handle(first.id, middleOfRow(index))] : [],
  );
  const handles = [
    handle("new", headHeight / 2),
    ...ruleHandles,
    { ...handle("in", headHeight / 2), type: "target" as const, position: Position.Left, x: -5 },
  ];
  return { id: card.name, type: "card", position, width, height, measured: { width, height }, handles, data: { card } };
}

export function Flowchart({ sheet }: { sheet: Sheet }): ReactNode {
  const behavior = sheet.node;
  // What has not changed stays the same object, and is not drawn again.
  const kept = useRef({ nodes: new Map<string, CardNode>(), edges: new Map<string, RuleEdge>() });
  const { nodes, edges } = useMemo(() => {
    const states = behavior.children.filter(
      ({ kind }, index, all) => kind === "state" && !all[index].id.match(/ \d+$/),
    );
    const others = behavior.children.filter(({ kind }) => kind !== "state");
    const cards = states.map((state, index) => cardOf(state, state.label, state.children, index === 0));
    if (others.length > 0) cards.push(cardOf(behavior, wholeName, others, false));
    const key = `${sheet.file} ${behavior.id}`;
    const pinned = new Map(
      Object.entries(sheet.positions).flatMap(([name, at]): [string, Point][] =>
        at ? [[name, { x: at[0], y: at[1] }]] : [],
      ),
    );
    const places = layOut(cards, pinned, layouts.get(key));
    layouts.set(key, places);
    const flowNodes = cards.map((card) => {
      const old = kept.current.nodes.get(card.name);
      const place = places.get(card.name) ?? { x: 0, y: 0 };
      return old?.data.card.look === card.look && old.position.x === place.x && old.position.y === place.y
        ? old
        : flowNodeOf(card, place);
    });
    const flowEdges = cards.flatMap(({ name, rows }) =>
      rows.flatMap(({ nodes: [{ id, kind, refers = "" }] }, index): RuleEdge[] => {
        if (kind !== "rule" || !places.has(refers)) return [];
        const old = kept.current.edges.get(id);
        const offset = middleOfRow(index);
        return [
          old?.target === refers && old.data?.offset === offset
            ? old
            : {
                id,
                type: "rule",
                source: name,
                sourceHandle: "new",
                target: refers,
                targetHandle: "in",
                data: { offset, lane: index },
              },
        ];
      }),
    );
    kept.current = {
      nodes: new Map(flowNodes.map((each) => [each.id, each])),
      edges: new Map(flowEdges.map((each) => [each.id, each])),
    };
    return { nodes: flowNodes, edges: flowEdges };
  }, [sheet, behavior]);

  const boundsOf = (id: string): Rect | undefined => {
    for (const { data, position } of nodes) {
      const { node, rows, width, height } = data.card;
      const index = rows.findIndex((row) => row.nodes.some((each) => each.id === id));
      if (index >= 0)
        return { x: position.x, y: position.y + middleOfRow(index) - rowHeight, width, height: 2 * rowHeight };
      if (node.id === id && node.kind === "state") return { ...position, width, height };
    }
    return undefined;
  };
  const written = ({ x, y }: XYPosition): string => `${Math.round(x)} ${Math.round(y)}`;
  const create = async (point: XYPosition): Promise<string | undefined> => {
    const name = await ask({ title: "New state", label: "Name", hint: "State" });
    const snapshot =
      name === undefined
        ? undefined
        : await gesture("add", [behavior.id], {
            what: "state",
            at: written({ x: point.x, y: point.y - headHeight / 2 }),
            ...(name && { name }),
          });
    return getState().nodes.get(snapshot?.selected ?? "")?.name;
  };
  const connect = async (from: string, handle: string, to: string | undefined, point: XYPosition): Promise<void> => {
    const owner = from === wholeName ? behavior.id : `${behavior.id}/state ${from}`;
    const target = to ?? (await create(point));
    if (!target || target === wholeName) return;
    await (handle === "new" ? gesture("add", [owner], { what: "rule", target }) : gesture("set", [handle], { target }));
  };
  return (
    <Canvas
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      boundsOf={boundsOf}
      onMove={(moved) =>
        gesture("position", [behavior.id], Object.fromEntries(moved.map(({ id, position }) => [id, written(position)])))
      }
      onConnect={(...parts) => void connect(...parts)}
      onCreate={(point) => void create(point)}
      onEdgeClick={(event, { id }) => selectByClick(id, event)}
    />
  );
}
