// Where the boxes of a flowchart go.
import { Graph, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  name: string;
  width: number;
  height: number;
  /** The names of the boxes that its arrows lead to. */
  targets: string[];
}

const gap = { x: 84, y: 28 };

function layOutAfresh(boxes: Box[]): Map<string, Point> {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: gap.y, ranksep: gap.x, ranker: "tight-tree" });
  for (const { name, width, height } of boxes) graph.setNode(name, { width, height });
  // Only the first way to each box counts. That keeps the layout quick, and a new rule seldom changes it.
  const byName = new Map(boxes.map((box) => [box.name, box]));
  const reached = new Set<string>();
  for (const root of boxes) {
    if (reached.has(root.name)) continue;
    reached.add(root.name);
    for (const queue = [root]; queue.length > 0; queue.shift()) {
      for (const target of queue[0].targets.flatMap((name) => byName.get(name) ?? [])) {
        if (reached.has(target.name)) continue;
        reached.add(target.name);
        graph.setEdge(queue[0].name, target.name, {});
        queue.push(target);
      }
    }
  }
  layout(graph, { disableOptimalOrderHeuristic: true });
  return new Map(
    boxes.map(({ name, width, height }) => {
      const { x, y } = graph.node(name) as Point;
      return [name, { x: x - width / 2, y: y - height / 2 }];
    }),
  );
}

/**
 * A box stays where the user has put it, or else where it was. It moves only to make room for one that has grown, and
 * a new box goes beside the one that leads to it.
 */
export function layOut(
  boxes: Box[],
  pinned: Map<string, Point>,
  earlier: Map<string, Point> | undefined,
): Map<string, Point> {
  const known = earlier ?? layOutAfresh(boxes);
  const placed: (Point & Box)[] = [];
  const put = (box: Box, { x, y }: Point, givesWay: boolean): void => {
    const column = givesWay
      ? placed
          .filter((other) => other.x < x + box.width + gap.y && x < other.x + other.width + gap.y)
          .sort((a, b) => a.y - b.y)
      : [];
    let top = y;
    for (const other of column) {
      if (other.y < top + box.height + gap.y / 2 && top < other.y + other.height + gap.y / 2)
        top = other.y + other.height + gap.y;
    }
    placed.push({ ...box, x, y: top });
  };
  const placeOf = ({ name }: Box): Point | undefined => pinned.get(name) ?? known.get(name);
  const rank = (box: Box): number => (pinned.has(box.name) ? -1e9 : (known.get(box.name)?.y ?? 1e9));
  // A box that has been renamed takes the place that has become free.
  const free = [...known].filter(([name]) => !boxes.some((box) => box.name === name)).map(([, point]) => point);
  for (const box of boxes.toSorted((a, b) => rank(a) - rank(b))) {
    const source = placeOf(box)
      ? undefined
      : (placed.find(({ targets }) => targets.includes(box.name)) ??
        placed.find(({ name }) => name === boxes[boxes.indexOf(box) - 1]?.name));
    const leftmost = Math.min(0, ...(placeOf(box) ? [] : placed.map(({ x }) => x)));
    put(
      box,
      placeOf(box) ??
        free.pop() ??
        (source ? { x: source.x + source.width + gap.x, y: source.y } : { x: leftmost, y: 0 }),
      !pinned.has(box.name),
    );
  }
  return new Map(placed.map(({ name, x, y }) => [name, { x, y }]));
}
