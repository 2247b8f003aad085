// One agent's entries, which `bhv view` has already checked. They are indexed once and decoded as needed.
import { EntryFlag, EventCode, LineKind, PartKind, PointKind, lastUpTo } from "./data.js";

/** @import { Place, Point, Recording } from "./data.js" */
/** @typedef {string | number | number[]} Value */
/** @typedef {{kind: number, depth: number, number: number, element: number, name: string, value: Value}} Line */
/** It has a place if that is known. @typedef {{code: number, value: Value, point?: Point, place?: Place}} Happening */

/** Frames in ascending order, each with an item. @template Item @typedef {{frames: number[], items: Item[]}} Series */

const entriesPerCheckpoint = 64;
const mostLanes = 10;
const utf8 = new TextDecoder();

/** As bhv prints it: with the fewest digits that read back the same. @param {number} value */
function floatText(value) {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) ++digits;
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(digits)));
}

/** @param {Value} value */
export function valueText(value) {
  if (typeof value === "string") return value;
  return typeof value === "number" ? floatText(value) : `(${value.map(floatText).join(", ")})`;
}

/**
 * The name of an activity, with an action's arguments.
 * @param {Line[]} lines
 * @param {number} index
 */
export function callText(lines, index) {
  if (lines[index].kind !== LineKind.action) return lines[index].name;
  const values = [];
  for (let next = index + 1; lines[next]?.kind === LineKind.argument; ++next) values.push(valueText(lines[next].value));
  return `${lines[index].name}(${values.join(", ")})`;
}

/**
 * @param {Line | undefined} line
 * @param {number} kind one of PartKind
 */
export function isPart(line, kind) {
  return line?.kind === LineKind.part && line.number === kind;
}

class Decoder {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = 0;
  }

  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte >= 128)) return value;
    }
  }

  text(length = this.number()) {
    this.at += length;
    return length === 0 ? "" : utf8.decode(this.bytes.subarray(this.at - length, this.at));
  }

  float() {
    this.at += 4;
    return this.view.getFloat32(this.at - 4, true);
  }

  /** @returns {Place} */
  place() {
    const [file, line, column] = [this.number(), this.number(), this.number()];
    return [file, line, column, line];
  }

  /** @returns {Value} */
  value() {
    const tag = this.number();
    if (tag === 0) return this.float();
    return tag === 1 ? [this.float(), this.float(), this.float()] : this.text(tag - 2);
  }

  /**
   * Reads an entry from its flags up to its events, and applies it to `lines`.
   * @param {Line[]} lines
   */
  entry(lines) {
    const flags = this.number();
    let changesStack = (flags & (EntryFlag.afresh | EntryFlag.splice | EntryFlag.gone)) !== 0;
    if (flags & EntryFlag.afresh) {
      this.text();
      lines.length = 0;
    }
    if (flags & EntryFlag.splice) {
      const tail = lines.splice(this.number()).slice(this.number());
      for (let count = this.number(); count > 0; --count) {
        lines.push({
          kind: this.number(),
          depth: this.number(),
          number: this.number(),
          element: this.number(),
          name: this.text(),
          value: this.value(),
        });
      }
      for (const line of tail) lines.push(line);
    }
    for (let count = flags & EntryFlag.changes ? this.number() : 0; count > 0; --count) {
      const index = this.number();
      const { kind, depth, number, element, name } = lines[index];
      lines[index] = { kind, depth, number, element, name, value: this.value() };
      changesStack ||= kind === LineKind.argument;
    }
    if (flags & EntryFlag.gone) lines.length = 0;
    return { flags, changesStack };
  }
}

/**
 * What the timeline shows of a stack, outermost first. Of parallel parts it is the first. A behavior without
 * states mostly just leads to another, and counts only as a task or at the top.
 * @param {Line[]} lines
 */
function chainOf(lines) {
  /** @type {{label: string, isState?: boolean}[]} */
  const chain = [];
  let depth = 0;
  let behavior = "";
  let isTask = true;
  for (const [index, line] of lines.entries()) {
    if (line.kind > LineKind.part) continue;
    if (line.depth < depth++) break;
    if (line.kind === LineKind.part && line.number !== PartKind.wait && line.number !== PartKind.until) continue;
    if (line.kind === LineKind.behavior) behavior = line.name;
    if (line.kind === LineKind.state && chain.at(-1)?.label === behavior) chain.pop();
    if (line.kind === LineKind.state) chain.push({ label: `${behavior}.${line.name}`, isState: true });
    else if (line.kind !== LineKind.behavior || isTask) chain.push({ label: callText(lines, index) });
    isTask = line.kind === LineKind.list;
  }
  return chain.length > 0 ? chain : [{ label: lines.find(({ kind }) => kind === LineKind.status)?.name ?? "idle" }];
}

/**
 * @template Item
 * @param {Series<Item>} series
 * @param {number} frame
 * @param {Item} item
 */
function extend(series, frame, item) {
  series.frames.push(frame);
  series.items.push(item);
}

