// What the game can ask of one agent, and do to it.
import type { Core } from "./core.js";
import { handle, mismatch, OK, resultOf, uint32 } from "./errors.js";
import type { Ptr, Result } from "./exports.js";
import { ACTIVITY, AGENT_INFO, ANSWER, TARGET } from "./layouts.js";
import {
  cString,
  f32,
  optionalCString,
  optionalTextAt,
  scoped,
  set32,
  temporary,
  textAt,
  u32,
  u64,
  u8,
} from "./memory.js";
import type { Parts } from "./parts.js";
import { addressOf, unsigned, wasm, withCallbacks } from "./runtime.js";
import type { Entity, Name, NodeId, Types, Vec3 } from "./schema.js";
import { cellOf, cellsOf, emptyCells, readCell, readCells, readVec3, writeVec3 } from "./values.js";

export interface AgentInfo {
  readonly kind: string;
  /** 1 for the first agent spawned. */
  readonly number: number;
  readonly row: number;
  readonly pace: number;
  /** Its `here`. */
  readonly node: NodeId;
  readonly position: Vec3;
  readonly isAlive: boolean;
  readonly isPaused: boolean;
  readonly isListening: boolean;
}

const activityKinds = ["behavior", "state", "list", "action"] as const;
const scriptKinds = ["personality", "parent", "target"];

export interface Activity {
  readonly kind: (typeof activityKinds)[number];
  readonly name: string;
  /** How many of the earlier entries contain this one. */
  readonly depth: number;
  /** Of a behavior, such as "Role.Leader". */
  readonly variant: string;
  /** Of a running action: the `number` of its run. */
  readonly run: number | null;
  readonly isSuspended: boolean;
}

export type Mail<T extends Types, Names extends Name<T["messages"]> = Name<T["messages"]>> = {
  [N in Names]: { readonly name: N; readonly sender: Entity; readonly fields: T["messages"][N] };
}[Names];

function scriptKind(kind: string): number {
  if (!scriptKinds.includes(kind)) throw mismatch("the kind of script", '"personality", "parent" or "target"', kind);
  return scriptKinds.indexOf(kind);
}

/** Only a world and an id, so it is cheap to make. Once the agent is despawned, its calls throw the error "stale". */
export class Agent<T extends Types = Types> {
  readonly id: Entity;
  readonly #parts: Parts;
  readonly #core: Core;

  /** @internal */
  constructor(parts: Parts, id: Entity) {
    this.id = handle(id, "an agent");
    this.#parts = parts;
    this.#core = parts.core;
  }

  // ---- Its life. In a callback, these take effect when the tick ends.

