// The data that page.cpp puts into the page.

/** @typedef {[file: number, line: number, column: number, lastLine: number]} Place */

/**
 * A part of a picture. The rows of a node or a cell come right after it.
 * @typedef {object} Part
 * @property {string} id
 * @property {number} element the id of the program's element that it stands for, or 0
 * @property {"node" | "cell" | "row" | "edge"} sort
 * @property {string} text
 * @property {string} opens the declaration that shows more of it, or ""
 * @property {Place} [place]
 * @property {number} [rowCount]
 * @property {number} [shade]
 * @property {string} [mark]
 * @property {number} [depth]
 * @property {string} [weight]
 * @property {string} [from]
 * @property {string} [to]
 */

/**
 * The picture of a declaration, or of one variant of a behavior.
 * @typedef {object} Sheet
 * @property {string} id
 * @property {string} title
 * @property {string} declaration
 * @property {string} sort
 * @property {string} name
 * @property {number} element the id of the variant, or else of the declaration
 * @property {number} declarationElement
 * @property {string} documentation
 * @property {string} variant
 * @property {string[]} callees
 * @property {number} columns of a table, or 0
 * @property {Part[]} elements
 * @property {string} svg
 * @property {Place} [place]
 */

/** @typedef {{name: string, pieces: [style: string, text: string][]}} SourceFile */
/** @typedef {{files: SourceFile[], sheets: Sheet[]}} Program */
/**
 * A trace point. Its text and its cause are only shown, and never examined.
 * @typedef {object} Point
 * @property {number} kind
 * @property {number} element a recorded id
 * @property {number} enteredState a recorded id, or 0
 * @property {string} stateName "Patrol.Walk": the entered state, or the state or behavior that has the rule
 * @property {string} text
 * @property {string} cause
 * @property {Place} place
 */

/**
 * If the recorded element ids differ from those of the source, `sourceIds` has pairs of both.
 * @typedef {{files: string[], points: Point[], sourceIds: [number, number][] | null}} RecordedProgram
 */
/** @typedef {{tick: number, now: number, flags: number, program: number}} Frame */

/**
 * An agent, or with the number 0 the boards and groups. From each of `starts` on it has that of `labels`, which
 * is -1 while it is absent.
 * @typedef {{number: number, kind: string, starts: number[], labels: number[]}} Subject
 */

/**
 * @typedef {object} Recording
 * @property {RecordedProgram[]} programs
 * @property {Frame[]} frames
 * @property {Subject[]} tracks
 * @property {string[]} labels
 * @property {{frame: number, track: number, text: string}[]} faults
 * @property {string} cut
 */

/** @typedef {{title: string, programs: (Program | null)[], recording: Recording | null}} PageData */

// These follow runtime/debug/format.h and vm/bytecode/module.h.
export const FrameFlag = { betweenTicks: 2, afterLoad: 4, afterReload: 8 };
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

/** @param {string} id of an element that holds zlib data as base64 */
export async function unpack(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Place} place */
export function placeKey(place) {
  return `${place[0]}:${place[1]}:${place[2]}`;
}

/** @param {Subject} subject */
export function agentName(subject) {
  return `${subject.kind}#${subject.number}`;
}

/**
 * The index of the last number that is at most `limit`, or -1.
 * @param {number[]} ascending
 * @param {number} limit
 */
export function lastUpTo(ascending, limit) {
  let low = 0;
  for (let high = ascending.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
