import { mismatch, uint32 } from "./errors.js";
import type { Ptr } from "./exports.js";
import { SPAWN_OPTIONS } from "./layouts.js";
import { cString, optionalCString, set32, temporary, temporaryArray, u64 } from "./memory.js";
import type { Parts } from "./parts.js";
import { wasm } from "./runtime.js";
import type { Entity, NodeId, Types, Vec3 } from "./schema.js";
import { cellsOf, writeVec3 } from "./values.js";

export interface SpawnOptions<T extends Types = Types, Args = unknown[]> {
  /** Its index in the inputs. 0 by default. */
  row?: number;
  /** All of them, or none for their defaults. */
  args?: Args;
  /** Where it begins: a node, or a position with an optional network. */
  node?: NodeId;
  position?: Vec3;
  network?: T["network"];
  /** Values like "Role.Leader", which replace those of the kind. */
  descriptors?: readonly T["descriptorValue"][];
}

export function spawn({ core, inputs, coroutines }: Parts, kind: string, options: SpawnOptions): Entity {
  const { id, parameters } = core.declarations.kinds.get(kind);
  // Any other value would pass for the defaults, and so `spawn(kind, 3)` would take the row 0.
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw mismatch("the options of `spawn`", "an object such as { row, args }", options);
  const { row = 0, args = [], node = 0, position, network, descriptors = [] } = options;
  inputs.followAndCopyRow(uint32(row, "row"));
  const call = (world: Ptr, agent: Ptr) => {
    const at = temporary(SPAWN_OPTIONS.SIZE);
    set32(at + SPAWN_OPTIONS.size, SPAWN_OPTIONS.SIZE);
    set32(at + SPAWN_OPTIONS.row, row);
    if (args.length > 0) set32(at + SPAWN_OPTIONS.args, cellsOf(core, kind, parameters, args));
    set32(at + SPAWN_OPTIONS.node, uint32(node, "node"));
    if (position) set32(at + SPAWN_OPTIONS.position, writeVec3(temporary(12), position, "position"));
    set32(at + SPAWN_OPTIONS.network, optionalCString(network));
    set32(
      at + SPAWN_OPTIONS.descriptors,
      temporaryArray(descriptors, 4, (item, value) => set32(item, cString(value))),
    );
    set32(at + SPAWN_OPTIONS.descriptorCount, descriptors.length);
    return wasm.bhv_spawn_by_id(world, id, at, agent);
  };
  const agent = core.get(call, u64);
  // Its statements may have called a function that has stopped another agent.
  coroutines.settle();
  return agent;
}
