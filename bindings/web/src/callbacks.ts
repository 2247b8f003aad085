// Functions and actions that the runtime calls in the middle of an agent's turn.
import { type Ending, Failure, placeOfEnding } from "./actions.js";
import type { Core } from "./core.js";
import { BhvError, requireFunction } from "./errors.js";
import type { Ptr } from "./exports.js";
import type { Inputs } from "./inputs.js";
import { ANSWER, CALL, FLAG } from "./layouts.js";
import { cString, u32, u64 } from "./memory.js";
import type { Signature } from "./reflection.js";
import type { Run } from "./runs.js";
import { addressOf, unsigned, wasm } from "./runtime.js";
import type { ActionType, Entity } from "./schema.js";
import { readCells, writeCell } from "./values.js";

/** A polled action returns this to be called again in its agent's next turn. */
export const RUNNING: unique symbol = Symbol("running");
/** A polled action returns this to be called no more. The game ends the run later. */
export const PENDING: unique symbol = Symbol("pending");

/** The agent that calls an `extern fn`. */
export interface Caller {
  readonly agent: Entity;
  readonly row: number;
}

export interface Poll extends Run {
  readonly isFirst: boolean;
}

export type PolledAction<A extends ActionType> = (
  run: Poll,
  ...args: A["args"]
) => Ending<A> | typeof RUNNING | typeof PENDING;

export interface FunctionOptions {
  /** It touches only the data of its own agent, so that agents may take their turns in a faster order. */
  independent?: boolean;
}

export interface EventOptions {
  /** The game saves and restores the state of the runs itself, so a load or a restore does not cancel them. */
  keepRunning?: boolean;
}

export interface PollOptions extends FunctionOptions, EventOptions {
  cancel?: (run: Run) => void;
}

type Handler = (caller: never, ...args: any[]) => unknown;

export function flagsOf({ independent, keepRunning }: PollOptions): number {
  return (independent ? FLAG.independent : 0) | (keepRunning ? FLAG.keepRunning : 0);
}

function runOf(call: Ptr): Poll {
  return {
    agent: u64(call + CALL.agent),
    number: unsigned(wasm.bhv_call_run(call)),
    row: u32(call + CALL.row),
    isFirst: u32(call + CALL.first) !== 0,
  };
}

function answerOf(core: Core, signature: Signature, call: Ptr, ending: unknown): number {
  if (ending instanceof Promise || Object.prototype.toString.call(ending) === "[object Generator]") {
    if (ending instanceof Promise) ending.catch((error: unknown) => core.report(error));
    throw new BhvError(
      "type",
      `\`${signature.name}\` must answer at once: only \`bindAction\` takes generators and async functions`,
    );
  }
  if (!(ending instanceof Failure)) {
    if (signature.result)
      writeCell(core, signature.result, u32(call + CALL.result), ending, placeOfEnding(signature, ending));
    return ANSWER.success;
  }
  if (signature.reason && ending.reason !== undefined)
    writeCell(core, signature.reason, u32(call + CALL.reason), ending.reason, placeOfEnding(signature, ending));
  return ANSWER.failure;
}

// The agent's turn goes on afterwards, and must see what the game has just changed in its row.
function inTurn(core: Core, inputs: Inputs, work: (call: Ptr) => number, onError: (call: Ptr, error: unknown) => void) {
  return (call: Ptr): number => {
    const outer = core.pointer;
    core.pointer = u32(call + CALL.world);
    try {
      const answer = work(call);
      inputs.copyRow(u32(call + CALL.row));
      return answer;
    } catch (error) {
      onError(call, error);
      return ANSWER.fault;
    } finally {
      core.pointer = outer;
    }
  };
}

function faulting(core: Core) {
  return (call: Ptr, error: unknown) => core.thrown.add(u64(call + CALL.agent), error);
}

export function bindFunction(
  core: Core,
  inputs: Inputs,
  bound: Signature,
  handler: Handler,
  { independent }: FunctionOptions,
): void {
  requireFunction(handler, `the binding of \`${bound.name}\``);
  const work = (call: Ptr) => {
    const signature = core.declarations.functions.own(bound);
    const caller: Caller = { agent: u64(call + CALL.agent), row: u32(call + CALL.row) };
    const result = handler(caller as never, ...readCells(core, signature.parameters, u32(call + CALL.args)));
    if (result instanceof Failure) throw new BhvError("type", `\`${signature.name}\` is a function, and cannot fail`);
    return answerOf(core, signature, call, result);
  };
  core.bindCallbacks(`function ${bound.id}`, { call: inTurn(core, inputs, work, faulting(core)) }, (world, user) =>
    wasm.bhv_bind_function(world, cString(bound.declaration), addressOf("call"), user, flagsOf({ independent })),
  );
}

export function bindPolled(core: Core, inputs: Inputs, bound: Signature, handler: Handler, options: PollOptions): void {
  requireFunction(handler, `the binding of \`${bound.name}\``);
  const { cancel } = options;
  const poll = (call: Ptr) => {
    const signature = core.declarations.actions.own(bound);
    const ending = handler(runOf(call) as never, ...readCells(core, signature.parameters, u32(call + CALL.args)));
    if (ending === RUNNING) return ANSWER.running;
    return ending === PENDING ? ANSWER.pending : answerOf(core, signature, call, ending);
  };
  const stop = (call: Ptr) => {
    cancel?.(runOf(call));
    return ANSWER.success;
  };
  const callbacks = {
    call: inTurn(core, inputs, poll, faulting(core)),
    cancel: inTurn(core, inputs, stop, (_, error) => core.report(error)),
  };
  core.bindCallbacks(bound.id, callbacks, (world, user) =>
    wasm.bhv_bind_action(
      world,
      cString(bound.declaration),
      addressOf("call"),
      cancel ? addressOf("cancel") : 0,
      user,
      flagsOf(options),
    ),
  );
}