export class Track {
  /** The frames in which each state was entered. @type {Map<string, number[]>} */
  entries = new Map();
  /** Those with a transition, a choice, a start, an end, a message or a fault. @type {number[]} */
  decisions = [];
  /** @type {Series<Happening>} */
  messages = { frames: [], items: [] };
  /** Active lists, and the tasks chosen. @type {Series<Happening>} */
  choices = { frames: [], items: [] };
  /** One for each level of the stack; "" is a gap. @type {Series<string>[]} */
  lanes = [];

  #recording;
  #decoder;
  /** @type {number[]} */
  #frames = [];
  /** @type {number[]} */
  #offsets = [];
  /** Where each entry's events are, or -1. @type {number[]} */
  #eventOffsets = [];
  /** @type {Line[][]} */
  #checkpoints = [];

  /**
   * @param {Uint8Array} bytes
   * @param {Recording} recording
   */
  constructor(bytes, recording) {
    this.#recording = recording;
    this.#decoder = new Decoder(bytes);
    const decoder = new Decoder(bytes);
    /** @type {Line[]} */
    const lines = [];
    for (let lastEvents = -1; decoder.at < bytes.length;) {
      const frame = decoder.number();
      if (this.#frames.length % entriesPerCheckpoint === 0) this.#checkpoints.push(lines.slice());
      this.#frames.push(frame);
      this.#offsets.push(decoder.at);
      const { flags, changesStack } = decoder.entry(lines);
      if (flags & EntryFlag.events) {
        lastEvents = decoder.at;
        const size = decoder.number();
        decoder.at += size;
      }
      this.#eventOffsets.push(flags & (EntryFlag.events | EntryFlag.sameEvents) ? lastEvents : -1);
      if (changesStack) this.#indexStack(frame, flags & EntryFlag.gone ? [] : chainOf(lines));
      for (const happening of this.#happenings(this.#frames.length - 1)) this.#index(frame, happening);
    }
  }

  /**
   * The lines at the frame's end, and what happened in it.
   * @param {number} frame
   */
  at(frame) {
    const last = lastUpTo(this.#frames, frame);
    const checkpoint = Math.floor(Math.max(last, 0) / entriesPerCheckpoint);
    const lines = this.#checkpoints[checkpoint]?.slice() ?? [];
    let isPresent = false;
    for (let index = checkpoint * entriesPerCheckpoint; index <= last; ++index) {
      this.#decoder.at = this.#offsets[index];
      isPresent = (this.#decoder.entry(lines).flags & EntryFlag.gone) === 0;
    }
    return { lines, isPresent, happenings: this.#frames[last] === frame ? this.#happenings(last) : [] };
  }

  /** @param {number} frame */
  #pointsIn(frame) {
    return this.#recording.programs[this.#recording.frames[frame].program].points;
  }

  /** @param {number} entry */
  #happenings(entry) {
    /** @type {Happening[]} */
    const happenings = [];
    if (this.#eventOffsets[entry] < 0) return happenings;
    const decoder = this.#decoder;
    const points = this.#pointsIn(this.#frames[entry]);
    decoder.at = this.#eventOffsets[entry];
    for (const end = decoder.number() + decoder.at; decoder.at < end;) {
      const code = decoder.number();
      const point = code >= EventCode.firstPoint ? points[code - EventCode.firstPoint] : undefined;
      const value = decoder.value();
      const place = code === EventCode.fault ? decoder.place() : point?.place;
      happenings.push({ code, value, point, place: place && place[1] > 0 ? place : undefined });
    }
    return happenings;
  }

  /**
   * @param {number} frame
   * @param {Happening} happening
   */
  #index(frame, happening) {
    const { code, point } = happening;
    if (point && point.kind > PointKind.task) return;
    if (this.decisions.at(-1) !== frame) this.decisions.push(frame);
    const isAboutMessage = (code >= EventCode.sent && code <= EventCode.dropped) || code === EventCode.unheard;
    if (isAboutMessage) extend(this.messages, frame, happening);
    if (point && point.kind >= PointKind.list) extend(this.choices, frame, happening);
    if (point?.enteredState) this.#enter(point.stateName, frame);
  }

  /**
   * @param {string} state
   * @param {number} frame
   */
  #enter(state, frame) {
    const frames = this.entries.get(state) ?? [];
    if (frames.at(-1) !== frame) frames.push(frame);
    this.entries.set(state, frames);
  }

  /**
   * @param {number} frame
   * @param {ReturnType<typeof chainOf>} chain
   */
  #indexStack(frame, chain) {
    // Without trace points, only the stack tells of entering a state.
    const isStripped = this.#pointsIn(frame).length === 0;
    while (this.lanes.length < Math.min(chain.length, mostLanes)) this.lanes.push({ frames: [], items: [] });
    let hasChanged = false;
    for (const [level, lane] of this.lanes.entries()) {
      const label = chain[level]?.label ?? "";
      hasChanged ||= label !== (lane.items.at(-1) ?? "");
      if (!hasChanged) continue;
      extend(lane, frame, label);
      if (isStripped && chain[level]?.isState) this.#enter(label, frame);
    }
  }
}
