// One run of an action that is a generator or an async function.
import type { Ending } from "./actions.js";
import { mismatch } from "./errors.js";
import type { Signature } from "./reflection.js";
import type { Run, Start } from "./runs.js";
import type { ActionType, Entity } from "./schema.js";

/** The first argument of an action that is bound with `bindAction`. */
export interface ActionRun extends Run {
  /** Aborts when the run is cancelled. */
  readonly signal: AbortSignal;
  /** Resolves after the next tick, with its milliseconds. It rejects if the run is cancelled. */
  nextTick(): Promise<number>;
  /** Resolves after this many milliseconds of the world's time. It rejects if the run is cancelled. */
  wait(milliseconds: number): Promise<void>;
}

/** A generator is resumed after each tick, and its `yield` gives the tick's milliseconds. */
export type ActionHandler<A extends ActionType> = (
  run: ActionRun,
  ...args: A["args"]
) => Ending<A> | Generator<void, Ending<A>, number> | PromiseLike<Ending<A>>;

export interface Host {
  /** These two tell the runtime. `end` throws if the value is of the wrong type. */
  end(coroutine: Coroutine, ending: unknown): void;
  fault(coroutine: Coroutine, error: unknown): void;
  report(error: unknown): void;
  /** Calls `resume` in a microtask, once the async functions that were resumed before have gone on. */
  enqueue(resume: () => void): void;
}

interface Waiter {
  /** In microseconds, whose sums are exact. */
  left: number;
  resolve(milliseconds: number): void;
  reject(reason: unknown): void;
}

const tagOf = (value: unknown) => (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];
const ignore = () => {};

export class Coroutine implements ActionRun {
  readonly agent: Entity;
  readonly number: number;
  row: number;
  readonly action: Signature;
  readonly #host: Host;
  #start: (() => unknown) | undefined;
  #generator: Generator<unknown, unknown, number> | undefined;
  #waiters: Waiter[] | undefined;
  #controller: AbortController | undefined;
  #state: "running" | "ended" | "cancelled" = "running";
  #isStepping = false;

  constructor(
    host: Host,
    action: Signature,
    handler: ActionHandler<ActionType>,
    { agent, number, row, args }: Start<unknown[]>,
  ) {
    this.agent = agent;
    this.number = number;
    this.row = row;
    this.action = action;
    this.#host = host;
    this.#start = () => handler(this, ...args);
  }

  // Most runs never ask for it, and it is slow to make.
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#state === "cancelled") this.#controller.abort();
    return this.#controller.signal;
  }

  nextTick(): Promise<number> {
    return this.#after(0);
  }

  wait(milliseconds: number): Promise<void> {
    if (typeof milliseconds !== "number" || Number.isNaN(milliseconds))
      throw mismatch("wait", "a time in milliseconds", milliseconds);
    return this.#after(milliseconds) as Promise<never>;
  }

  /** Starts the run, or resumes it after a tick. */
  step(milliseconds: number): void {
    if (this.#state !== "running") return;
    this.#isStepping = true;
    try {
      if (this.#waiters) this.#wake(this.#waiters, milliseconds);
      if (this.#start) this.#begin(this.#start);
      const next = this.#isCancelled ? undefined : this.#generator?.next(milliseconds);
      if (next?.done) this.#end(next.value);
      else if (next?.value instanceof Promise)
        throw mismatch(`\`${this.action.name}\``, "a bare `yield`, or an async function", next.value);
    } catch (error) {
      this.#fault(error);
    }
    this.#isStepping = false;
    // It has despawned its own agent, for example, and a generator cannot be closed while it runs.
    if (this.#state !== "running") this.#close();
  }

  cancel(): void {
    this.#state = "cancelled";
    this.#controller?.abort();
    for (const { reject } of this.#waiters ?? []) reject(this.signal.reason);
    this.#waiters = undefined;
    if (!this.#isStepping) this.#close();
  }

  get #isCancelled(): boolean {
    return this.#state === "cancelled";
  }

  #begin(start: () => unknown): void {
    this.#start = undefined;
    const result = start();
    if (tagOf(result) === "Generator") {
      this.#generator = result as Generator<unknown, unknown, number>;
    } else if (tagOf(result) === "AsyncGenerator") {
      throw mismatch(`\`${this.action.name}\``, "a generator or an async function, not both", result);
    } else if (typeof (result as PromiseLike<unknown> | undefined)?.then === "function") {
      Promise.resolve(result).then(
        (ending) => this.#end(ending),
        (error: unknown) => this.#fault(error),
      );
    } else {
      this.#end(result);
    }
  }

  #after(milliseconds: number): Promise<number> {
    const promise = new Promise<number>((resolve, reject) => {
      if (this.#state === "running")
        (this.#waiters ??= []).push({ left: Math.round(milliseconds * 1000), resolve, reject });
      else reject(this.#isCancelled ? this.signal.reason : new DOMException("the run has ended", "AbortError"));
    });
    // One that nobody awaits must not end the process when it rejects.
    promise.catch(ignore);
    return promise;
  }

  #wake(waiters: Waiter[], milliseconds: number): void {
    let kept = 0;
    for (const waiter of waiters) {
      waiter.left -= Math.round(milliseconds * 1000);
      if (waiter.left > 0) waiters[kept++] = waiter;
      else this.#host.enqueue(() => this.#resume(waiter, milliseconds));
    }
    waiters.length = kept;
  }

  // Since the tick, the game or an earlier coroutine may have cancelled the run.
  #resume({ resolve, reject }: Waiter, milliseconds: number): void {
    if (this.#isCancelled) reject(this.signal.reason);
    else resolve(milliseconds);
  }

  #end(ending: unknown): void {
    if (this.#state !== "running") return;
    try {
      this.#host.end(this, ending);
      this.#state = "ended";
    } catch (error) {
      this.#fault(error);
    }
  }

  #fault(error: unknown): void {
    if (this.#state === "running") {
      this.#state = "ended";
      this.#host.fault(this, error);
    } else if ((error as Error | undefined)?.name !== "AbortError") {
      this.#host.report(error);
    }
  }

  #close(): void {
    const generator = this.#generator;
    this.#generator = undefined;
    try {
      generator?.return(undefined);
    } catch (error) {
      this.#host.report(error);
    }
  }
}
