// The runs of actions: how the game learns of them as events, and how it ends them.
import type { Core } from "./core.js";
import { handle, mismatch, OK, resultOf, uint32 } from "./errors.js";
import type { Ptr, Result } from "./exports.js";
import { ANSWER, EVENTS, RUN } from "./layouts.js";
import { allocate, cString, scoped, set32, set64, temporary, u32 } from "./memory.js";
import type { Signature } from "./reflection.js";
import { type Run, RunList, Starts } from "./runs.js";
import { wasm } from "./runtime.js";
import type { ActionType } from "./schema.js";
import { cellOf } from "./values.js";

/** Handle the cancels of all actions before any start. */
export interface Events<Args extends unknown[]> {
  readonly cancels: RunList;
  readonly starts: Starts<Args>;
}

export class Failure<Reason> {
  readonly #reason: Reason | undefined;

  constructor(reason: Reason | undefined) {
    this.#reason = reason;
  }

  get reason(): Reason | undefined {
    return this.#reason;
  }
}

/** What an action returns to fail. Without a reason, an action with `fails` has the zero value. */
export function fail<const Reason = never>(reason?: Reason): Failure<Reason> {
  return new Failure(reason);
}

/** What an action returns to end: its result, or a failure. */
export type Ending<A extends ActionType> = A["result"] | Failure<A["reason"]>;

// No game code runs while the runtime fills this in and we read it, so all worlds share it.
let taken: Ptr = 0;

export function emptyEvents<Args extends unknown[]>(): Events<Args> {
  return { cancels: new RunList(), starts: new Starts() };
}

export function takeEvents<Args extends unknown[]>(core: Core, bound: Signature, events: Events<Args>): Events<Args> {
  const { id, parameters } = core.declarations.actions.own(bound);
  taken ||= allocate(EVENTS.SIZE);
  core.check(wasm.bhv_take_events(core.world, id, taken));
  events.cancels.read(u32(taken + EVENTS.cancels), u32(taken + EVENTS.cancelCount));
  events.starts.read(u32(taken + EVENTS.starts), u32(taken + EVENTS.startCount));
  events.starts.readArguments(core, parameters, u32(taken + EVENTS.args));
  return events;
}

function writeRuns(runs: readonly (Run | undefined)[], first: Ptr, length: number): void {
  for (let index = 0; index < length; ++index) {
    const run = runs[index];
    if (typeof run?.agent !== "bigint") throw mismatch(`run ${index}`, "a run", run);
    set64(first + index * RUN.SIZE + RUN.agent, run.agent);
    set32(first + index * RUN.SIZE + RUN.run, run.number);
  }
}

export function finishMany(core: Core, runs: RunList | readonly Run[], outcome: "success" | "failure"): number {
  if (outcome !== "success" && outcome !== "failure") throw mismatch("the outcome", '"success" or "failure"', outcome);
  if (!(runs instanceof RunList) && !Array.isArray(runs)) throw mismatch("the runs", "a RunList or an array", runs);
  const { length } = runs;
  return scoped(() => {
    const first = temporary(length * RUN.SIZE + 4);
    const ended = first + length * RUN.SIZE;
    if (runs instanceof RunList) runs.write(first);
    else writeRuns(runs, first, length);
    core.check(wasm.bhv_finish_many(core.world, first, length, ANSWER[outcome], ended));
    return u32(ended);
  });
}

function hasEnded(core: Core, result: Result): boolean {
  if (result !== OK && result !== resultOf("stale")) core.check(result);
  return result === OK;
}

/** Gives false if the run has ended already. A value that the action has no type for is ignored. */
export function endRun(core: Core, bound: Signature, run: Run, ending: unknown): boolean {
  const action = core.declarations.actions.own(bound);
  const [agent, number] = [handle(run.agent, "a run's agent"), uint32(run.number, "a run's number")];
  const [answer, type, value] =
    ending instanceof Failure
      ? [ANSWER.failure, action.reason, ending.reason]
      : [ANSWER.success, action.result, ending];
  if (type === null || (value === undefined && answer === ANSWER.failure))
    return hasEnded(core, wasm.bhv_finish(core.world, agent, number, answer));
  return scoped(() => {
    const cell = cellOf(core, type, value, placeOfEnding(action, ending));
    return hasEnded(core, wasm.bhv_finish_with(core.world, agent, number, answer, cString(action.declaration), cell));
  });
}

export function placeOfEnding(action: Signature, ending: unknown): string {
  return `the ${ending instanceof Failure ? "reason" : "result"} of \`${action.name}\``;
}

export function faultRun(core: Core, run: Run, error: unknown): boolean {
  const [agent, number] = [handle(run.agent, "a run's agent"), uint32(run.number, "a run's number")];
  if (!hasEnded(core, wasm.bhv_finish(core.world, agent, number, ANSWER.fault))) return false;
  core.thrown.add(agent, error);
  return true;
}

/** Ends the pending runs of one action. Each method gives false if the run has ended already. */
export class Action<A extends ActionType = ActionType> {
  /** @internal */
  protected readonly core: Core;
  /** @internal */
  protected readonly signature: Signature;

  /** @internal */
  constructor(core: Core, signature: Signature) {
    this.core = core;
    this.signature = signature;
  }

  succeed(run: Run, result: A["result"]): boolean {
    return endRun(this.core, this.signature, run, result);
  }

  fail(run: Run, reason?: A["reason"]): boolean {
    return endRun(this.core, this.signature, run, fail(reason));
  }

  /** In its next turn the agent gets the fault "game", with this error. */
  fault(run: Run, error: unknown): boolean {
    return faultRun(this.core, run, error);
  }
}

export class EventAction<A extends ActionType = ActionType> extends Action<A> {
  readonly #events = emptyEvents<A["args"]>();

  /** The events since the last call, so call it after each tick, and before any reload. It refills the same lists. */
  take(): Events<A["args"]> {
    return takeEvents(this.core, this.signature, this.#events);
  }
}
