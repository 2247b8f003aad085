// Lists of runs. They are typed arrays inside, so that a crowd's frame makes no object for each run.
import { BhvError } from "./errors.js";
import type { Ptr } from "./exports.js";
import { CELL_SIZE, RUN } from "./layouts.js";
import { words } from "./memory.js";
import type { Field } from "./reflection.js";
import type { Entity } from "./schema.js";
import { type Numbering, readCell } from "./values.js";

/** One use of an action, from its start to its end. */
export interface Run {
  readonly agent: Entity;
  /** Among the runs of its agent. */
  readonly number: number;
  /** In a cancel it is -1 if the agent has been despawned. */
  readonly row: number;
}

export interface Start<Args> extends Run {
  readonly args: Args;
}

// A bhv_run in words of 32 bits.
const WORDS = RUN.SIZE / 4;
const AGENT = RUN.agent / 4;
const NUMBER = RUN.run / 4;
const ROW = RUN.row / 4;

function copyRun(from: Int32Array, start: number, to: Int32Array, target: number): void {
  to[target + AGENT] = from[start + AGENT]!;
  to[target + AGENT + 1] = from[start + AGENT + 1]!;
  to[target + NUMBER] = from[start + NUMBER]!;
  to[target + ROW] = from[start + ROW]!;
}

/** `at` and iteration make objects, which the game may keep. The other methods make none. */
export class RunList {
  #words: Int32Array;
  #length: number;

  /** Its first `length` places hold no run. */
  constructor(length = 0) {
    this.#words = new Int32Array(length * WORDS);
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }

  row(index: number): number {
    return this.#words[this.#place(index) + ROW]!;
  }

  at(index: number): Run {
    const place = this.#place(index);
    const word = (offset: number) => this.#words[place + offset]! >>> 0;
    return {
      agent: (BigInt(word(AGENT + 1)) << 32n) | BigInt(word(AGENT)),
      number: word(NUMBER),
      row: this.row(index),
    };
  }

  *[Symbol.iterator](): Iterator<ReturnType<this["at"]>> {
    for (let index = 0; index < this.#length; ++index) yield this.at(index) as ReturnType<this["at"]>;
  }

  /** Copies a run of another list to this index. */
  set(index: number, from: RunList, fromIndex: number): void {
    copyRun(from.#words, from.#place(fromIndex), this.#words, this.#place(index));
  }

  /** Adds a run of another list. */
  push(from: RunList, fromIndex: number): void {
    const place = from.#place(fromIndex);
    this.#resize(this.#length + 1);
    copyRun(from.#words, place, this.#words, (this.#length - 1) * WORDS);
  }

  clear(): void {
    this.#length = 0;
  }

  /** @internal */
  read(first: Ptr, length: number): void {
    this.#resize(length);
    const memory = words();
    for (let at = 0; at < length * WORDS; at += WORDS) copyRun(memory, (first >>> 2) + at, this.#words, at);
  }

  /** @internal */
  write(first: Ptr): void {
    const memory = words();
    for (let at = 0; at < this.#length * WORDS; at += WORDS) copyRun(this.#words, at, memory, (first >>> 2) + at);
  }

  #place(index: number): number {
    if (index >>> 0 !== index || index >= this.#length)
      throw new BhvError("argument", `a list of ${this.#length} runs has no index ${index}`);
    return index * WORDS;
  }

  #resize(length: number): void {
    if (length * WORDS > this.#words.length) {
      const larger = new Int32Array(2 * length * WORDS);
      larger.set(this.#words);
      this.#words = larger;
    }
    this.#length = length;
  }
}

/** Runs that have started, with their arguments. */
export class Starts<Args extends unknown[]> extends RunList {
  #parameters: readonly Field[] = [];
  readonly #values: unknown[] = [];

  /** The argument at this position of the run at this index. */
  arg<Position extends number>(index: number, position: Position): Args[Position] {
    const { length } = this.#parameters;
    if (index >>> 0 !== index || index >= this.length || position >>> 0 !== position || position >= length)
      throw new BhvError("argument", `run ${index} has no argument ${position}`);
    return this.#values[index * length + position];
  }

  override at(index: number): Start<Args> {
    const { agent, number, row } = super.at(index);
    const { length } = this.#parameters;
    return { agent, number, row, args: this.#values.slice(index * length, (index + 1) * length) as Args };
  }

  /** @internal */
  readArguments(numbering: Numbering, parameters: readonly Field[], cells: Ptr): void {
    this.#parameters = parameters;
    for (let cell = 0; cell < this.length * parameters.length; ++cell)
      this.#values[cell] = readCell(numbering, parameters[cell % parameters.length]!.type, cells + cell * CELL_SIZE);
  }
}
