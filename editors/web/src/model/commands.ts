// What the buttons, the menus and the keys do with the selection.
import { ask } from "../shell/dialogs";
import { findDeclared, openedKinds } from "./names";
import { copiedText, gesture, select, visit } from "./project";
import { complain, getState, notify } from "./store";
import { parentId } from "./tree";
import type { Node, Snippet } from "./types";

/** The selected nodes, or else the open declaration. */
export function targets(): string[] {
  const { selection, sheet } = getState();
  return selection.length > 0 ? selection : sheet ? [sheet.node.id] : [];
}

export async function add(
  snippet: Pick<Snippet, "what" | "title" | "name">,
  nodes: string[],
  values: Record<string, string> = {},
): Promise<void> {
  const name = snippet.name
    ? await ask({ title: `New ${snippet.title.toLowerCase()}`, label: "Name", hint: snippet.name })
    : "";
  if (name !== undefined) await gesture("add", nodes, { what: snippet.what, ...values, ...(name && { name }) });
}

export async function rename(node: Node, name: string): Promise<void> {
  const old = node.name ?? "";
  const id = (await gesture("rename", [node.id], { name }))?.selected;
  const was = getState()
    .nodes.get(id ?? "")
    ?.fields.find(({ key }) => key === "was");
  if (!id || !was) return;
  const { file } = getState();
  const run = (): void => void gesture("set", [id], { was: was.text ? `${was.text} or ${old}` : old }, file);
  notify({
    text: `Renamed ${old} to ${name}. Saved games know it by its old name.`,
    action: { title: `Keep saves: add “was ${old}”`, run },
  });
}

export async function removeSelected(): Promise<void> {
  const nodes = targets();
  if (nodes.length > 0 && (await gesture("remove", nodes)))
    select(getState().nodes.has(parentId(nodes[0])) ? [parentId(nodes[0])] : []);
}

/** The item of a list that the node is or belongs to, and the one above or below it. */
export function neighborOf(id: string, direction: number): [Node, Node] | undefined {
  const { nodes } = getState();
  let node = nodes.get(id);
  while (node?.isFixed) node = nodes.get(parentId(node.id));
  const siblings = nodes.get(parentId(node?.id ?? ""))?.children.filter(({ sort }) => sort === node?.sort) ?? [];
  const other = node && siblings[siblings.indexOf(node) + direction];
  return node && other && [node, other];
}

export function moveSelected(direction: number): void {
  const pair = neighborOf(targets()[0] ?? "", direction);
  if (pair) void gesture("move", [pair[0].id, pair[1].id], { where: direction < 0 ? "before" : "after" });
}

export async function extractSelected(): Promise<void> {
  const nodes = targets();
  const name = await ask({ title: "Extract as behavior", label: "Name", hint: "Part" });
  if (name !== undefined) await gesture("extract", nodes, { name: name || "Part" });
}

/** Returns whether the node leads anywhere. */
export function openReferred(node: Node): boolean {
  const found = node.kind === "rule" ? undefined : findDeclared(getState(), node.refers, openedKinds);
  if (found) void visit({ file: found.file, id: found.entry.id }, true);
  return found !== undefined;
}

// For a browser that does not let the page read the clipboard.
let lastCopied = "";

export async function copySelected(isCut: boolean): Promise<void> {
  try {
    lastCopied = await copiedText(targets());
    await navigator.clipboard.writeText(lastCopied).catch(() => undefined);
    if (isCut) await removeSelected();
  } catch (error) {
    complain(error);
  }
}

export function paste(text: string): void {
  const nodes = targets().slice(-1);
  if (text || lastCopied) void gesture("paste", nodes, { text: text || lastCopied });
}
