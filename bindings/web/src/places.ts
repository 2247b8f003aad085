// Networks, and the levels that fill an `extern network`.
import { flagsOf, type FunctionOptions } from "./callbacks.js";
import type { Core } from "./core.js";
import { BhvError, mismatch, uint32 } from "./errors.js";
import type { Ptr } from "./exports.js";
import { LINK_DATA, NODE_DATA, ROUTE } from "./layouts.js";
import {
  cString,
  f32,
  optionalCString,
  scoped,
  set32,
  set64,
  setF32,
  temporary,
  temporaryArray,
  u32,
} from "./memory.js";
import { addressOf, unsigned, wasm } from "./runtime.js";
import type { NodeId, Types, Vec3 } from "./schema.js";
import { readVec3, writeVec3 } from "./values.js";

export interface Route {
  nextHop: number;
  length: number;
}

export class Places {
  readonly #core: Core;

  /** @internal */
  constructor(core: Core) {
    this.#core = core;
  }

  position(node: NodeId): Vec3 {
    return this.#core.get((world, out) => wasm.bhv_get_node_position(world, uint32(node, "node"), out), readVec3);
  }

  move(node: NodeId, position: Vec3): void {
    this.#core.call((world) =>
      wasm.bhv_move_node(world, uint32(node, "node"), writeVec3(temporary(12), position, "position")),
    );
  }

  /** In this direction only. */
  setLinkOpen(from: NodeId, to: NodeId, isOpen: boolean): void {
    this.#core.call((world) => wasm.bhv_set_link_open(world, uint32(from, "from"), uint32(to, "to"), isOpen ? 1 : 0));
  }

  /** As `next_hop` and `path_length`. */
  route(from: NodeId, to: NodeId): Route {
    return this.#core.get(
      (world, out) => wasm.bhv_get_route(world, uint32(from, "from"), uint32(to, "to"), out, out + 4),
      (out) => ({ nextHop: u32(out), length: f32(out + 4) }),
    );
  }
}

export interface LevelNode<T extends Types = Types> {
  /** The game's own number for the node. */
  key: number;
  position: Vec3;
  /** Like "Level.cover". */
  tags?: readonly T["tag"][];
  /** Which of the network's named nodes it is, such as "Level.exit". */
  name?: T["node"];
}

/** Between two keys. */
export interface LevelLink {
  from: number;
  to: number;
  isOneWay?: boolean;
}

function writeLinks(links: readonly LevelLink[]): Ptr {
  return temporaryArray(links, LINK_DATA.SIZE, (at, { from, to, isOneWay }) => {
    set32(at + LINK_DATA.from, uint32(from, "a link's `from`"));
    set32(at + LINK_DATA.to, uint32(to, "a link's `to`"));
    set32(at + LINK_DATA.isOneWay, isOneWay ? 1 : 0);
  });
}

export class Level<T extends Types = Types> {
  readonly #core: Core;
  readonly #name: string;

  /** @internal */
  constructor(core: Core, name: string) {
    this.#core = core;
    this.#name = name;
  }

  /** Replaces all nodes and links. */
  set(nodes: readonly LevelNode<T>[], links: readonly LevelLink[] = []): void {
    this.#write(wasm.bhv_level_set, nodes, links);
  }

  add(nodes: readonly LevelNode<T>[], links: readonly LevelLink[] = []): void {
    this.#write(wasm.bhv_level_add, nodes, links);
  }

  #write(change: typeof wasm.bhv_level_set, nodes: readonly LevelNode<T>[], links: readonly LevelLink[]): void {
    this.#core.call((world) =>
      change(world, cString(this.#name), this.#writeNodes(nodes), nodes.length, writeLinks(links), links.length),
    );
  }

  /** Removes links, and nodes with all their links. */
  remove(keys: readonly number[], links: readonly LevelLink[] = []): void {
    this.#core.call((world) => {
      const list = temporaryArray(keys, 4, (at, key) => set32(at, uint32(key, "key")));
      return wasm.bhv_level_remove(world, cString(this.#name), list, keys.length, writeLinks(links), links.length);
    });
  }

  node(key: number): NodeId {
    const node = scoped(() => wasm.bhv_level_node(this.#core.world, cString(this.#name), uint32(key, "key")));
    if (node === 0)
      throw new BhvError("not-found", `\`${this.#name}\` is no extern network, or the key ${key} is too large`);
    return unsigned(node);
  }

  key(node: NodeId): number {
    return this.#core.get((world, out) => wasm.bhv_level_key(world, uint32(node, "node"), out), u32);
  }

  /** Answers `next_hop` and `path_length` by keys, or gives null for no path. It must not call the world. */
  setRouter(router: ((from: number, to: number) => Route | null) | null, { independent }: FunctionOptions = {}): void {
    const core = this.#core;
    const route = (at: Ptr) => {
      // The runtime is in the middle of a search, so every call must fail.
      core.isRouting = true;
      try {
        const found = router!(u32(at + ROUTE.from), u32(at + ROUTE.to));
        if (!found) return 0;
        if (typeof found.length !== "number") throw mismatch("a route's length", "a number", found.length);
        set32(at + ROUTE.nextHop, uint32(found.nextHop, "nextHop"));
        setF32(at + ROUTE.length, found.length);
        return 1;
      } finally {
        core.isRouting = false;
      }
    };
    core.bindCallbacks(`router ${this.#name}`, { route }, (world, user) =>
      wasm.bhv_level_set_router(
        world,
        cString(this.#name),
        router ? addressOf("route") : 0,
        user,
        flagsOf({ independent }),
      ),
    );
  }

  #writeNodes(nodes: readonly LevelNode<T>[]): Ptr {
    const bitOf = (tag: string) => this.#core.program.find("tag", tag, wasm.bhv_tag_find);
    return temporaryArray(nodes, NODE_DATA.SIZE, (at, { key, position, tags = [], name }) => {
      set32(at + NODE_DATA.key, uint32(key, "a node's key"));
      writeVec3(at + NODE_DATA.position, position, `the position of node ${key}`);
      set64(
        at + NODE_DATA.tags,
        tags.reduce((bits, tag) => bits | bitOf(tag), 0n),
      );
      set32(at + NODE_DATA.name, optionalCString(name));
    });
  }
}
