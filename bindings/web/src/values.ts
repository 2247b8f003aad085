// Converts between JavaScript's values and the runtime's.
import { BhvError, handle, mismatch, uint32 } from "./errors.js";
import type { Ptr } from "./exports.js";
import { CELL_SIZE } from "./layouts.js";
import {
  arrayAt,
  cString,
  f32,
  i32,
  i64,
  scoped,
  set32,
  set64,
  setF32,
  setU8,
  temporary,
  textAt,
  u32,
  u64,
  u8,
} from "./memory.js";
import type { Field, Member, Type } from "./reflection.js";
import { unsigned, wasm } from "./runtime.js";
import type { Vec3 } from "./schema.js";

/** What gives the numbers of strings and lists their meaning. Only a world knows the nodes of a level. */
export interface Numbering {
  readonly program: { readonly pointer: Ptr };
  readonly world?: Ptr;
}

// A `[T]` is the number of a constant, so the game can give back only an array that it was given.
const constantLists = new WeakMap<object, { program: object; index: number }>();

// The strings that the game has got from each program. bhv_string_find does not know one that only a save had.
const givenStrings = new WeakMap<object, Map<string, number>>();

function isByPointer({ kind }: Type): boolean {
  return kind === "struct" || kind === "union" || kind === "bounded-list";
}

export function readVec3(at: Ptr): Vec3 {
  return { x: f32(at), y: f32(at + 4), z: f32(at + 8) };
}

export function writeVec3(at: Ptr, value: unknown, place: string): Ptr {
  const { x, y, z } = (value ?? {}) as Partial<Vec3>;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
    throw mismatch(place, "{ x, y, z }", value);
  setF32(at, x);
  setF32(at + 4, y);
  setF32(at + 8, z);
  return at;
}

export function microseconds(milliseconds: unknown, place: string): bigint {
  const rounded = typeof milliseconds === "number" ? Math.round(milliseconds * 1000) : NaN;
  if (!(Math.abs(rounded) <= 2 ** 63)) throw mismatch(place, "a time in milliseconds", milliseconds);
  // The longest duration rounds up to 2^63 when it is read.
  return rounded === 2 ** 63 ? 2n ** 63n - 1n : BigInt(rounded);
}

function readString({ program }: Numbering, index: number): string {
  const text = textAt(wasm.bhv_string_text(program.pointer, index));
  if (!givenStrings.has(program)) givenStrings.set(program, new Map());
  if (text !== "") givenStrings.get(program)!.set(text, index);
  return text;
}

function readList(numbering: Numbering, element: Type, index: number): readonly unknown[] {
  const { program, world } = numbering;
  const hasNodes = element.kind === "node" && world !== undefined;
  const length = hasNodes ? wasm.bhv_node_list_length(world, index) : wasm.bhv_list_length(program.pointer, index);
  const items = scoped(() => {
    const item = temporary(Math.max(element.size, CELL_SIZE));
    return Array.from({ length }, (_, each) => {
      if (hasNodes) return unsigned(wasm.bhv_node_list_item(world, index, each));
      if (isByPointer(element)) wasm.bhv_list_copy_item(program.pointer, index, each, item, element.size);
      else wasm.bhv_list_item(item, program.pointer, index, each);
      return read(numbering, element, item);
    });
  });
  constantLists.set(items, { program, index });
  return Object.freeze(items);
}

// Unlike an assignment, fromEntries takes a field called `__proto__` as any other.
function readFields(numbering: Numbering, fields: readonly Field[], at: Ptr): object {
  return Object.fromEntries(fields.map(({ name, type, offset }) => [name, read(numbering, type, at + offset)]));
}

function read(numbering: Numbering, type: Type, at: Ptr): unknown {
  switch (type.kind) {
    case "bool":
      return u8(at) !== 0;
    case "int":
      return i32(at);
    case "float":
      return f32(at);
    case "duration":
      return Number(i64(at)) / 1000;
    case "vec3":
      return readVec3(at);
    case "string":
      return readString(numbering, u32(at));
    case "enum":
      return type.members[u32(at)]?.name;
    case "list":
      return readList(numbering, type.element!, u32(at));
    case "node":
      return u32(at);
    case "entity":
    case "group":
    case "board":
    case "extern":
      return u64(at);
    case "struct":
      return readFields(numbering, type.fields, at);
    case "union": {
      const { name, fields } = type.members[u32(at)]!;
      return { $case: name, ...readFields(numbering, fields, at) };
    }
    case "bounded-list":
      return arrayAt(at + type.firstOffset, u32(at), type.element!.size, (item) =>
        read(numbering, type.element!, item),
      );
  }
}

