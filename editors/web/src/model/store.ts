// All that the page knows of the project, and what the user is looking at.
import { create } from "zustand";
import type { Flags, Node, Problem, Ref, Sheet, Snippet, SourceFile } from "./types";

export interface Notice {
  text: string;
  lines?: string[];
  isError?: boolean;
  action?: { title: string; run: () => void };
}

export interface State {
  title: string;
  keywords: ReadonlySet<string>;
  snippets: Snippet[];
  /** A page of `bhv view` has no server. */
  hasServer: boolean;
  isConnected: boolean;
  /** How many requests the page is waiting for. */
  pending: number;

  revision: number;
  files: ReadonlyMap<string, SourceFile>;
  flags: Record<string, Flags | undefined>;
  undo: string;
  redo: string;

  /** The file whose code is shown. */
  file: string;
  /** Without one, the overview is shown. */
  sheet: Sheet | undefined;
  nodes: ReadonlyMap<string, Node>;
  /** The callers through which the sheet was opened. */
  trail: Ref[];
  selection: string[];
  /** The view in which the selection was made, which need not scroll to it. */
  selectedIn: "picture" | "code" | "elsewhere";

  /** They fit only the text that they were found in. */
  problems: { text: string; list: Problem[] };
  problemNodes: ReadonlyMap<string, "error" | "warning">;
  notice: Notice | undefined;
  sidebar: "contents" | "palette";
}

export const useStore = create<State>(() => ({
  title: "",
  keywords: new Set(),
  snippets: [],
  hasServer: false,
  isConnected: true,
  pending: 1,
  revision: 0,
  files: new Map(),
  flags: {},
  undo: "",
  redo: "",
  file: "",
  sheet: undefined,
  nodes: new Map(),
  trail: [],
  selection: [],
  selectedIn: "elsewhere",
  problems: { text: "", list: [] },
  problemNodes: new Map(),
  notice: undefined,
  sidebar: "contents",
}));

export const { getState, setState } = useStore;

export function canEdit({ hasServer, isConnected, flags, file }: State): boolean {
  return hasServer && isConnected && !flags[file]?.isReadOnly;
}

export function notify(notice: Notice | undefined): void {
  setState({ notice });
}

/** bhv's messages begin in lower case, and have no full stop. */
export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
}

export function complain(error: unknown): void {
  notify({ text: sentence(error instanceof Error ? error.message : String(error)), isError: true });
}

export async function whileBusy<Result>(work: Promise<Result>): Promise<Result> {
  setState(({ pending }) => ({ pending: pending + 1 }));
  try {
    return await work;
  } finally {
    setState(({ pending }) => ({ pending: pending - 1 }));
  }
}
