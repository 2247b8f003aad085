// What bhv sends of the source: see tools/outline/json.cpp and tools/serve/editing.cpp. Offsets count UTF-16 code units.

export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  text: string;
}

/** A declaration, as far as it is known without opening it. */
export interface Entry extends Span {
  id: string;
  kind: string;
  name: string;
  variant: string;
  type: string;
  documentation: string;
  parameters: { name: string; type: string; initial: string }[];
  /** A descriptor's values are like "Trained.Master". */
  members: string[];
  mentions: string[];
  isPrivate: boolean;
}

export interface SourceFile {
  path: string;
  text: string;
  entries: Entry[];
}

export interface Term {
  joiner: string;
  left: string;
  relation: string;
  right: string;
}

export interface Field {
  key: string;
  label: string;
  input: "name" | "text" | "documentation" | "flag" | "choice" | "value" | "condition";
  text: string;
  wants?: string;
  options?: string[];
  optional?: boolean;
  terms?: Term[];
}

export interface Node extends Span {
  id: string;
  kind: string;
  sort: string;
  label: string;
  name?: string;
  refers?: string;
  /** Its parent cannot do without it. */
  isFixed?: boolean;
  /** Of an item of the open declaration. It stays the same for as long as only the offsets change. */
  fingerprint?: string;
  facts?: string[];
  fields: Field[];
  children: Node[];
}

/** The declaration that is open. */
export interface Sheet {
  file: string;
  node: Node;
  positions: Record<string, [x: number, y: number] | undefined>;
  /** Of a script. */
  network?: Node;
}

export interface Flags {
  isUnsaved?: boolean;
  hasConflict?: boolean;
  isReadOnly?: boolean;
  isLibrary?: boolean;
  isMissing?: boolean;
}

export interface Change extends Edit {
  path: string;
  first: number;
  removed: number;
  entries: Entry[];
}

export interface Snapshot {
  revision: number;
  files?: SourceFile[];
  changes: Change[];
  flags: Record<string, Flags | undefined>;
  undo: string;
  redo: string;
  file?: string;
  selected?: string;
  sheet?: Sheet;
}

export interface Problem extends Edit {
  isError: boolean;
  code: string;
  fixes: (Edit & { title: string })[];
  /** What the unknown `name` could be declared as. */
  ways: string[];
  name?: string;
  node?: string;
}

export interface Snippet {
  what: string;
  title: string;
  owners: string;
  name: string;
}

export interface Suggestion {
  label: string;
  detail: string;
  documentation?: string;
  type?: string;
  isFunction?: boolean;
}

export interface Ref {
  file: string;
  id: string;
}
