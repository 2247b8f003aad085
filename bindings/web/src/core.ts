// The bhv_world that all parts of a World share, with its handlers and its errors.
import { type Binding, Bindings } from "./bindings.js";
import type { Declarations } from "./declarations.js";
import { BhvError, errorOf, handle, messageOf, OK, uint32 } from "./errors.js";
import type { Ptr, Result } from "./exports.js";
import { FAULT, WORLD_OPTIONS } from "./layouts.js";
import { arrayAt, create, optionalTextAt, scoped, set32, set64, temporary, textAt, u32, u64 } from "./memory.js";
import type { Program } from "./program.js";
import { addressOf, type Callbacks, register, unregister, unsigned, wasm } from "./runtime.js";
import type { Entity } from "./schema.js";
import { Thrown } from "./thrown.js";

/** What has stopped an agent. */
export interface Fault {
  readonly agent: Entity;
  /** Like "divide-by-zero", or "game" if the game's code has thrown. */
  readonly name: string;
  /** The name, the place and what was thrown, as a sentence. */
  readonly message: string;
  /** What the game's code has thrown. */
  readonly error: unknown;
  /** Null in a program built with --strip. */
  readonly file: string | null;
  readonly line: number;
  readonly column: number;
}

/** Each handler that is left out writes to the console. */
export interface WorldOptions {
  seed?: number | bigint;
  /** Loop rounds, calls, transitions and messages in one turn. 10,000,000 by default. */
  budget?: number;
  /** In bytes, for the state and again for working memory. 1 GiB by default. */
  memoryLimit?: number;
  onLog?: (agent: Entity, text: string) => void;
  /** It may restart the agent. */
  onFault?: (fault: Fault) => void;
  /** A message was pushed out of a full mailbox. */
  onDrop?: (agent: Entity, message: string) => void;
  /** Gets what the game's code throws if no agent stops for it, as in a handler, in a cancel or inside a `try`. */
  onError?: (error: unknown) => void;
}

export class Core {
  /** The world's program, and during a reload also the new one. */
  programs: readonly Program[];
  /** The program that bindings apply to, while the `onBind` of a reload runs. */
  nextProgram: Program | undefined;
  /** An independent callback must use the restricted pointer that its call has. */
  pointer: Ptr;
  callbackDepth = 0;
  /** How deep we are in code of the game that the package, and not the runtime, has called. */
  handlerDepth = 0;
  isRouting = false;
  readonly thrown = new Thrown(this);
  readonly callbacks = new Bindings<Binding>();
  /** What must end with the world. */
  readonly dependents = new Set<{ close(): void }>();
  readonly #options: WorldOptions;
  readonly #user: number;

