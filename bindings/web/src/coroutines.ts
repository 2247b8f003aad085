// Starts, resumes and cancels a world's coroutines, from the events of their actions. None runs inside the runtime.
import { emptyEvents, endRun, type Events, faultRun, takeEvents } from "./actions.js";
import { type Binding, Bindings } from "./bindings.js";
import type { Core } from "./core.js";
import { type ActionHandler, Coroutine, type Host } from "./coroutine.js";
import { BhvError } from "./errors.js";
import type { Signature } from "./reflection.js";
import type { Run } from "./runs.js";
import type { ActionType, Entity } from "./schema.js";

interface BoundAction extends Binding {
  readonly action: Signature;
  readonly handler: ActionHandler<ActionType>;
  readonly events: Events<unknown[]>;
}

export class Coroutines implements Host {
  readonly actions = new Bindings<BoundAction>();
  readonly #core: Core;
  // In the order of their starts.
  readonly #running = new Set<Coroutine>();
  readonly #byAgent = new Map<Entity, Coroutine[]>();
  #queue = Promise.resolve();

  constructor(core: Core) {
    this.#core = core;
  }

  add(action: Signature, handler: ActionHandler<ActionType>): void {
    this.actions.set(action.id, { action, handler, events: emptyEvents(), release() {} });
  }

  /** `bind` binds the action in another way, after which no cancel would reach its coroutines. */
  replace({ id, name }: Signature, bind: () => void): void {
    for (const { action } of this.#running) {
      if (action.id === id)
        throw new BhvError("busy", `\`${name}\` is running, so only \`bindAction\` can bind it again`);
    }
    bind();
    this.actions.set(id, undefined);
  }

  afterTick(milliseconds: number): void {
    if (this.actions.all.length === 0) return;
    this.settle();
    ++this.#core.handlerDepth;
    for (const coroutine of this.#running) coroutine.step(milliseconds);
    --this.#core.handlerDepth;
  }

  /** After any call that may cancel runs. In a callback, the call that is running does it when it ends. */
  settle(): void {
    if (this.#core.callbackDepth > 0 || this.actions.all.length === 0) return;
    const cancelled: Coroutine[] = [];
    for (const { action, events } of this.actions.all) {
      for (const run of takeEvents(this.#core, action, events).cancels) cancelled.push(...this.#remove(run));
    }
    // The starts are known before any `finally` block runs, since that may cancel them.
    for (const { action, handler, events } of this.actions.all) {
      for (const start of events.starts) this.#insert(new Coroutine(this, action, handler, start));
    }
    this.#cancel(cancelled);
  }

  /** While the world still exists, so that their `finally` blocks can use it. */
  cancelAll(): void {
    const all = [...this.#running];
    this.#running.clear();
    this.#byAgent.clear();
    this.#cancel(all);
  }

  setRow(agent: Entity, row: number): void {
    for (const coroutine of this.#byAgent.get(agent) ?? []) coroutine.row = row;
  }

  end(coroutine: Coroutine, ending: unknown): void {
    endRun(this.#core, coroutine.action, coroutine, ending);
    this.#remove(coroutine);
  }

  fault(coroutine: Coroutine, error: unknown): void {
    this.#remove(coroutine);
    try {
      if (!faultRun(this.#core, coroutine, error)) this.report(error);
    } catch (another) {
      this.report(another);
    }
  }

  report(error: unknown): void {
    this.#core.report(error);
  }

  enqueue(resume: () => void): void {
    this.#queue = this.#queue.then(resume);
  }

  #cancel(coroutines: readonly Coroutine[]): void {
    ++this.#core.handlerDepth;
    for (const coroutine of coroutines) coroutine.cancel();
    --this.#core.handlerDepth;
  }

  #insert(coroutine: Coroutine): void {
    this.#running.add(coroutine);
    const others = this.#byAgent.get(coroutine.agent);
    if (others) others.push(coroutine);
    else this.#byAgent.set(coroutine.agent, [coroutine]);
  }

  // Gives the run's coroutine, or nothing.
  #remove({ agent, number }: Run): Coroutine[] {
    const own = this.#byAgent.get(agent) ?? [];
    const index = own.findIndex((each) => each.number === number);
    if (index < 0) return [];
    this.#running.delete(own[index]!);
    if (own.length === 1) this.#byAgent.delete(agent);
    return own.splice(index, 1);
  }
}
