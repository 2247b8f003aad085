// The keys that work everywhere, and those of the picture. docs/editor.md lists them.
import { copySelected, moveSelected, openReferred, paste, removeSelected } from "../model/commands";
import { save, select, undoOrRedo } from "../model/project";
import { canEdit, getState } from "../model/store";
import { isShown, parentId } from "../model/tree";
import { handlePlaybackKey } from "../replay/Transport";
import { openSearch } from "./Search";

function focusForm(): void {
  document.querySelector<HTMLElement>("#inspector fieldset :is(input, select, textarea, .cm-content, button)")?.focus();
}

function focusPicture(): void {
  (
    document.querySelector<HTMLElement>("#sheet [data-node][aria-pressed=true]") ?? document.getElementById("sheet")
  )?.focus();
}

// Up and Down go through all nodes in the order of the text. Left and Right go through those of one level.
function moveSelection(key: string, extendsSelection: boolean): void {
  const { nodes, selection } = getState();
  const current = selection.at(-1) ?? "";
  const isOnLevel = key === "ArrowLeft" || key === "ArrowRight" || extendsSelection;
  const order = [...nodes.values()]
    .slice(1)
    .filter((node) => isShown(node) && (!isOnLevel || !current || parentId(node.id) === parentId(current)));
  const at = order.findIndex(({ id }) => id === current);
  const next = order[at < 0 ? 0 : at + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)] as
    (typeof order)[number] | undefined;
  if (next) select(extendsSelection ? [...selection.filter((id) => id !== next.id), next.id] : [next.id], "elsewhere");
}

function handlePictureKey({ key, altKey, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const state = getState();
  const node = state.nodes.get(state.selection.at(-1) ?? "");
  const isEditable = canEdit(state);
  if (ctrlKey || metaKey) {
    if (!state.hasServer || (key !== "c" && key !== "x")) return false;
    void copySelected(key === "x" && isEditable);
  } else if (altKey && isEditable && (key === "ArrowUp" || key === "ArrowDown")) {
    moveSelected(key === "ArrowUp" ? -1 : 1);
  } else if (key.startsWith("Arrow") && !altKey) {
    moveSelection(key, shiftKey);
  } else if ((key === "Delete" || key === "Backspace") && isEditable && node) {
    void removeSelected();
  } else if (key === "Enter" || key === "F2") {
    if (key === "F2" || !node || !openReferred(node)) focusForm();
  } else if (key === "Escape") {
    select([]);
    document.getElementById("sheet")?.focus();
  } else {
    return false;
  }
  return true;
}

function handleKey(event: KeyboardEvent, target: Element): boolean {
  const key = event.key.toLowerCase();
  const isTyping = target.closest("input:not([type=checkbox]), textarea, select, .cm-editor") !== null;
  const { hasServer } = getState();
  if (target.closest("dialog")) return false;
  if (event.ctrlKey || event.metaKey) {
    // A field undoes its own typing. The code and the picture share the project's history.
    const isForProject = hasServer && (!isTyping || target.closest("#code .cm-content") !== null);
    if (key === "k") openSearch();
    else if (key === "s" && hasServer) {
      // A field takes its text when it loses the focus.
      if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) target.blur();
      void save();
    } else if (isForProject && (key === "z" || key === "y"))
      void undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
    else return !isTyping && target.closest("#sheet") !== null && handlePictureKey(event);
    return true;
  }
  if (key === "escape" && target.closest("#right")) focusPicture();
  if (isTyping) return false;
  const isInPicture = target.id === "sheet" || target.closest("[data-node]") !== null;
  return (isInPicture && handlePictureKey(event)) || handlePlaybackKey(event, target);
}

export function listenToKeys(): void {
  // VS Code listens on the window, and would take these keys for itself.
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !(event.target instanceof Element) || !handleKey(event, event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  addEventListener("paste", (event) => {
    const focused = document.activeElement;
    if (!focused?.closest("#sheet") || focused.matches("input") || !canEdit(getState())) return;
    event.preventDefault();
    paste(event.clipboardData?.getData("text/plain") ?? "");
  });
}
