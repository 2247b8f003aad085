// What flowcharts and maps share: panning, zooming, the minimap, dragging boxes, and keeping the action in view.
import {
  Controls,
  type Edge,
  type EdgeTypes,
  type Node as FlowNode,
  MiniMap,
  type NodeTypes,
  ReactFlow,
  type Rect,
  type XYPosition,
  useReactFlow,
  useStore as useFlowStore,
  useStoreApi,
} from "@xyflow/react";
import { type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { select } from "../model/project";
import { canEdit, getState, useStore } from "../model/store";
import { usePlayback } from "../replay/playback";

interface Props {
  nodes: FlowNode[];
  edges: Edge[];
  nodeTypes: NodeTypes;
  edgeTypes: EdgeTypes;
  /** Where the picture shows the node with this id. */
  boundsOf: (id: string) => Rect | undefined;
  onMove: (moved: FlowNode[]) => Promise<unknown>;
  /** An arrow has been dragged from a handle to a box, or to a free point. */
  onConnect: (from: string, handle: string, to: string | undefined, point: XYPosition) => void;
  onCreate: (point: XYPosition) => void;
  onEdgeClick: (event: MouseEvent, edge: Edge) => void;
}

// Below this, the text cannot be read, and a large picture opens at its start.
const leastOpeningZoom = 0.6;
const margin = 28;

export function Canvas({
  nodes,
  edges,
  nodeTypes,
  edgeTypes,
  boundsOf,
  onMove,
  onConnect,
  onCreate,
  onEdgeClick,
}: Props): ReactNode {
  const flow = useReactFlow();
  const store = useStoreApi();
  const isEditable = useStore(canEdit);
  const [moved, setMoved] = useState(new Map<string, XYPosition>());
  const shown = useMemo(
    () =>
      moved.size === 0
        ? nodes
        : nodes.map((node) => (moved.has(node.id) ? { ...node, position: moved.get(node.id) ?? node.position } : node)),
    [nodes, moved],
  );

  const latestBoundsOf = useRef(boundsOf);
  latestBoundsOf.current = boundsOf;
  const reveal = (id: string | undefined): void => {
    const bounds = id === undefined ? undefined : latestBoundsOf.current(id);
    const { width, height } = store.getState();
    if (!bounds || width === 0) return;
    const { x, y, zoom } = flow.getViewport();
    const shift = (start: number, size: number, room: number): number =>
      start < 0 ? margin - start : start + size > room ? Math.max(room - margin - start - size, margin - start) : 0;
    const step = {
      x: shift(bounds.x * zoom + x, bounds.width * zoom, width),
      y: shift(bounds.y * zoom + y, bounds.height * zoom, height),
    };
    if (step.x !== 0 || step.y !== 0) void flow.setViewport({ x: x + step.x, y: y + step.y, zoom });
  };
  const selected = useStore(({ selection }) => selection.at(-1));
  const focus = usePlayback((state) => state.focus);
  // These follow only the id, so that the user can pan away from it.
  useEffect(() => void (getState().selectedIn !== "picture" && reveal(selected)), [selected]);
  useEffect(() => reveal(focus), [focus]);

  const open = (): void => {
    const { width, height } = store.getState();
    const all = flow.getNodesBounds(nodes);
    const zoom = Math.max(
      leastOpeningZoom,
      Math.min(1, (width - 2 * margin) / all.width, (height - 2 * margin) / all.height),
    );
    const start = nodes.at(0)?.position ?? all;
    const x = Math.max((width - all.width * zoom) / 2, margin) - all.x * zoom;
    const y =
      all.height * zoom <= height
        ? (height - all.height * zoom) / 3 - all.y * zoom
        : Math.min(height / 3 - start.y * zoom, margin - all.y * zoom);
    void flow.setViewport({ x, y, zoom });
    reveal(getState().selection.at(-1) ?? usePlayback.getState().focus);
  };
  // Until the user has moved the picture, it follows the room that it has.
  const hasPanned = useRef(false);
  const room = useFlowStore(({ width, height }) => `${width} ${height}`);
  useEffect(() => void (flow.viewportInitialized && !hasPanned.current && open()), [room]);

  return (
    <ReactFlow
      onMoveStart={(event) => (hasPanned.current ||= event !== null)}
      nodes={shown}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onInit={open}
      onNodesChange={(changes) => {
        const steps = changes.flatMap((change): [string, XYPosition][] =>
          change.type === "position" && change.position ? [[change.id, change.position]] : [],
        );
        if (steps.length > 0) setMoved((old) => new Map([...old, ...steps]));
      }}
      onNodeDragStop={(_, __, dragged) => void onMove(dragged).then(() => setMoved(new Map()))}
      onConnectEnd={(event, { fromNode, fromHandle }) => {
        const { clientX: x, clientY: y } = "changedTouches" in event ? event.changedTouches[0] : event;
        const under = document.elementsFromPoint(x, y);
        const to = under.map((element) => element.closest<HTMLElement>(".react-flow__node")?.dataset.id).find(Boolean);
        const isOnStart = under.some((element) => element.matches(".react-flow__handle")) && to === fromNode?.id;
        if (fromNode && !isOnStart && under.some((element) => element.closest(".react-flow")))
          onConnect(fromNode.id, fromHandle?.id ?? "", to, flow.screenToFlowPosition({ x, y }));
      }}
      onDoubleClick={({ target, clientX: x, clientY: y }) => {
        if (isEditable && target instanceof Element && target.matches(".react-flow__pane"))
          onCreate(flow.screenToFlowPosition({ x, y }));
      }}
      onPaneClick={() => select([])}
      // Without a listener, a box that cannot be dragged would get no clicks.
      onNodeClick={() => undefined}
      onEdgeClick={onEdgeClick}
      isValidConnection={() => false}
      nodesDraggable={isEditable}
      nodesConnectable={isEditable}
      connectOnClick={false}
      elementsSelectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      selectionKeyCode={null}
      panActivationKeyCode={null}
      zoomOnDoubleClick={false}
      nodeDragThreshold={4}
      onlyRenderVisibleElements={nodes.length > 30}
      minZoom={0.1}
      maxZoom={2}
      attributionPosition="top-right"
    >
      <svg className="arrowheads">
        {["plain", "selected", "fired"].map((style) => (
          <marker
            key={style}
            id={`arrow-${style}`}
            className={style}
            viewBox="0 0 10 10"
            refX="9"
            refY="5"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L10 5L0 10z" />
          </marker>
        ))}
      </svg>
      <Controls showInteractive={false} orientation="horizontal" fitViewOptions={{ maxZoom: 1 }} />
      {nodes.length > 3 && <MiniMap pannable zoomable style={{ width: 130, height: 84 }} ariaLabel="Minimap" />}
    </ReactFlow>
  );
}
