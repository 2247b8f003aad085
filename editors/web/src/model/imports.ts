// A folder may hold several programs, which may use the same names.
import type { SourceFile } from "./types";

type Files = ReadonlyMap<string, SourceFile>;

function imported(files: Files, from: string, written: string): string[] {
  const parts = from.split("/").slice(0, -1);
  for (const part of written.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  // Otherwise it comes from the standard library or an import path.
  return files.has(parts.join("/"))
    ? [parts.join("/")]
    : [...files.keys()].filter((path) => `/${path}`.endsWith(`/${written}`));
}

/** The files of all programs that this one is part of. */
export function relatedFiles(files: Files, file: string): Set<string> {
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  for (const { path, entries } of files.values()) {
    const targets = entries.flatMap(({ kind, name }) => (kind === "import" ? imported(files, path, name) : []));
    imports.set(path, targets);
    for (const target of targets) {
      if (!importers.has(target)) importers.set(target, []);
      importers.get(target)?.push(path);
    }
  }
  const related = new Set([file]);
  // A set's loop also visits what is added meanwhile.
  for (const edges of [importers, imports]) {
    for (const path of related) for (const next of edges.get(path) ?? []) related.add(next);
  }
  return related;
}
