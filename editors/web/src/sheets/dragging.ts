// Drag and drop, of nodes and of what the palette offers.
import type { DragEvent, HTMLAttributes } from "react";
import { gesture } from "../model/project";

export type Dragged = { nodes: string[] } | { values: Record<string, string> };

let dragged: Dragged | undefined;

export function dragProps(take: () => Dragged): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart: (event) => {
      event.stopPropagation();
      dragged = take();
      // Firefox starts no drag without data.
      event.dataTransfer.setData("application/x-bhv", "");
    },
    onDragEnd: () => (dragged = undefined),
  };
}

export function dropOn(target: string, what: Dragged, where: string): void {
  if ("values" in what) void gesture("add", [target], { ...what.values, where });
  else if (!what.nodes.includes(target)) void gesture("move", [...what.nodes, target], { where });
}

/** With `hasEdges`, the upper and the lower part of the element mean before and after it. */
export function dropProps(
  onDrop: (what: Dragged, where: string) => void,
  hasEdges = false,
): HTMLAttributes<HTMLElement> {
  const whereOf = ({ currentTarget, clientY }: DragEvent<HTMLElement>): string => {
    const { top, height } = currentTarget.getBoundingClientRect();
    const part = (clientY - top) / height;
    return !hasEdges ? "into" : part < 0.3 ? "before" : part > 0.7 ? "after" : "into";
  };
  return {
    onDragOver: (event) => {
      if (!dragged) return;
      event.preventDefault();
      event.stopPropagation();
      event.currentTarget.dataset.drop = whereOf(event);
    },
    onDragLeave: ({ currentTarget }) => delete currentTarget.dataset.drop,
    onDrop: (event) => {
      event.preventDefault();
      event.stopPropagation();
      delete event.currentTarget.dataset.drop;
      if (dragged) onDrop(dragged, whereOf(event));
    },
  };
}