  /** False once it is stopped or despawned. */
  get isAlive(): boolean {
    return wasm.bhv_is_alive(this.#core.world, this.id) !== 0;
  }

  stop(): void {
    this.#runCode(wasm.bhv_stop);
  }

  restart(): void {
    this.#runCode(wasm.bhv_restart);
  }

  despawn(): void {
    this.#runCode(wasm.bhv_despawn);
  }

  setRow(row: number): void {
    this.#parts.inputs.followAndCopyRow(uint32(row, "row"));
    this.#core.call((world) => wasm.bhv_set_row(world, this.id, row));
    this.#parts.coroutines.setRow(this.id, row);
  }

  setPaused(isPaused: boolean): void {
    this.#core.call((world) => wasm.bhv_set_paused(world, this.id, isPaused ? 1 : 0));
  }

  /** It takes a turn in every `pace`-th tick. */
  setPace(pace: number): void {
    this.#core.call((world) => wasm.bhv_set_pace(world, this.id, uint32(pace, "pace")));
  }

  // ---- What it is doing

  info(): AgentInfo {
    const ask = (world: Ptr, at: Ptr) => {
      set32(at + AGENT_INFO.size, AGENT_INFO.SIZE);
      return wasm.bhv_get_agent(world, this.id, at);
    };
    const read = (at: Ptr): AgentInfo => ({
      kind: textAt(u32(at + AGENT_INFO.kind)),
      number: u32(at + AGENT_INFO.number),
      row: u32(at + AGENT_INFO.row),
      pace: u32(at + AGENT_INFO.pace),
      node: u32(at + AGENT_INFO.node),
      position: readVec3(at + AGENT_INFO.position),
      isAlive: u8(at + AGENT_INFO.isAlive) !== 0,
      isPaused: u8(at + AGENT_INFO.isPaused) !== 0,
      isListening: u8(at + AGENT_INFO.isListening) !== 0,
    });
    return this.#core.get(ask, read, AGENT_INFO.SIZE);
  }

  /** Outermost first. */
  activities(): Activity[] {
    const read = (at: Ptr): Activity => ({
      kind: activityKinds[u32(at + ACTIVITY.kind)]!,
      name: textAt(u32(at + ACTIVITY.name)),
      depth: u32(at + ACTIVITY.depth),
      variant: textAt(u32(at + ACTIVITY.variant)),
      run: u32(at + ACTIVITY.isRunning) === 0 ? null : u32(at + ACTIVITY.run),
      isSuspended: u32(at + ACTIVITY.isSuspended) !== 0,
    });
    return this.#core.list((world, ...rest) => wasm.bhv_get_activities(world, this.id, ...rest), ACTIVITY.SIZE, read);
  }

  /** `name` is like "Combat" or "Combat.Fire". */
  isIn(name: T["activity"]): boolean {
    return this.#core.get((world, out) => wasm.bhv_is_in(world, this.id, cString(name), out), u32) !== 0;
  }

  isDoing(action: Name<T["actions"]>): boolean {
    return this.#core.get((world, out) => wasm.bhv_is_doing(world, this.id, cString(action), out), u32) !== 0;
  }

  /** Of its `do once`. */
  outcome(): "running" | "success" | "failure" {
    const answer = this.#core.get((world, out) => wasm.bhv_get_outcome(world, this.id, out), u32);
    return answer === ANSWER.running ? "running" : answer === ANSWER.success ? "success" : "failure";
  }

  // ---- Its data

  /** Reads a `var` or a `drive`. */
  get<N extends Name<T["variables"]>>(name: N): T["variables"][N] {
    const variable = this.#core.declarations.variables.get(name);
    return scoped(() => {
      const cell = emptyCells([variable]);
      this.#core.check(wasm.bhv_get_variable_by_id(this.#core.world, this.id, variable.id, cell));
      return readCell(this.#core, variable.type, cell) as T["variables"][N];
    });
  }

  set<N extends Name<T["variables"]>>(name: N, value: T["variables"][N]): void {
    const { id, type } = this.#core.declarations.variables.get(name);
    this.#core.call((world) => wasm.bhv_set_variable_by_id(world, this.id, id, cellOf(this.#core, type, value, name)));
  }

  /** `value` is like "Role.Sniper", or "Role" for the root. */
  become(value: T["descriptorValue"]): void {
    this.#core.call((world) => wasm.bhv_set_descriptor(world, this.id, cString(value)));
  }

  /** "Sniper" for "Role". */
  descriptor<N extends Name<T["descriptors"]>>(name: N): T["descriptors"][N] {
    const value = this.#core.get((world, out) => wasm.bhv_get_descriptor(world, this.id, cString(name), out), u32);
    return textAt(value) as T["descriptors"][N];
  }

  /** As the statement `use`. Null is `none`. */
  use<K extends Name<T["scripts"]>>(kind: K, name: (T["scripts"][K] & string) | null): void {
    this.#core.call((world) => wasm.bhv_set_script(world, this.id, scriptKind(kind), optionalCString(name)));
    this.#parts.coroutines.settle();
  }

  script<K extends Name<T["scripts"]>>(kind: K): T["scripts"][K] | null {
    const name = this.#core.get((world, out) => wasm.bhv_get_script(world, this.id, scriptKind(kind), out), u32);
    return optionalTextAt(name) as T["scripts"][K] | null;
  }

  addTarget(target: Entity, importance: number): void {
    if (typeof importance !== "number") throw mismatch("importance", "a number", importance);
    this.#core.call((world) => wasm.bhv_add_target(world, this.id, handle(target, "target"), importance));
  }

  removeTarget(target: Entity): void {
    this.#core.call((world) => wasm.bhv_remove_target(world, this.id, handle(target, "target")));
  }

  targets(): { agent: Entity; importance: number }[] {
    const read = (at: Ptr) => ({ agent: u64(at + TARGET.agent), importance: f32(at + TARGET.importance) });
    return this.#core.list((world, ...rest) => wasm.bhv_get_targets(world, this.id, ...rest), TARGET.SIZE, read);
  }

  place(node: NodeId): void {
    this.#core.call((world) => wasm.bhv_place(world, this.id, uint32(node, "node")));
  }

  /** Its `here` becomes the nearest node of the network that `isReachable` accepts, or without a network `none`. */
  placeAt(position: Vec3, network?: T["network"], isReachable?: (node: NodeId) => boolean): void {
    withCallbacks(
      this.#core,
      { reachable: (_agent, _position, node) => (isReachable!(unsigned(node)) ? 1 : 0) },
      (user) =>
        this.#core.call((world) => {
          const at = writeVec3(temporary(12), position, "position");
          return wasm.bhv_place_at(
            world,
            this.id,
            at,
            optionalCString(network),
            isReachable ? addressOf("reachable") : 0,
            user,
          );
        }),
    );
    this.#parts.coroutines.settle();
  }

