// The bytes of an agent's entries, which bhv has already checked.
import { EntryFlag, LineKind, type Place } from "./format";

export type Value = string | number | number[];

export interface Line {
  kind: number;
  depth: number;
  number: number;
  element: number;
  name: string;
  value: Value;
}

const utf8 = new TextDecoder();

/** As bhv prints it: with the fewest digits that read back the same. */
function floatText(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) ++digits;
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(digits)));
}

export function valueText(value: Value): string {
  if (typeof value === "string") return value;
  return typeof value === "number" ? floatText(value) : `(${value.map(floatText).join(", ")})`;
}

/** The name of an activity, with an action's arguments. */
export function callText(lines: Line[], index: number): string {
  if (lines[index].kind !== LineKind.action) return lines[index].name;
  const values = [];
  for (let next = index + 1; lines[next]?.kind === LineKind.argument; ++next) values.push(valueText(lines[next].value));
  return `${lines[index].name}(${values.join(", ")})`;
}

export function isPart(line: Line | undefined, kind: number): boolean {
  return line?.kind === LineKind.part && line.number === kind;
}

export class Decoder {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  at: number;

  constructor(bytes: Uint8Array, at: number) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = at;
  }

  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte >= 128)) return value;
    }
  }

  place(): Place {
    return [this.number(), this.number(), this.number()];
  }

  value(): Value {
    const tag = this.number();
    if (tag === 0) return this.#float();
    return tag === 1 ? [this.#float(), this.#float(), this.#float()] : this.#text(tag - 2);
  }

  /** Reads an entry from its flags up to its events, and applies it to `lines`. */
  entry(lines: Line[]): { flags: number; changesStack: boolean } {
    const flags = this.number();
    let changesStack = (flags & (EntryFlag.afresh | EntryFlag.splice | EntryFlag.gone)) !== 0;
    if (flags & EntryFlag.afresh) {
      this.#text();
      lines.length = 0;
    }
    if (flags & EntryFlag.splice) {
      const tail = lines.splice(this.number()).slice(this.number());
      for (let count = this.number(); count > 0; --count)
        lines.push({
          kind: this.number(),
          depth: this.number(),
          number: this.number(),
          element: this.number(),
          name: this.#text(),
          value: this.value(),
        });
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

  #text(length = this.number()): string {
    this.at += length;
    return length === 0 ? "" : utf8.decode(this.#bytes.subarray(this.at - length, this.at));
  }

  #float(): number {
    this.at += 4;
    return this.#view.getFloat32(this.at - 4, true);
  }
}
