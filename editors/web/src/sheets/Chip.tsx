// A node in a picture: it can be selected, dragged and dropped on, and it shows its problems and its light.
import { type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import { openReferred } from "../model/commands";
import { select, visit } from "../model/project";
import { canEdit, getState, useStore } from "../model/store";
import type { Node } from "../model/types";
import { useHasBreakpoint } from "../replay/live";
import { useLight } from "../replay/playback";
import { dragProps, dropOn, dropProps } from "./dragging";

export function selectByClick(id: string, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
  const { selection, file } = getState();
  if (shiftKey || ctrlKey || metaKey)
    select(selection.includes(id) ? selection.filter((each) => each !== id) : [...selection, id]);
  else void visit({ file, id }, false, "picture");
}

function labelOf({ kind, label, refers }: Node): ReactNode {
  if (kind === "placeholder") return "nothing yet";
  if (kind !== "rule") return label;
  return (
    <>
      <span className="cut">{label}</span>{" "}
      <b className={refers === "succeed" || refers === "fail" ? refers : ""}>→ {refers}</b>
    </>
  );
}

interface Props {
  node: Node;
  /** In a flowchart or a map, dragging it moves its box. */
  isGrip?: boolean;
  children?: ReactNode;
}

// The node may be from before an edit that changed nothing of it, so only its id is used for acting.
export function Chip({ node, isGrip = false, children }: Props): ReactNode {
  const { id, kind, sort } = node;
  const isSelected = useStore(({ selection }) => selection.includes(id));
  const isLast = useStore(({ selection }) => selection.at(-1) === id);
  const problem = useStore(({ problemNodes }) => problemNodes.get(id));
  const isEditable = useStore(canEdit);
  const light = useLight(id);
  const hasBreakpoint = useHasBreakpoint(id);
  const element = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const focused = document.activeElement;
    const isInPicture = focused === document.body || focused?.id === "sheet" || focused?.closest("[data-node]");
    if (isLast && isInPicture) element.current?.focus({ preventScroll: true });
    if ((isLast || light === "fired") && !element.current?.closest(".react-flow"))
      element.current?.scrollIntoView({ block: "nearest" });
  }, [isLast, light]);
  const dragged = (): { nodes: string[] } => ({ nodes: isSelected ? getState().selection : [id] });
  return (
    <span
      ref={element}
      role="button"
      tabIndex={isLast ? 0 : -1}
      aria-pressed={isSelected}
      data-node={id}
      data-kind={kind}
      data-sort={sort}
      className={["chip", !isGrip && "nodrag nopan", problem, light, hasBreakpoint && "breakpoint"]
        .filter(Boolean)
        .join(" ")}
      title={node.label.length > 24 ? node.label : undefined}
      onClick={(event) => {
        event.stopPropagation();
        selectByClick(id, event);
      }}
      onDoubleClick={(event) => {
        event.stopPropagation();
        if (!openReferred(node)) document.querySelector<HTMLElement>("#inspector input")?.focus();
      }}
      {...(isEditable &&
        !isGrip && { ...dragProps(dragged), ...dropProps((what, where) => dropOn(id, what, where), true) })}
    >
      {children ?? labelOf(node)}
    </span>
  );
}
