// Moves chosen agents, with what they own, to another world. docs/transfer.md is the guide.
import { BhvError, handle, mismatch, uint32 } from "./errors.js";
import type { Ptr } from "./exports.js";
import { TRANSFER_ITEM as ITEM, TRANSFER_LOAD_OPTIONS as LOAD, TRANSFER_SAVE_OPTIONS as SAVE } from "./layouts.js";
import {
  arrayAt,
  create,
  i32,
  scoped,
  set32,
  set64,
  temporary,
  temporaryArray,
  temporaryBytes,
  textAt,
  u32,
  u64,
} from "./memory.js";
import type { Parts } from "./parts.js";
import type { Program } from "./program.js";
import { addressOf, wasm, withCallbacks } from "./runtime.js";
import { collect, type LoadOptions, readReset } from "./saves.js";
import type { Entity } from "./schema.js";

const kinds = ["agent", "board", "group", "extern"] as const;
const statuses = ["inside", "outside", "gone"] as const;
const FLAGS = { withoutCode: 1, held: 2, unshared: 4, sameClock: 8 };

export interface TransferOptions {
  /** The ids of boards and groups, made with `new`, that go with the agents. */
  boards?: readonly bigint[];
  groups?: readonly bigint[];
  /** Also takes those that the agents hold or have joined, or only such as nothing else holds. */
  take?: "held" | "unshared";
  /** The bytes are then small, but only load with the program that saved them. */
  withoutCode?: boolean;
}

export interface TransferLoadOptions extends LoadOptions {
  /** The two worlds share a clock, so the time on the way counts for timers. */
  sameClock?: boolean;
  /** The program that saved a transfer without code, if the world runs another. */
  oldProgram?: Program<any>;
}

/** One handle that a transfer has. */
export interface TransferItem {
  readonly kind: (typeof kinds)[number];
  readonly status: (typeof statuses)[number];
  /** Of the agent's kind, the board's type or the extern type. */
  readonly name: string;
  readonly oldId: bigint;
  /** -1 unless it is an agent that existed. */
  readonly oldRow: number;
  /** In the new world. `load` sets it for what is inside, and the game may set it for the others. */
  id: bigint;
  /** In the new world. Set it for each agent that is inside. */
  row: number;
}

function handles(ids: readonly bigint[], place: string): Ptr {
  if (!Array.isArray(ids)) throw mismatch(place, "an array of ids", ids);
  return temporaryArray(ids, 8, (at, id) => set64(at, handle(id, place)));
}

// The items are temporary, and point into the bytes.
function listItems(bytes: Ptr, size: number): { first: Ptr; count: number } {
  const count = create((out, error) => wasm.bhv_transfer_list(bytes, size, 0, 0, out, error));
  const first = temporary(count * ITEM.SIZE);
  create((out, error) => wasm.bhv_transfer_list(bytes, size, first, count, out, error));
  return { first, count };
}

export class Transfers {
  readonly #parts: Parts;

  /** @internal */
  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Leaves the world as it is. */
  save(
    agents: readonly Entity[],
    { boards = [], groups = [], take, withoutCode }: TransferOptions = {},
  ): Uint8Array<ArrayBuffer> {
    if (take !== undefined && take !== "held" && take !== "unshared")
      throw mismatch("take", '"held" or "unshared"', take);
    return collect(this.#parts.core, (world, write, user) => {
      const at = temporary(SAVE.SIZE);
      set32(at + SAVE.size, SAVE.SIZE);
      set32(at + SAVE.boards, handles(boards, "boards"));
      set32(at + SAVE.groups, handles(groups, "groups"));
      set32(at + SAVE.boardCount, boards.length);
      set32(at + SAVE.groupCount, groups.length);
      set32(at + SAVE.flags, (take ? FLAGS[take] : 0) | (withoutCode ? FLAGS.withoutCode : 0));
      return wasm.bhv_transfer_save(world, handles(agents, "agents"), agents.length, at, write, user);
    });
  }

  /** Removes what is inside a transfer from the world that saved it. It cancels the runs, and runs no `exit` block. */
  remove(bytes: Uint8Array): void {
    this.#parts.core.call((world) => wasm.bhv_transfer_remove(world, temporaryBytes(bytes), bytes.length));
    this.#parts.coroutines.settle();
  }

  /** The agents that are inside come first, in the order in which they were given to `save`. */
  list(bytes: Uint8Array): TransferItem[] {
    return scoped(() => {
      const { first, count } = listItems(temporaryBytes(bytes), bytes.length);
      return arrayAt(first, count, ITEM.SIZE, (at) => ({
        kind: kinds[u32(at + ITEM.kind)]!,
        status: statuses[u32(at + ITEM.status)]!,
        name: textAt(u32(at + ITEM.name)),
        oldId: u64(at + ITEM.oldId),
        oldRow: i32(at + ITEM.oldRow),
        id: u64(at + ITEM.id),
        row: i32(at + ITEM.row),
      }));
    });
  }

  /** Adds what is inside. `items` are all those from `list`, and have their new ids before `onReset` is called. */
  load(
    bytes: Uint8Array,
    items: readonly TransferItem[],
    { onReset, sameClock, oldProgram }: TransferLoadOptions = {},
  ): void {
    const { core, inputs, coroutines } = this.#parts;
    core.requireIdle("load");
    inputs.copyAll();
    scoped(() => {
      const copy = temporaryBytes(bytes);
      const { first, count } = listItems(copy, bytes.length);
      if (items.length !== count)
        throw new BhvError("argument", `the transfer has ${count} items, but ${items.length} were given`);
      items.forEach(({ id, row }, index) => {
        set64(first + index * ITEM.SIZE + ITEM.id, handle(id, `the id of item ${index}`));
        if (row !== -1) set32(first + index * ITEM.SIZE + ITEM.row, uint32(row, `the row of item ${index}`));
      });
      let hasIds = false;
      const readIds = () => {
        if (!hasIds) items.forEach((item, index) => (item.id = u64(first + index * ITEM.SIZE + ITEM.id)));
        hasIds = true;
      };
      const reset = (at: Ptr) => {
        readIds();
        onReset!(readReset(at));
      };
      const at = temporary(LOAD.SIZE);
      set32(at + LOAD.size, LOAD.SIZE);
      set32(at + LOAD.onReset, onReset ? addressOf("reset") : 0);
      set32(at + LOAD.oldProgram, oldProgram?.pointer ?? 0);
      set32(at + LOAD.flags, sameClock ? FLAGS.sameClock : 0);
      oldProgram?.retain();
      try {
        withCallbacks(core, { reset }, (user) => {
          set32(at + LOAD.user, user);
          core.check(wasm.bhv_transfer_load(core.world, copy, bytes.length, first, count, at));
        });
      } finally {
        oldProgram?.release();
      }
      readIds();
    });
    coroutines.settle();
  }

  /** Wherever the world holds an item's `oldId`, gives it the `id`. Use it when agents come back. */
  redirect(items: readonly Pick<TransferItem, "kind" | "oldId" | "id">[]): void {
    this.#parts.core.call((world) => {
      const first = temporaryArray(items, ITEM.SIZE, (at, { kind, oldId, id }) => {
        if (!kinds.includes(kind)) throw mismatch("an item's kind", `one of ${kinds.join(", ")}`, kind);
        set32(at + ITEM.kind, kinds.indexOf(kind));
        set64(at + ITEM.oldId, handle(oldId, "oldId"));
        set64(at + ITEM.id, handle(id, "id"));
      });
      return wasm.bhv_transfer_redirect(world, first, items.length);
    });
  }
}