  // ---- Its mail

  /** Sends a message to this agent. */
  send<N extends Name<T["messages"]>>(name: N, ...fields: T["messages"][N]): void {
    this.sendFrom(0n, name, ...fields);
  }

  sendFrom<N extends Name<T["messages"]>>(sender: Entity, name: N, ...fields: T["messages"][N]): void {
    const { id, parameters } = this.#core.declarations.messages.get(name);
    this.#core.call((world) =>
      wasm.bhv_send_by_id(world, handle(sender, "sender"), this.id, id, cellsOf(this.#core, name, parameters, fields)),
    );
  }

  /** While it is on, `receive` gives a copy of each message that is sent to this agent. */
  setListening(isListening: boolean): void {
    this.#core.call((world) => wasm.bhv_set_listening(world, this.id, isListening ? 1 : 0));
  }

  /** Takes the oldest message, or the oldest with this name. */
  receive<N extends Name<T["messages"]> = Name<T["messages"]>>(name?: N): Mail<T, N> | null {
    const core = this.#core;
    if (name === undefined) {
      const next = optionalTextAt(wasm.bhv_next_message(core.world, this.id));
      for (const key of next === null ? [] : core.declarations.messages.keysFor(next)) {
        const mail = this.receive(key as N);
        if (mail) return mail;
      }
      return null;
    }
    const { declaration, parameters } = core.declarations.messages.get(name);
    return scoped(() => {
      const [sender, cells] = [temporary(8), emptyCells(parameters)];
      const result = wasm.bhv_receive(core.world, this.id, cString(declaration), sender, cells);
      if (result === resultOf("not-found")) return null;
      core.check(result);
      return { name, sender: u64(sender), fields: readCells(core, parameters, cells) } as Mail<T, N>;
    });
  }

  // Its `exit` blocks and its statements may read inputs. A column that has lost its row must not prevent a despawn.
  #runCode(call: (world: Ptr, agent: bigint) => Result): void {
    scoped(() => {
      const info = temporary(AGENT_INFO.SIZE);
      set32(info + AGENT_INFO.size, AGENT_INFO.SIZE);
      // An independent callback may stop another agent, though it cannot ask about it.
      if (wasm.bhv_get_agent(this.#core.world, this.id, info) === OK)
        this.#parts.inputs.copyRow(u32(info + AGENT_INFO.row));
    });
    this.#core.check(call(this.#core.world, this.id));
    this.#parts.coroutines.settle();
  }
}
