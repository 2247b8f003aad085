// Where in the pictures and the source an agent is.
import { getState } from "../model/store";
import { declarationId } from "../model/tree";
import { isLibrary } from "../model/names";
import type { Ref } from "../model/types";
import { valueText } from "./decoder";
import { LineKind, type Places, PointKind, TraitKind } from "./format";
import type { Moment, Step } from "./story";

export type Light = "active" | "passed" | "fired" | "checked" | "faulted";

export interface Lighting {
  /** By `lightKey`. */
  lights: ReadonlyMap<string, Light>;
  fault: { file: string; offset: number } | undefined;
  /** The personality's cell, and the script's node, that the active list comes from. */
  cell: number;
  listNode: string;
  here: string;
  descriptors: ReadonlyMap<string, string>;
}

export const unlit: Lighting = {
  lights: new Map(),
  fault: undefined,
  cell: -1,
  listNode: "",
  here: "",
  descriptors: new Map(),
};

export function lightKey(file: string, id: string): string {
  return `${file}\n${id}`;
}

export function refOf({ byId, paths }: Places, element: number | undefined): Ref | undefined {
  const place = byId[element ?? 0];
  return place && { file: paths[place[0]], id: place[1] };
}

/** Only in the very text that ran. */
export function faultIn({ fault }: Moment, { source, paths }: Places): Lighting["fault"] {
  if (!fault?.place || source !== "same") return undefined;
  const [index, line, column] = fault.place;
  const text = getState().files.get(paths[index])?.text;
  if (text === undefined) return undefined;
  const start = text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  return { file: paths[index], offset: Math.min(start + column - 1, text.length) };
}

/** `steps` are those of the turn that have been taken so far. */
export function lightingOf(moment: Moment, steps: Step[], places: Places): Lighting {
  const lights = new Map<string, Light>();
  const light = (element: number | undefined, style: Light): void => {
    const ref = refOf(places, element);
    if (ref && lights.get(lightKey(ref.file, ref.id)) !== "fired") lights.set(lightKey(ref.file, ref.id), style);
  };
  const { stack, choice, lines } = moment;
  for (const { happening, test } of steps) {
    light(happening.point?.enteredState, "passed");
    if (test) light(test.point.element, test.hasFaulted ? "faulted" : test.holds > 0 ? "fired" : "checked");
    if (happening.point?.kind === PointKind.task) light(happening.point.element, "fired");
  }
  // The stack is as the turn has left it.
  for (const { line, isSuspended } of steps.length === moment.steps.length ? stack : [])
    light(line.element, isSuspended ? "passed" : "active");
  light(choice?.list.point?.element, "active");
  light(choice?.task?.point?.element, "fired");
  const traits = lines.filter(({ kind, number }) => kind === LineKind.trait && number === TraitKind.descriptor);
  return {
    lights,
    fault: faultIn(moment, places),
    cell: places.byId[choice?.list.point?.element ?? 0]?.[2] ?? -1,
    listNode: valueText(choice?.list.value ?? ""),
    here: valueText(lines.find(({ kind, name }) => kind === LineKind.place && name === "here")?.value ?? ""),
    descriptors: new Map(traits.map(({ name, value }) => [name, valueText(value)])),
  };
}

/** What explains the moment best: a rule that faulted or fired, the innermost state, or where the task came from. */
export function focusOf({ steps, stack, choice }: Moment, places: Places): Ref | undefined {
  const innermost = (kind: number): number[] =>
    stack.flatMap(({ line, isSuspended }) => (line.kind === kind && !isSuspended ? [line.element] : [])).reverse();
  const elements = [
    ...steps.flatMap(({ test }) => (test?.hasFaulted ? [test.point.element] : [])),
    ...steps.flatMap(({ test }) => (test?.effect ? [test.point.element] : [])),
    ...innermost(LineKind.state),
    choice?.list.point?.element,
    ...innermost(LineKind.behavior),
  ];
  const refs = elements.flatMap((element) => refOf(places, element) ?? []).filter(({ file }) => !isLibrary(file));
  // In the editor, the picture stays for as long as the agent is in it.
  const { sheet, hasServer } = getState();
  const shown = hasServer
    ? refs.find(({ file, id }) => file === sheet?.file && declarationId(id) === sheet.node.id)
    : undefined;
  return shown ?? refs.at(0);
}
