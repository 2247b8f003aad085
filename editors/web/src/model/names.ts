// Looking things up among the project's declarations.
import { relatedFiles } from "./imports";
import type { State } from "./store";
import type { Entry, Suggestion } from "./types";

export interface Declared {
  file: string;
  entry: Entry;
}

const lists = new WeakMap<object, Declared[]>();

export function declarations({ files }: Pick<State, "files">): Declared[] {
  const all =
    lists.get(files) ??
    [...files.values()].flatMap(({ path, entries }) => entries.map((entry) => ({ file: path, entry })));
  lists.set(files, all);
  return all;
}

let lastRelated: (Pick<State, "files" | "file"> & { paths: Set<string> }) | undefined;

function related({ files, file }: State): Set<string> {
  if (lastRelated?.files !== files || lastRelated.file !== file)
    lastRelated = { files, file, paths: relatedFiles(files, file) };
  return lastRelated.paths;
}

/** Those of the programs that the open file is part of. */
export function declarationsInProgram(state: State): Declared[] {
  const paths = related(state);
  return declarations(state).filter(({ file }) => paths.has(file));
}

export function isLibrary(path: string): boolean {
  return /^std[./]/.test(path);
}

/** Those that code in the open file can name, or could after an import. The file's own come first. */
export function usable(state: State, kinds: string[]): Declared[] {
  const rank = ({ file }: Declared): number =>
    file === state.file ? 0 : related(state).has(file) ? 1 : isLibrary(file) ? 3 : 2;
  return declarations(state)
    .filter(
      ({ file, entry }) => kinds.includes(entry.kind) && !entry.variant && (!entry.isPrivate || file === state.file),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/** What has a picture that a call or a `use` can lead to. */
export const openedKinds = ["behavior", "tasks", "personality", "parent script", "target script", "network"];

export function findDeclared(state: State, name: string | undefined, kinds: string[]): Declared | undefined {
  return name ? usable(state, kinds).find(({ entry }) => entry.name === name) : undefined;
}

export function signature({ name, kind, parameters, type }: Entry): string {
  const list = parameters.map((each) => `${each.name}: ${each.type}`).join(", ");
  const hasList = list !== "" || ["action", "behavior", "fn", "extern fn"].includes(kind);
  return hasList ? `${name}(${list})` : type && !kind.endsWith("script") ? `${name}: ${type}` : name;
}

/** "Skill.Master" for each value of the descriptor, with the values above it. */
export function descriptorValues({ name, members }: Entry): { value: string; above: string[] }[] {
  return members.map((member) => {
    const path = member.split(".").map((part) => `${name}.${part}`);
    return { value: path[path.length - 1], above: path.slice(0, -1) };
  });
}

const kindsByWant: Record<string, string[] | undefined> = {
  activity: ["action", "behavior", "tasks"],
  event: ["message"],
  function: ["fn", "extern fn"],
  number: ["input", "drive", "var"],
  type: ["enum", "struct", "extern type", "board"],
  variable: ["var", "drive"],
};

const wordsByWant: Record<string, string[] | undefined> = {
  activity: ["wait", "until", "check", "manage_tasks"],
  event: ["success", "failure", "success, failure"],
  function: ["log", "add_target", "remove_target", "join", "leave"],
  type: ["float", "int", "bool", "duration", "vec3", "string", "entity", "node", "group"],
  personality: ["none"],
  "parent script": ["none"],
  "target script": ["none"],
};

/** What a field that wants such a name can offer. */
export function choicesFor(state: State, wants: string): Suggestion[] {
  const plain = (label: string): Suggestion => ({ label, detail: "" });
  if (wants === "state") {
    const states = state.sheet?.node.children.filter(({ kind }) => kind === "state") ?? [];
    return [...states.map(({ label }) => label), "succeed", "fail"].map(plain);
  }
  if (wants === "descriptor value")
    return usable(state, ["descriptor"]).flatMap(({ entry }) =>
      descriptorValues(entry).map(({ value }) => plain(value)),
    );
  if (wants === "import") {
    const up = "../".repeat(state.file.split("/").length - 1);
    return [...state.files.keys()]
      .filter((path) => path !== state.file)
      .map((path) => plain(isLibrary(path) ? path : up + path));
  }
  const declared = usable(state, kindsByWant[wants] ?? [wants]).map(({ file, entry }) => ({
    label: entry.name,
    detail: isLibrary(file) ? file : entry.kind,
    documentation: entry.documentation,
    isLate: isLibrary(file),
  }));
  const words = (wordsByWant[wants] ?? []).map(plain);
  const own = declared.filter(({ isLate }) => !isLate);
  return [
    ...(wants === "type" || wants === "event" ? [...words, ...own] : [...own, ...words]),
    ...declared.filter(({ isLate }) => isLate),
  ];
}