function writeMember(type: Type, at: Ptr, name: unknown, place: string): Member {
  const index = type.members.findIndex((member) => member.name === name);
  if (index < 0) throw mismatch(place, `one of ${type.members.map((member) => `"${member.name}"`).join(", ")}`, name);
  set32(at, index);
  return type.members[index]!;
}

function writeFields(numbering: Numbering, fields: readonly Field[], at: Ptr, value: object, place: string): void {
  for (const { name, type, offset } of fields)
    write(numbering, type, at + offset, Reflect.get(value, name), `${place}.${name}`);
}

function stringIndex({ program }: Numbering, value: unknown, place: string): number {
  const find = (text: string) => scoped(() => wasm.bhv_string_find(program.pointer, cString(text)));
  const index = typeof value === "string" ? (givenStrings.get(program)?.get(value) ?? find(value)) : -1;
  if (index < 0) throw mismatch(place, "a string that appears in the program's source", value);
  return index;
}

function listIndex({ program }: Numbering, value: unknown, place: string): number {
  if (!Array.isArray(value)) throw mismatch(place, "an array", value);
  const constant = constantLists.get(value);
  if (constant?.program === program) return constant.index;
  if (value.length === 0) return 0;
  throw mismatch(place, "a list that this program has given to the game, or []", value);
}

/** `place` names the value in an error. */
export function write(numbering: Numbering, type: Type, at: Ptr, value: unknown, place: string): void {
  switch (type.kind) {
    case "bool":
      if (typeof value !== "boolean") throw mismatch(place, "a boolean", value);
      return setU8(at, Number(value));
    case "int":
      if (typeof value !== "number" || (value | 0) !== value) throw mismatch(place, "a whole number of 32 bits", value);
      return set32(at, value);
    case "float":
      if (typeof value !== "number") throw mismatch(place, "a number", value);
      return setF32(at, value);
    case "duration":
      return set64(at, microseconds(value, place));
    case "vec3":
      return void writeVec3(at, value, place);
    case "string":
      return set32(at, stringIndex(numbering, value, place));
    case "enum":
      return void writeMember(type, at, value, place);
    case "list":
      return set32(at, listIndex(numbering, value, place));
    case "node":
      return set32(at, uint32(value, place));
    case "entity":
    case "group":
    case "board":
    case "extern":
      return set64(at, handle(value, place));
    case "struct":
    case "union": {
      if (typeof value !== "object" || value === null) throw mismatch(place, `an object for ${type.name}`, value);
      const { fields } =
        type.kind === "struct" ? type : writeMember(type, at, Reflect.get(value, "$case"), `${place}.$case`);
      return writeFields(numbering, fields, at, value, place);
    }
    case "bounded-list": {
      if (!Array.isArray(value) || value.length > type.capacity)
        throw mismatch(place, `an array of at most ${type.capacity}`, value);
      set32(at, value.length);
      const element = type.element!;
      for (let index = 0; index < Math.min(value.length, type.capacity); ++index)
        write(numbering, element, at + type.firstOffset + index * element.size, value[index], `${place}[${index}]`);
    }
  }
}

// ---- A cell is a bhv_value.

export function readCell(numbering: Numbering, type: Type, cell: Ptr): unknown {
  return read(numbering, type, isByPointer(type) ? u32(cell) : cell);
}

export function writeCell(numbering: Numbering, type: Type, cell: Ptr, value: unknown, place: string): Ptr {
  write(numbering, type, isByPointer(type) ? u32(cell) : cell, value, place);
  return cell;
}

export function readCells(numbering: Numbering, fields: readonly Field[], first: Ptr): unknown[] {
  const values: unknown[] = [];
  for (let index = 0; index < fields.length; ++index)
    values.push(readCell(numbering, fields[index]!.type, first + index * CELL_SIZE));
  return values;
}

/** Temporary cells, each of which points to room for its value if it must. */
export function emptyCells(fields: readonly { type: Type }[]): Ptr {
  const first = temporary(fields.length * CELL_SIZE);
  fields.forEach(({ type }, index) => {
    if (isByPointer(type)) set32(first + index * CELL_SIZE, temporary(type.size));
  });
  return first;
}

export function cellOf(numbering: Numbering, type: Type, value: unknown, place: string): Ptr {
  return writeCell(numbering, type, emptyCells([{ type }]), value, place);
}

/** The arguments of a kind or the fields of a message. */
export function cellsOf(
  numbering: Numbering,
  owner: string,
  fields: readonly Field[],
  values: readonly unknown[],
): Ptr {
  if (values.length !== fields.length)
    throw new BhvError("argument", `\`${owner}\` takes ${fields.length} values, but got ${values.length}`);
  const first = emptyCells(fields);
  fields.forEach(({ name, type }, index) =>
    writeCell(numbering, type, first + index * CELL_SIZE, values[index], `${owner}.${name}`),
  );
  return first;
}