  constructor(program: Program, options: WorldOptions) {
    this.programs = [program];
    this.#options = options;
    this.#user = register(this, this.#handlers());
    try {
      this.pointer = create((world, error) =>
        wasm.bhv_world_create(program.pointer, this.#writeOptions(), world, error),
      );
    } catch (error) {
      unregister(this.#user);
      throw error;
    }
    program.retain();
  }

  get world(): Ptr {
    if (this.pointer === 0) throw new BhvError("disposed", "the world has been disposed");
    if (this.isRouting) throw new BhvError("busy", "a router must not call its world");
    return this.pointer;
  }

  /** A reload switches before it calls the last handlers. */
  get program(): Program {
    const [old, next] = this.programs;
    return next && !this.nextProgram && wasm.bhv_world_program(this.pointer) === next.pointer ? next : old!;
  }

  get declarations(): Declarations {
    return this.program.declarations;
  }

  /** In a reload, until the new program runs. Each program then has bindings of its own. */
  get isBeforeSwitch(): boolean {
    return this.nextProgram !== undefined || this.program !== this.programs.at(-1);
  }

  get declarationsToBind(): Declarations {
    if (this.isBeforeSwitch && !this.nextProgram) throw new BhvError("busy", "in a reload, only `onBind` can bind");
    return (this.nextProgram ?? this.program).declarations;
  }

  check(result: Result): void {
    if (result !== OK) throw errorOf(result, textAt(wasm.bhv_world_error(this.world)));
  }

  call(work: (world: Ptr) => Result): void {
    this.check(scoped(() => work(this.world)));
  }

  /** For a call that fills in up to `size` bytes. */
  get<Value>(work: (world: Ptr, out: Ptr) => Result, read: (out: Ptr) => Value, size = 16): Value {
    return scoped(() => {
      const out = temporary(size);
      this.check(work(this.world, out));
      return read(out);
    });
  }

  /** For a call with `items`, `capacity` and `count`. */
  list<Item>(
    work: (world: Ptr, items: Ptr, capacity: number, count: Ptr) => Result,
    stride: number,
    read: (at: Ptr) => Item,
  ): Item[] {
    const count = this.get((world, out) => work(world, 0, 0, out), u32);
    return this.get(
      (world, items) => work(world, items, count, temporary(4)),
      (items) => arrayAt(items, count, stride, read),
      count * stride,
    );
  }

  requireIdle(what: string): void {
    if (this.callbackDepth > 0 || this.handlerDepth > 0)
      throw new BhvError("busy", `${what} cannot be called from an action or a handler that the world is running`);
  }

  /** `bind` gives the runtime the `user` of the callbacks, which then replace those under `key`. */
  bindCallbacks(key: bigint | string, callbacks: Partial<Callbacks>, bind: (world: Ptr, user: number) => Result): void {
    const user = register(this, callbacks);
    try {
      this.call((world) => bind(world, user));
    } catch (error) {
      unregister(user);
      throw error;
    }
    this.callbacks.set(key, { release: () => unregister(user) });
  }

  report(error: unknown): void {
    // The handler must not tick or dispose the world in the middle of our work.
    ++this.handlerDepth;
    try {
      (this.#options.onError ?? console.error)(error);
    } catch (another) {
      console.error(error, another);
    }
    --this.handlerDepth;
  }

  destroy(): void {
    for (const dependent of this.dependents) dependent.close();
    this.check(wasm.bhv_world_destroy(this.world));
    this.pointer = 0;
    this.callbacks.clear();
    unregister(this.#user);
    this.program.release();
    this.thrown.reportAll();
  }

  #writeOptions(): Ptr {
    const { seed = 0, budget = 0, memoryLimit = 0 } = this.#options;
    const at = temporary(WORLD_OPTIONS.SIZE);
    set32(at + WORLD_OPTIONS.size, WORLD_OPTIONS.SIZE);
    set64(at + WORLD_OPTIONS.seed, handle(Number.isInteger(seed) ? BigInt(seed) : seed, "seed"));
    set64(at + WORLD_OPTIONS.budget, BigInt(uint32(budget, "budget")));
    set32(at + WORLD_OPTIONS.memoryLimit, uint32(memoryLimit, "memoryLimit"));
    set32(at + WORLD_OPTIONS.user, this.#user);
    set32(at + WORLD_OPTIONS.onLog, addressOf("log"));
    set32(at + WORLD_OPTIONS.onFault, addressOf("fault"));
    set32(at + WORLD_OPTIONS.onDrop, addressOf("drop"));
    return at;
  }

  #handlers(): Partial<Callbacks> {
    const {
      onLog = (_, text) => console.log(text),
      onFault = ({ agent, message, error }) =>
        console.error(`bhv: agent ${agent} stopped with ${message}`, error ?? ""),
      onDrop = (agent, name) =>
        console.warn(`bhv: agent ${agent} dropped the message \`${name}\`, because its mailbox is full`),
    }: WorldOptions = this.#options;
    return {
      log: (agent, text) => onLog(unsigned(agent), textAt(text)),
      drop: (agent, name) => onDrop(unsigned(agent), textAt(name)),
      fault: (at) => onFault(this.#readFault(at)),
    };
  }

  #readFault(at: Ptr): Fault {
    const agent = u64(at + FAULT.agent);
    const name = textAt(u32(at + FAULT.name));
    const [file, line, column] = [optionalTextAt(u32(at + FAULT.file)), u32(at + FAULT.line), u32(at + FAULT.column)];
    const thrown = name === "game" ? this.thrown.take(agent) : undefined;
    const place = file === null ? "" : ` at ${file}:${line}:${column}`;
    const message = `the fault \`${name}\`${place}${thrown ? `: ${messageOf(thrown.error)}` : ""}`;
    return { agent, name, message, error: thrown?.error, file, line, column };
  }
}
