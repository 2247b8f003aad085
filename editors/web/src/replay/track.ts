// One agent's entries. They are indexed as they arrive, and decoded as needed.
import { Decoder, type Line, type Value, callText } from "./decoder";
import {
  EntryFlag,
  EventCode,
  LineKind,
  PartKind,
  type Place,
  type Point,
  PointKind,
  type Recording,
  lastUpTo,
} from "./format";

export interface Happening {
  code: number;
  value: Value;
  point?: Point;
  /** Of a fault, if that is known. */
  place?: Place;
}

/** Frames in ascending order, each with an item. */
export interface Series<Item> {
  frames: number[];
  items: Item[];
}

interface Link {
  label: string;
  isState?: boolean;
}

const entriesPerCheckpoint = 64;
const mostLanes = 10;

/**
 * What the timeline shows of a stack, outermost first. Of parallel parts it is the first. A behavior without states
 * mostly just leads to another, and counts only as a task or at the top.
 */
function chainOf(lines: Line[]): Link[] {
  const chain: Link[] = [];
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

function extend<Item>(series: Series<Item>, frame: number, item: Item): void {
  series.frames.push(frame);
  series.items.push(item);
}

export class Track {
  /** The frames in which each state was entered. */
  readonly entries = new Map<string, number[]>();
  /** Those with a transition, a choice, a start, an end, a message or a fault. */
  readonly decisions: number[] = [];
  readonly messages: Series<Happening> = { frames: [], items: [] };
  /** Active lists, and the tasks chosen. */
  readonly choices: Series<Happening> = { frames: [], items: [] };
  /** One for each level of the stack; "" is a gap. */
  readonly lanes: Series<string>[] = [];
  /** In bytes. */
  size = 0;

  readonly #recording: Pick<Recording, "frames" | "programs">;
  #bytes: Uint8Array = new Uint8Array(0);
  readonly #frames: number[] = [];
  readonly #offsets: number[] = [];
  /** Where each entry's events are, or -1. */
  readonly #eventOffsets: number[] = [];
  readonly #checkpoints: Line[][] = [];
  readonly #lastLines: Line[] = [];
  #lastEvents = -1;

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  /** Takes whole entries, whose frames the recording already has. */
  append(bytes: Uint8Array): this {
    if (this.size + bytes.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * this.size + bytes.length);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes.set(bytes, this.size);
    const decoder = new Decoder(this.#bytes, this.size);
    for (this.size += bytes.length; decoder.at < this.size;) {
      const frame = decoder.number();
      if (this.#frames.length % entriesPerCheckpoint === 0) this.#checkpoints.push(this.#lastLines.slice());
      this.#frames.push(frame);
      this.#offsets.push(decoder.at);
      const { flags, changesStack } = decoder.entry(this.#lastLines);
      if (flags & EntryFlag.events) {
        this.#lastEvents = decoder.at;
        decoder.at = decoder.number() + decoder.at;
      }
      this.#eventOffsets.push(flags & (EntryFlag.events | EntryFlag.sameEvents) ? this.#lastEvents : -1);
      if (changesStack) this.#indexStack(frame, flags & EntryFlag.gone ? [] : chainOf(this.#lastLines));
      for (const happening of this.#happenings(this.#frames.length - 1)) this.#index(frame, happening);
    }
    return this;
  }

  /** The lines at the frame's end, and what happened in it. */
  at(frame: number): { lines: Line[]; isPresent: boolean; happenings: Happening[] } {
    const last = lastUpTo(this.#frames, frame);
    const checkpoint = Math.floor(Math.max(last, 0) / entriesPerCheckpoint);
    const lines = this.#checkpoints[checkpoint]?.slice() ?? [];
    const decoder = new Decoder(this.#bytes, 0);
    let isPresent = false;
    for (let index = checkpoint * entriesPerCheckpoint; index <= last; ++index) {
      decoder.at = this.#offsets[index];
      isPresent = (decoder.entry(lines).flags & EntryFlag.gone) === 0;
    }
    return { lines, isPresent, happenings: this.#frames[last] === frame ? this.#happenings(last) : [] };
  }

  #pointsIn(frame: number): Point[] {
    return this.#recording.programs[this.#recording.frames[frame].program].points;
  }

  #happenings(entry: number): Happening[] {
    const happenings: Happening[] = [];
    if (this.#eventOffsets[entry] < 0) return happenings;
    const decoder = new Decoder(this.#bytes, this.#eventOffsets[entry]);
    const points = this.#pointsIn(this.#frames[entry]);
    for (const end = decoder.number() + decoder.at; decoder.at < end;) {
      const code = decoder.number();
      const point = code >= EventCode.firstPoint ? points[code - EventCode.firstPoint] : undefined;
      const value = decoder.value();
      const place = code === EventCode.fault ? decoder.place() : undefined;
      happenings.push({ code, value, point, place: place && place[1] > 0 ? place : undefined });
    }
    return happenings;
  }

  #index(frame: number, happening: Happening): void {
    const { code, point } = happening;
    if (point && point.kind > PointKind.task) return;
    if (this.decisions.at(-1) !== frame) this.decisions.push(frame);
    const isAboutMessage = (code >= EventCode.sent && code <= EventCode.dropped) || code === EventCode.unheard;
    if (isAboutMessage) extend(this.messages, frame, happening);
    if (point && point.kind >= PointKind.list) extend(this.choices, frame, happening);
    if (point?.enteredState) this.#enter(point.stateName, frame);
  }

  #enter(state: string, frame: number): void {
    const frames = this.entries.get(state) ?? [];
    if (frames.at(-1) !== frame) frames.push(frame);
    this.entries.set(state, frames);
  }

  #indexStack(frame: number, chain: Link[]): void {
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
