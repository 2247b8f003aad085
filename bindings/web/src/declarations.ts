// Finds a program's declarations by name.
import { BhvError } from "./errors.js";
import { cString, scoped } from "./memory.js";
import type { Declaration, Field, Reflection, Signature } from "./reflection.js";
import { unsigned, wasm } from "./runtime.js";
import type { Schema, Space, Types } from "./schema.js";

function idOf(declaration: string): bigint {
  return unsigned(scoped(() => wasm.bhv_id_of(cString(declaration))));
}

class Table<Entry extends Declaration> {
  readonly #found = new Map<string, Entry>();
  readonly #own = new WeakMap<Entry, Entry>();
  readonly #noun: string;
  readonly #entries: readonly Entry[];
  readonly #expected: ReadonlyMap<string, string>;

  constructor(noun: string, entries: readonly Entry[], expected: Iterable<readonly [string, string]> = []) {
    this.#noun = noun;
    this.#entries = entries;
    this.#expected = new Map(expected);
  }

  withId(id: bigint): Entry | undefined {
    return this.#entries.find((entry) => entry.id === id);
  }

  /** This program's entry for one of any program. A binding outlives a reload, which may renumber an enum's members. */
  own(entry: Entry): Entry {
    let own = this.#own.get(entry);
    if (!own) this.#own.set(entry, (own = this.withId(entry.id) ?? entry));
    return own;
  }

  /** Private declarations of several modules may share a name. Then it takes the whole declaration. */
  get(name: string): Entry {
    let entry = this.#found.get(name);
    if (!entry) this.#found.set(name, (entry = this.#search(name)));
    return entry;
  }

  /** What `get` takes for each entry with this name. */
  keysFor(name: string): string[] {
    const declarations = new Set(this.#entries.filter((each) => each.name === name).map((each) => each.declaration));
    return declarations.size > 1 ? [...declarations] : [name];
  }

  #search(name: string): Entry {
    const expected = this.#expected.get(name);
    const id = idOf(expected ?? name);
    const named = this.#entries.filter((entry) => entry.name === name);
    const exact = (named.length > 0 ? named : this.#entries).find((entry) => entry.id === id);
    if (exact) return exact;
    const [first] = named;
    if (!first) throw new BhvError("not-found", `the program has no ${this.#noun} \`${name}\``);
    const declared = named.map((entry) => `\`${entry.declaration}\``).join(" and ");
    if (expected !== undefined)
      throw new BhvError(
        "type",
        `the game expects \`${expected}\`, but the program declares ${declared}: run \`bhv bind\` again`,
      );
    if (named.every((entry) => entry.id === first.id)) return first;
    throw new BhvError("argument", `the program declares ${declared}: give one of these in place of \`${name}\``);
  }
}

export class Declarations {
  readonly inputs: Table<Field>;
  readonly variables: Table<Field>;
  readonly actions: Table<Signature>;
  readonly functions: Table<Signature>;
  readonly messages: Table<Signature>;
  readonly kinds: Table<Signature>;
  /** By names like "Intel.posts". */
  readonly boards: Table<Field>;

  constructor(reflection: Reflection, schema: Schema<Types> | undefined) {
    const expected = (space: Space) => schema?.declarations[space];
    this.inputs = new Table("input", reflection.inputs, expected("inputs"));
    this.variables = new Table("variable", reflection.variables, expected("variables"));
    this.actions = new Table("action", reflection.actions, expected("actions"));
    this.functions = new Table("function", reflection.functions, expected("functions"));
    this.messages = new Table("message", reflection.messages, expected("messages"));
    this.kinds = new Table("agent", reflection.kinds, expected("kinds"));
    const fields = reflection.types
      .filter(({ kind }) => kind === "board")
      .flatMap((board) => board.fields.map((field) => ({ ...field, name: `${board.name}.${field.name}` })));
    this.boards = new Table("board field", fields, expected("boards"));
  }
}
