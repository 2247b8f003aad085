// Inputs. The arrays stay the game's own and are copied into the module. A view of the module's memory would die when
// that grows, and could write into freed memory.
import { Bindings } from "./bindings.js";
import type { Core } from "./core.js";
import { BhvError, mismatch, uint32 } from "./errors.js";
import type { Ptr } from "./exports.js";
import { allocate, cString, heap, set32, temporary } from "./memory.js";
import type { Program } from "./program.js";
import type { Field, Type } from "./reflection.js";
import { wasm } from "./runtime.js";
import { write } from "./values.js";

interface Elements extends ArrayLike<unknown> {
  [index: number]: unknown;
  set(source: never): void;
}
interface ElementsType {
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
  new (buffer: ArrayBuffer, offset: number, length: number): Elements;
}

// The typed arrays that hold a type just as the runtime does.
const rawTypes: Partial<Record<Type["kind"], ElementsType>> = {
  bool: Uint8Array,
  int: Int32Array,
  float: Float32Array,
  vec3: Float32Array,
  enum: Uint32Array,
  node: Uint32Array,
  entity: BigUint64Array,
  group: BigUint64Array,
  board: BigUint64Array,
  extern: BigUint64Array,
};

class Column {
  readonly input: Field;
  /** It gives the strings, lists and enum members in the copy their numbers. */
  readonly program: Program;
  readonly #core: Core;
  readonly #source: ArrayLike<unknown>;
  readonly #rawType: ElementsType | undefined;
  // Elements of the source in a row.
  readonly #width: number;
  #memory: Ptr = 0;
  #capacity = 0;
  #rows = -1;
  #raw: Elements | undefined;

  constructor(core: Core, input: Field, source: ArrayLike<unknown>) {
    const rawType = rawTypes[input.type.kind];
    const isRaw = rawType !== undefined && source instanceof rawType;
    const isNumeric =
      ["int", "float", "duration"].includes(input.type.kind) && ArrayBuffer.isView(source) && "length" in source;
    if (!isRaw && !isNumeric && !Array.isArray(source))
      throw mismatch(`the input \`${input.name}\``, rawType ? `an array or ${rawType.name}` : "an array", source);
    this.input = input;
    this.program = core.nextProgram ?? core.program;
    this.#core = core;
    this.#source = source;
    this.#rawType = isRaw ? rawType : undefined;
    this.#width = isRaw ? input.type.size / rawType.BYTES_PER_ELEMENT : 1;
  }

  /** A column of the same array, for the input of the program that is being bound. */
  renewed(input: Field): Column {
    return new Column(this.#core, input, this.#source);
  }

  /** Binds the input again if the array's length has changed. */
  follow(): void {
    const rows = this.#source.length / this.#width;
    if (rows === this.#rows) return;
    // Only one of the two programs would learn that the memory has moved.
    if (this.#memory !== 0 && this.#core.isBeforeSwitch)
      throw new BhvError("busy", `the input \`${this.input.name}\` cannot change its length in the middle of a reload`);
    if (!Number.isInteger(rows))
      throw new BhvError("argument", `the input \`${this.input.name}\` needs ${this.#width} numbers for each row`);
    const { size } = this.input.type;
    const known = Math.max(Math.min(this.#rows, rows), 0);
    const mustMove = rows > this.#capacity || this.#memory === 0;
    const capacity = mustMove ? Math.max(rows, 2 * this.#capacity) : this.#capacity;
    const memory = mustMove ? allocate(capacity * size) : this.#memory;
    try {
      heap().copyWithin(memory, this.#memory, this.#memory + (mustMove ? known * size : 0));
      this.#convert(memory, known, rows);
      this.#core.call((world) => wasm.bhv_bind_input(world, cString(this.input.declaration), memory, size, rows));
    } catch (error) {
      if (mustMove) wasm.free(memory);
      throw error;
    }
    if (mustMove) wasm.free(this.#memory);
    [this.#memory, this.#capacity, this.#rows, this.#raw] = [memory, capacity, rows, undefined];
  }

  copyAll(): void {
    if (this.#rawType) this.#rawView(this.#rawType).set(this.#source as never);
    else this.#convert(this.#memory, 0, this.#rows);
  }

  copyRow(row: number): void {
    const end = (row + 1) * this.#width;
    if (row >= this.#rows || end > this.#source.length) return;
    if (!this.#rawType) return this.#convert(this.#memory, row, row + 1);
    const raw = this.#rawView(this.#rawType);
    for (let index = end - this.#width; index < end; ++index) raw[index] = this.#source[index];
  }

  release(): void {
    wasm.free(this.#memory);
  }

  #rawView(type: ElementsType): Elements {
    if (!this.#raw?.length) this.#raw = new type(heap().buffer, this.#memory, this.#rows * this.#width);
    return this.#raw;
  }

  #convert(memory: Ptr, first: number, end: number): void {
    const { name, type } = this.input;
    if (this.#rawType) {
      const raw = new this.#rawType(heap().buffer, memory, end * this.#width);
      for (let index = first * this.#width; index < raw.length; ++index) raw[index] = this.#source[index];
      return;
    }
    const numbering = { program: this.program };
    let row = first;
    try {
      for (; row < end; ++row) write(numbering, type, memory + row * type.size, this.#source[row], name);
    } catch (error) {
      throw error instanceof BhvError ? new BhvError(error.code, `row ${row} of the input ${error.message}`) : error;
    }
  }
}

export class Inputs {
  readonly columns = new Bindings<Column>();
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  bind(name: string, source: ArrayLike<unknown>): void {
    this.#add(new Column(this.#core, this.#core.declarationsToBind.inputs.get(name), source));
  }

  bindDefault(name: string): void {
    const { declaration, id } = this.#core.declarationsToBind.inputs.get(name);
    this.#core.call((world) => wasm.bhv_bind_default(world, cString(declaration)));
    this.columns.set(id, undefined);
  }

  /** Before a call that may run the code of any agent. */
  copyAll(): void {
    for (const column of this.columns.all) {
      column.follow();
      column.copyAll();
    }
  }

  /** Before a call that may run the code of one agent. */
  followAndCopyRow(row: number): void {
    for (const column of this.columns.all) column.follow();
    this.copyRow(row);
  }

  copyRow(row: number): void {
    for (const column of this.columns.all) column.copyRow(row);
  }

  copyChanged(rows: ArrayLike<number>): void {
    for (const column of this.columns.all) column.follow();
    this.#core.call((world) => {
      const { length } = rows;
      const list = temporary(4 * length);
      for (let index = 0; index < length; ++index) {
        set32(list + 4 * index, uint32(rows[index], "a changed row"));
        this.copyRow(rows[index]!);
      }
      return wasm.bhv_set_changed_rows(world, list, length);
    });
  }

  /** At the end of a reload's `onBind`. Both programs run in a reload, so each needs a copy with its own numbers. */
  bindKept(program: Program): void {
    for (const column of this.columns.all) {
      if (column.program === program) continue;
      const input = program.declarations.inputs.withId(column.input.id);
      if (input) this.#add(column.renewed(input));
      else this.columns.set(column.input.id, undefined);
    }
  }

  #add(column: Column): void {
    column.follow();
    this.columns.set(column.input.id, column);
  }
}
