// Finding one's way in the nodes of a declaration.
import type { Entry, Node, SourceFile, Span } from "./types";

export function descendants(node: Node, all: Node[] = []): Node[] {
  all.push(node);
  for (const child of node.children) descendants(child, all);
  return all;
}

export function shifted(node: Node, shift: number): Node {
  if (shift === 0) return node;
  return {
    ...node,
    from: node.from + shift,
    to: node.to + shift,
    children: node.children.map((child) => shifted(child, shift)),
  };
}

export function declarationId(id: string): string {
  return id.split("/", 1)[0];
}

export function parentId(id: string): string {
  return id.slice(0, Math.max(id.lastIndexOf("/"), 0));
}

/** The only task of an entry has no text of its own. */
export function isShown(node: Node): boolean {
  return node.label !== "";
}

export function innermostAt(node: Node, { from, to }: Span): Node {
  const inner = node.children.find((child) => child.from <= from && to <= child.to);
  return inner ? innermostAt(inner, { from, to }) : node;
}

/** The comment that documents a declaration belongs to it, and so does the rest of its lines. */
export function entryAt({ text, entries }: SourceFile, offset: number): Entry | undefined {
  const lineStart = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const entry = entries.find(({ to }) => offset <= to) ?? entries.at(-1);
  if (entry && entry.from <= offset && offset <= entry.to) return entry;
  const previous = entries.findLast(({ to }) => to < offset);
  if (previous && previous.to > lineStart) return previous;
  return entry && entry.from > offset && /^([ \t]*\/\/\/.*\r?\n)*[ \t]*$/.test(text.slice(lineStart, entry.from))
    ? entry
    : undefined;
}

export function fieldText(node: Node, key: string): string {
  return node.fields.find((field) => field.key === key)?.text ?? "";
}

/** A line of a picture. A node shares it with a part that it cannot do without, as in "do loop patrol()". */
export interface Row {
  nodes: Node[];
  depth: number;
}

export function rowsOf(nodes: Node[], depth = 0, rows: Row[] = []): Row[] {
  for (const first of nodes) {
    const chain = [first];
    let last = first;
    while (last.children.length === 1 && last.children[0].isFixed && last.kind !== "if")
      chain.push((last = last.children[0]));
    rows.push({ nodes: chain.filter(isShown), depth });
    rowsOf(last.children, depth + 1, rows);
  }
  return rows;
}
