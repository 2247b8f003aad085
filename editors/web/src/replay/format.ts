// A recording, as tools/view/json.cpp sends it.

export type Place = [file: number, line: number, column: number];

/** A trace point. Its text and its cause are only shown, and never examined. */
export interface Point {
  kind: number;
  element: number;
  /** Or 0. */
  enteredState: number;
  /** "Patrol.Walk": the entered state, or the state or behavior that has the rule. */
  stateName: string;
  text: string;
  cause: string;
  place: Place;
}

export interface Frame {
  tick: number;
  now: number;
  flags: number;
  program: number;
}

/**
 * An agent, or with the number 0 the boards and groups. From each of `starts` on it has that of `labels`, which is -1
 * while it is absent.
 */
export interface Subject {
  number: number;
  kind: string;
  starts: number[];
  labels: number[];
}

export interface Fault {
  frame: number;
  track: number;
  text: string;
}

export interface Recording {
  programs: { points: Point[] }[];
  frames: Frame[];
  tracks: Subject[];
  labels: string[];
  faults: Fault[];
  cut: string;
}

/** Where the elements of a recorded program are in the source. A cell is -1 outside a personality. */
export interface Places {
  source: "missing" | "edited" | "same";
  paths: string[];
  byId: Record<number, [file: number, node: string, cell: number] | undefined>;
}

// These follow runtime/debug/format.h and vm/bytecode/module.h.
export const FrameFlag = { betweenTicks: 2, afterLoad: 4, afterReload: 8, afterJump: 4 | 8 };
export const EntryFlag = { afresh: 1, splice: 2, changes: 4, events: 8, sameEvents: 16, gone: 32 };
export const PointKind = {
  state: 0,
  variant: 1,
  list: 2,
  task: 3,
  rule: 4,
  rejection: 5,
  check: 6,
  value: 7,
  held: 8,
  falseCondition: 9,
  begin: 10,
};
export const PartKind = { interrupt: 0, wait: 1, until: 2, atomic: 3, timed: 4, parallel: 5, manager: 6 };
export const TraitKind = { descriptor: 0, personality: 1, parentScript: 2, targetScript: 3 };
export const LineKind = {
  behavior: 0,
  state: 1,
  list: 2,
  action: 3,
  part: 4,
  argument: 5,
  local: 6,
  timer: 7,
  status: 8,
  input: 9,
  variable: 10,
  trait: 11,
  place: 12,
  target: 13,
  message: 14,
  board: 15,
  field: 16,
  group: 17,
  member: 18,
};
export const EventCode = {
  tickBegins: 0,
  start: 1,
  success: 2,
  failure: 3,
  cancel: 4,
  sent: 5,
  received: 6,
  dropped: 7,
  log: 8,
  fault: 9,
  unheard: 10,
  firstPoint: 16,
};

export function agentName({ kind, number }: Subject): string {
  return `${kind}#${number}`;
}

/** The index of the last number that is at most `limit`, or -1. */
export function lastUpTo(ascending: number[], limit: number): number {
  let low = 0;
  for (let high = ascending.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
