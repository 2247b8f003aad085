// Which definition of a behavior each value of a descriptor gets.
import { type CSSProperties, type ReactNode, useState } from "react";
import { type Declared, declarationsInProgram, descriptorValues, isLibrary, usable } from "../model/names";
import { gesture, visit } from "../model/project";
import { canEdit, getState, useStore } from "../model/store";
import { descendants } from "../model/tree";
import type { Entry, Node } from "../model/types";
import { usePlayback } from "../replay/playback";
import { Menu } from "../shell/dialogs";
import { Chip } from "./Chip";

function definitionsOf(kind: string, name: string | undefined): Declared[] {
  return declarationsInProgram(getState()).filter(({ entry }) => entry.kind === kind && entry.name === name);
}

/** For an agent that has this value, and the root of each other descriptor. */
function inherited(definitions: Declared[], value: string, above: string[]): Declared | undefined {
  return [value, ...above.toReversed(), ""]
    .map((each) => definitions.find(({ entry }) => entry.variant === each))
    .find(Boolean);
}

function specialize(from: Declared, value: string): void {
  void gesture("specialize", [from.entry.id], { for: value }, from.file);
}

function open({ file, entry }: Declared): void {
  void visit({ file, id: entry.id });
}

/** The strip above a behavior or a function. */
export function VariantTabs({ node }: { node: Node }): ReactNode {
  useStore((state) => state.files);
  const isEditable = useStore(canEdit);
  const definitions = definitionsOf(node.kind, node.name);
  const offers = (
    isEditable ? declarationsInProgram(getState()).filter(({ entry }) => entry.kind === "descriptor") : []
  )
    .filter(({ file }) => !isLibrary(file))
    .flatMap(({ entry }) => descriptorValues(entry))
    .flatMap(({ value, above }) => {
      const from = inherited(definitions, value, above);
      return from && from.entry.variant !== value ? [{ title: value, run: () => specialize(from, value) }] : [];
    });
  return (
    <>
      {definitions.length > 1 && (
        <span className="joined" role="group" aria-label="Variants">
          {definitions.map((each) => (
            <button
              key={`${each.file} ${each.entry.id}`}
              aria-pressed={each.entry.id === node.id}
              onClick={() => open(each)}
            >
              {each.entry.variant || "default"}
            </button>
          ))}
        </span>
      )}
      <Menu title="Specialize for" items={offers} />
    </>
  );
}

export function DescriptorTree({ node, entry }: { node: Node; entry: Entry }): ReactNode {
  useStore((state) => state.files);
  const isEditable = useStore(canEdit);
  const held = usePlayback(({ descriptors }) => descriptors.get(entry.name));
  const varied = new Set(
    declarationsInProgram(getState()).flatMap((each) =>
      each.entry.variant.includes(`${entry.name}.`) && each.entry.kind === "behavior" ? [each.entry.name] : [],
    ),
  );
  const others = usable(getState(), ["behavior"]).filter(
    (each) => !isLibrary(each.file) && !varied.has(each.entry.name),
  );
  const [extra, setExtra] = useState("");
  const columns = [...new Set([...varied, ...(extra ? [extra] : [])])].map((name) => ({
    name,
    definitions: definitionsOf("behavior", name),
  }));
  const values = [{ value: "", above: [] as string[] }, ...descriptorValues(entry)];
  return (
    <div className="page">
      <table className="variants">
        <thead>
          <tr>
            <th>Value</th>
            {columns.map(({ name }) => (
              <th key={name}>{name}</th>
            ))}
            {isEditable && others.length > 0 && (
              <th>
                <select aria-label="Another behavior" value="" onChange={({ target }) => setExtra(target.value)}>
                  <option value="">Another behavior…</option>
                  {others.slice(0, 500).map((each, index) => (
                    <option key={index}>{each.entry.name}</option>
                  ))}
                </select>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {descendants(node).map((each, index) => {
            const { value, above } = values.at(index) ?? values[0];
            return (
              <tr key={each.id} className={held === each.name ? "active" : ""}>
                <th>
                  <div className="row" style={{ "--depth": index === 0 ? 0 : above.length + 1 } as CSSProperties}>
                    <Chip node={each} />
                  </div>
                </th>
                {columns.map(({ name, definitions }) => {
                  const gets = inherited(definitions, value, above);
                  const isOwn = gets?.entry.variant === value;
                  const combined = definitions.filter(
                    (other) =>
                      value && other.entry.variant !== value && other.entry.variant.split(", ").includes(value),
                  );
                  return (
                    <td key={name}>
                      {[...(gets ? [gets] : []), ...combined].map((other) => (
                        <button
                          key={other.entry.id}
                          className={other !== gets || isOwn ? "link" : "link faint"}
                          onClick={() => open(other)}
                        >
                          {other === gets && !isOwn ? "inherits " : ""}
                          {other.entry.variant || "default"}
                        </button>
                      ))}
                      {isEditable && gets && !isOwn && (
                        <button
                          className="small"
                          aria-label={`Specialize ${name} for ${value}`}
                          onClick={() => specialize(gets, value)}
                        >
                          Specialize
                        </button>
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
