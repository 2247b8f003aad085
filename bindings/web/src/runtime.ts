// The one instance of bhv.wasm, and the way from its callbacks to their receivers.
import { BhvError, mismatch } from "./errors.js";
import type { Exports, Ptr, Result } from "./exports.js";

/** The callbacks of wasm/callbacks.cpp, without their `user`. */
export interface Callbacks {
  call(call: Ptr): number;
  cancel(call: Ptr): number;
  log(agent: bigint, text: Ptr): void;
  fault(fault: Ptr): void;
  drop(agent: bigint, message: Ptr): void;
  reset(reset: Ptr): void;
  bind(world: Ptr): Result;
  write(bytes: Ptr, size: number): number;
  reachable(agent: bigint, position: Ptr, node: number): number;
  route(route: Ptr): number;
  send(bytes: Ptr, size: number): bigint;
  receive(bytes: Ptr, size: number): bigint;
  reload(bytes: Ptr, size: number, onReset: Ptr, resetUser: Ptr, error: Ptr): Result;
}

// What each one returns if its receiver throws.
const failures: { [Name in keyof Callbacks]: ReturnType<Callbacks[Name]> } = {
  call: 4,
  cancel: 0,
  log: undefined,
  fault: undefined,
  drop: undefined,
  reset: undefined,
  bind: 2,
  write: 0,
  reachable: 0,
  route: 0,
  send: -1n,
  receive: -1n,
  reload: 2,
};

/** The world on whose behalf a receiver runs. */
export interface Owner {
  callbackDepth: number;
  /** Must not throw. */
  report(error: unknown): void;
}

type Callback = (...values: unknown[]) => unknown;
const receivers: ({ owner: Owner; callbacks: Partial<Callbacks> } | undefined)[] = [];
const freeUsers: number[] = [];

/** Gives the `user` that leads to these callbacks. */
export function register(owner: Owner, callbacks: Partial<Callbacks>): number {
  const user = freeUsers.pop() ?? receivers.length;
  receivers[user] = { owner, callbacks };
  return user;
}

export function unregister(user: number): void {
  receivers[user] = undefined;
  freeUsers.push(user);
}

export function withCallbacks<R>(owner: Owner, callbacks: Partial<Callbacks>, work: (user: number) => R): R {
  const user = register(owner, callbacks);
  try {
    return work(user);
  } finally {
    unregister(user);
  }
}

// An exception that passed through the runtime would leave its world half changed.
function importFor(name: keyof Callbacks) {
  return (user: number, a: unknown, b: unknown, c: unknown, d: unknown, e: unknown) => {
    const { owner, callbacks } = receivers[user]!;
    ++owner.callbackDepth;
    try {
      return (callbacks[name] as Callback)(a, b, c, d, e);
    } catch (error) {
      owner.report(error);
      return failures[name];
    } finally {
      --owner.callbackDepth;
    }
  };
}

// The debug link times callbacks. The C library also imports files and more, which bhv never reaches.
const system = new Proxy<WebAssembly.ModuleImports>(
  {
    clock_time_get(_clock: number, _precision: bigint, time: Ptr) {
      new DataView(wasm.memory.buffer).setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
      return 0;
    },
  },
  { get: (known, name: string) => known[name] ?? (() => /* ENOSYS */ 52) },
);

/** Set once `init` has resolved. */
export let wasm: Exports;

/** WebAssembly hands over each integer as a signed one. */
export function unsigned<Integer extends number | bigint>(value: Integer): Integer {
  return (typeof value === "bigint" ? BigInt.asUintN(64, value) : (value as number) >>> 0) as Integer;
}

export function addressOf(callback: keyof Callbacks): Ptr {
  return wasm[`address_of_${callback}`]!();
}

/** Bytes, or where to get them. Node reads a `file:` URL from the disk. */
export type Source = ArrayBuffer | ArrayBufferView | URL | string;

export async function bytesOf(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source !== "string" && !(source instanceof URL)) throw mismatch("the source", "bytes or a URL", source);
  // A bundler would try to follow an import of node:fs.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && String(source).startsWith("file:")) return files.readFile(new URL(source));
  if (files && !globalThis.location && !/^https?:/.test(String(source))) return files.readFile(source);
  const response = await fetch(source);
  if (!response.ok) throw new BhvError("not-found", `cannot load ${source}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function instantiate(source: Source | WebAssembly.Module): Promise<void> {
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(await bytesOf(source));
  const game = Object.fromEntries(Object.keys(failures).map((name) => [name, importFor(name as keyof Callbacks)]));
  const instance = await WebAssembly.instantiate(module, { game, wasi_snapshot_preview1: system });
  wasm = instance.exports as unknown as Exports;
  wasm["_initialize"]();
}

let starting: Promise<void> | undefined;

/** `Program.load` calls this. Call it before that only if bhv.wasm does not lie beside the package's scripts. */
export function init(source?: Source | WebAssembly.Module): Promise<void> {
  starting ??= instantiate(source ?? new URL("./bhv.wasm", import.meta.url)).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}
