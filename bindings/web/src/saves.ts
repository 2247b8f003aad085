// Saves, checkpoints and hot reload.
import type { Core } from "./core.js";
import { BhvError, mismatch, OK, resultOf } from "./errors.js";
import type { Ptr, Result } from "./exports.js";
import { RELOAD_OPTIONS, RESET } from "./layouts.js";
import { heap, set32, temporary, temporaryBytes, textAt, u32, u64 } from "./memory.js";
import type { Parts } from "./parts.js";
import type { Program } from "./program.js";
import { addressOf, wasm, withCallbacks } from "./runtime.js";
import type { Entity } from "./schema.js";

const resetKinds = ["agent", "activity", "value", "dropped", "input", "progress", "exit"] as const;

/** State that does not fit a changed program. */
export interface Reset {
  readonly kind: (typeof resetKinds)[number];
  readonly agent: Entity;
  /** As the old program called it. */
  readonly name: string;
  /** A sentence for the log. */
  readonly text: string;
}

export interface LoadOptions {
  /** Without it, a call that would lose an agent or a stored value throws the error "loss". */
  onReset?: (reset: Reset) => void;
}

export interface ReloadOptions extends LoadOptions {
  /** Binds what the new program adds or changes. If it throws, the old program goes on with its old bindings. */
  onBind?: () => void;
}

export function readReset(at: Ptr): Reset {
  return {
    kind: resetKinds[u32(at + RESET.kind)]!,
    agent: u64(at + RESET.agent),
    name: textAt(u32(at + RESET.name)),
    text: textAt(u32(at + RESET.text)),
  };
}

export function join(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let end = 0;
  for (const piece of pieces) {
    whole.set(piece, end);
    end += piece.length;
  }
  return whole;
}

/** Gives what a call with a bhv_write has written. */
export function collect(core: Core, call: (world: Ptr, write: Ptr, user: number) => Result): Uint8Array<ArrayBuffer> {
  const pieces: Uint8Array[] = [];
  const write = (bytes: Ptr, size: number) => pieces.push(heap().slice(bytes, bytes + size));
  withCallbacks(core, { write }, (user) => core.call((world) => call(world, addressOf("write"), user)));
  return join(pieces);
}

export function load({ core, inputs, coroutines }: Parts, bytes: Uint8Array, { onReset }: LoadOptions): void {
  core.requireIdle("load");
  inputs.copyAll();
  withCallbacks(core, { reset: (at) => onReset!(readReset(at)) }, (user) =>
    core.call((world) =>
      wasm.bhv_load(world, temporaryBytes(bytes), bytes.length, onReset ? addressOf("reset") : 0, user),
    ),
  );
  coroutines.settle();
}

/** The caller settles the coroutines. */
export function reload(
  { core, inputs, coroutines }: Parts,
  program: Program,
  onBind: (() => void) | undefined,
  reset: ((at: Ptr) => void) | undefined,
): void {
  const tables = [core.callbacks, inputs.columns, coroutines.actions];
  const thrown: unknown[] = [];
  const bind = () => {
    core.nextProgram = program;
    try {
      onBind?.();
      inputs.bindKept(program);
      return OK;
    } catch (error) {
      thrown.push(error);
      return resultOf("argument");
    } finally {
      core.nextProgram = undefined;
    }
  };
  inputs.copyAll();
  const old = core.program;
  program.retain();
  core.programs = [old, program];
  for (const table of tables) table.beginReload();
  let hasSucceeded = false;
  try {
    withCallbacks(core, { bind, reset }, (user) =>
      core.call((world) => {
        const at = temporary(RELOAD_OPTIONS.SIZE);
        set32(at + RELOAD_OPTIONS.size, RELOAD_OPTIONS.SIZE);
        set32(at + RELOAD_OPTIONS.user, user);
        set32(at + RELOAD_OPTIONS.onBind, addressOf("bind"));
        set32(at + RELOAD_OPTIONS.onReset, reset ? addressOf("reset") : 0);
        return wasm.bhv_reload(world, program.pointer, at);
      }),
    );
    hasSucceeded = true;
  } catch (error) {
    throw thrown.length > 0 ? thrown[0] : error;
  } finally {
    for (const table of tables) table.endReload(hasSucceeded);
    core.programs = [hasSucceeded ? program : old];
    (hasSucceeded ? old : program).release();
  }
}

/** A raw copy of a world's state, for any world of the same program. It is much faster than a save. */
export class Checkpoint {
  #pointer: Ptr = 0;
  #program: Program | undefined;

  /** @internal */
  take(core: Core): void {
    this.#pointer = core.get((world, checkpoint) => {
      set32(checkpoint, this.#pointer);
      return wasm.bhv_checkpoint_take(world, checkpoint);
    }, u32);
    core.program.retain();
    this.#program?.release();
    this.#program = core.program;
  }

  /** @internal */
  static restore({ core, inputs, coroutines }: Parts, checkpoint: Checkpoint): void {
    core.requireIdle("restore");
    if (!(checkpoint instanceof Checkpoint)) throw mismatch("restore", "a checkpoint", checkpoint);
    if (checkpoint.#pointer === 0) throw new BhvError("disposed", "the checkpoint has been disposed");
    inputs.copyAll();
    core.call((world) => wasm.bhv_checkpoint_restore(world, checkpoint.#pointer));
    coroutines.settle();
  }

  dispose(): void {
    wasm.bhv_checkpoint_destroy(this.#pointer);
    this.#program?.release();
    this.#pointer = 0;
    this.#program = undefined;
  }
}
