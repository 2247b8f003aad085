// Where in the pictures and the source an agent is.
import { EventCode, LineKind, PointKind, placeKey } from "./data.js";
import { placeOf } from "./story.js";
import { enteredState } from "./track.js";

/** @import { Atlas } from "./atlas.js" */
/** @import { Part, Place, Sheet } from "./data.js" */
/** @import { Activity, Moment } from "./story.js" */

/**
 * The sheet of a running behavior, state or named list, and the id of its node there.
 * @param {Atlas} atlas
 * @param {Activity} activity
 * @returns {{sheet: Sheet, node: Part | undefined} | undefined}
 */
export function locate(atlas, { line, parent }) {
  const behavior = line.kind === LineKind.state ? parent?.line : line;
  const sheet =
    behavior?.kind === LineKind.behavior
      ? atlas.variantOf(behavior)
      : atlas.sheets.find(({ sort, name }) => line.kind === LineKind.list && sort === "tasks" && name === line.name);
  const id = `${sheet?.id}${line.kind === LineKind.state ? `/state/${line.name}` : ""}`;
  return sheet && { sheet, node: sheet.elements.find((part) => part.id === id) };
}

/**
 * What explains the moment best: a fault, a rule that fired, the innermost state, or where the task came from.
 * @param {Atlas} atlas
 * @param {Moment} moment
 * @param {string} kind
 * @param {string[]} files
 * @returns {{sheet: Sheet | undefined, place: Place | undefined}}
 */
export function focusOf(atlas, { steps, stack, choice }, kind, files) {
  const fault = steps.find(({ happening }) => happening.code === EventCode.fault);
  /** @type {(places: (Place | undefined)[]) => {sheet: Sheet | undefined, place: Place | undefined}[]} */
  const homes = (places) => places.map((place) => ({ sheet: place && atlas.homeOf(place), place }));
  /** @type {(kind: number) => {sheet: Sheet | undefined, place: Place | undefined}[]} */
  const innermost = (wanted) =>
    stack
      .filter(({ line, isSuspended }) => line.kind === wanted && !isSuspended)
      .reverse()
      .map((activity) => {
        const found = locate(atlas, activity);
        return { sheet: found?.sheet, place: found?.node?.place };
      });
  const own = atlas.sheets.find(({ sort, name }) => sort === "agent" && name === kind);
  const best = [
    ...homes(steps.filter(({ test }) => test?.effect).map(({ test }) => test?.point.place)),
    ...innermost(LineKind.state),
    ...homes([choice?.list.point?.place]),
    ...innermost(LineKind.behavior),
    ...(fault ? homes(steps.map(({ happening }) => happening.point?.place).reverse()) : []),
  ].find(({ sheet }) => sheet && !atlas.isFromLibrary(sheet)) ?? { sheet: own, place: own?.place };
  return { sheet: best.sheet, place: (fault && placeOf(fault.happening, files)) ?? best.place };
}

/**
 * @param {Moment} moment
 * @param {string[]} files
 */
export function marksOf({ steps, choice }, files) {
  /** @type {[Place, string][]} */
  const marks = [];
  for (const { happening, test } of steps) {
    const place = placeOf(happening, files);
    if (place && test) marks.push([place, test.holds > 0 ? "fired" : "checked"]);
    if (place && happening.point?.kind === PointKind.task) marks.push([place, "fired"]);
    if (place && happening.code === EventCode.fault) marks.push([place, "faulted"]);
  }
  if (choice?.task?.point) marks.push([choice.task.point.place, "fired"]);
  return marks;
}

/**
 * Several cells or nodes may share an entry, so its place is not enough.
 * @param {Part} part
 * @param {Sheet} sheet
 * @param {Moment} moment
 */
function givesActiveList(part, sheet, { choice }) {
  const point = choice?.list.point;
  if (!point || !part.place || placeKey(part.place) !== placeKey(point.place)) return false;
  const levels = / (low|medium|high), \S+ (low|medium|high)$/.exec(point.text);
  if (part.sort === "cell") return part.id.endsWith(`/cell/${levels?.[1]}/${levels?.[2]}`);
  if (sheet.sort !== "script" || !point.text.endsWith(` script ${sheet.name} at`)) return false;
  return part.id === `${sheet.id}/all` || part.id === `${sheet.id}/node/${choice.list.value}`;
}

/**
 * A class for each node that the agent is in, or has passed through.
 * @param {Atlas} atlas
 * @param {Sheet} sheet
 * @param {Moment} moment
 */
function nodeStyles(atlas, sheet, { steps, stack, lines }) {
  /** @type {Map<string | undefined, string>} */
  const styles = new Map();
  for (const {
    happening: { point },
  } of steps) {
    const state = point && atlas.homeOf(point.place) === sheet && enteredState(point);
    if (state) styles.set(`${sheet.id}/state/${state.split(".")[1]}`, "passed");
  }
  for (const activity of stack) {
    const found = locate(atlas, activity);
    const style = activity.isSuspended ? "passed" : "active";
    if (found?.sheet === sheet) styles.set(found.node?.id, style);
    if (found && (sheet.sort === "calls" || sheet.sort === "agent")) styles.set(found.sheet.declaration, style);
  }
  for (const { kind, name, value } of lines) {
    if (kind === LineKind.place && sheet.sort === "network") styles.set(`${sheet.id}/node/${value}`, "active");
    if (kind !== LineKind.trait) continue;
    if (sheet.sort === "descriptor") styles.set(`${sheet.id}/${value === name ? name : `${name}.${value}`}`, "active");
    else styles.set(`${name.split(" ").at(-1)}/${value}`, "active");
  }
  return styles;
}

/**
 * A class for some of the sheet's elements.
 * @param {Atlas} atlas
 * @param {Sheet} sheet
 * @param {Moment} moment
 * @param {[Place, string][]} marks
 */
export function lightingOf(atlas, sheet, moment, marks) {
  const nodes = nodeStyles(atlas, sheet, moment);
  /** @type {Map<string, string>} */
  const places = new Map();
  for (const [place, style] of marks) {
    if (places.get(placeKey(place)) !== "fired") places.set(placeKey(place), style);
  }
  const sharesLists = sheet.sort === "personality" || sheet.sort === "script";
  /** @type {Map<number, string>} */
  const styles = new Map();
  let rowsCount = true;
  for (const [index, part] of sheet.elements.entries()) {
    /** @type {string | undefined} */
    let style = part.place && rowsCount ? places.get(placeKey(part.place)) : undefined;
    if (part.sort === "node" || part.sort === "cell") {
      style = givesActiveList(part, sheet, moment) ? "active" : nodes.get(part.id);
      rowsCount = !sharesLists || style !== undefined;
    }
    if (style) styles.set(index, style);
  }
  return styles;
}
