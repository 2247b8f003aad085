// Where in the pictures and the source an agent is.
import { EventCode, LineKind, PointKind, TraitKind, placeKey } from "./data.js";

/** @import { Atlas } from "./atlas.js" */
/** @import { Part, Place, Point, Sheet } from "./data.js" */
/** @import { Activity, Moment } from "./story.js" */

/**
 * A place to highlight in the source. A fault has no point.
 * @typedef {{place: Place, style: string, point?: Point}} Mark
 */
/** @typedef {{sheet: Sheet | undefined, place: Place | undefined}} Focus */

/**
 * The sheet of a running behavior, state or named list, and its node there.
 * @param {Atlas} atlas
 * @param {Activity} activity
 * @returns {{sheet: Sheet, node: Part | undefined} | undefined}
 */
export function locate(atlas, { line }) {
  const sheet = line.kind <= LineKind.list ? atlas.homeOf(line.element) : undefined;
  const id = atlas.idInSource(line.element);
  return sheet && { sheet, node: sheet.elements.find(({ sort, element }) => sort === "node" && element === id) };
}

/**
 * What explains the moment best: a fault, a rule that fired, the innermost state, or where the task came from.
 * @param {Atlas} atlas
 * @param {Moment} moment
 * @param {string} kind
 * @returns {Focus}
 */
export function focusOf(atlas, { steps, stack, choice }, kind) {
  const fault = steps.find(({ happening }) => happening.code === EventCode.fault);
  /** @type {(points: (Point | undefined)[]) => Focus[]} */
  const homes = (points) =>
    points.map((point) => ({ sheet: point && atlas.homeOf(point.element), place: point?.place }));
  /** @type {(kind: number) => Focus[]} */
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
    ...homes(steps.filter(({ test }) => test?.effect).map(({ test }) => test?.point)),
    ...innermost(LineKind.state),
    ...homes([choice?.list.point]),
    ...innermost(LineKind.behavior),
    ...(fault ? homes(steps.map(({ happening }) => happening.point).reverse()) : []),
  ].find(({ sheet }) => sheet && !atlas.isFromLibrary(sheet)) ?? { sheet: own, place: own?.place };
  return { sheet: best.sheet, place: fault?.happening.place ?? best.place };
}

/** @param {Moment} moment */
export function marksOf({ steps, choice }) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { happening, test } of steps) {
    const { place, point } = happening;
    if (place && test) marks.push({ place, point, style: test.holds > 0 ? "fired" : "checked" });
    if (place && point?.kind === PointKind.task) marks.push({ place, point, style: "fired" });
    if (place && happening.code === EventCode.fault) marks.push({ place, style: "faulted" });
  }
  const task = choice?.task?.point;
  if (task) marks.push({ place: task.place, point: task, style: "fired" });
  return marks;
}

/**
 * Whether the active list comes from this cell or node.
 * @param {Atlas} atlas
 * @param {Part} part
 * @param {Sheet} sheet
 * @param {Moment} moment
 */
function givesActiveList(atlas, part, sheet, { choice }) {
  const point = choice?.list.point;
  if (!point || !part.element || part.element !== atlas.idInSource(point.element)) return false;
  if (sheet.sort !== "script") return part.sort === "cell";
  // The `all` list has the script's id. Any other entry may have several nodes, and the point's value names one.
  return part.element === sheet.element || part.text === choice.list.value;
}

/**
 * By element id, a class for each node that the agent is in, or has passed through.
 * @param {Atlas} atlas
 * @param {Sheet} sheet
 * @param {Moment} moment
 */
function nodeStyles(atlas, sheet, { steps, stack, lines }) {
  /** @type {Map<number | undefined, string>} */
  const styles = new Map();
  const showsDeclarations = sheet.sort === "calls" || sheet.sort === "agent";
  for (const { happening } of steps) styles.set(atlas.idInSource(happening.point?.enteredState ?? 0), "passed");
  for (const activity of stack) {
    const found = locate(atlas, activity);
    const style = activity.isSuspended ? "passed" : "active";
    if (found?.sheet === sheet) styles.set(found.node?.element, style);
    if (found && showsDeclarations) styles.set(found.sheet.declarationElement, style);
  }
  // The value of these lines is the name of a node, a descriptor's value, a personality or a script.
  for (const { kind, number, name, value } of lines) {
    const isDescriptor = kind === LineKind.trait && number === TraitKind.descriptor;
    const isOnSheet = isDescriptor
      ? sheet.sort === "descriptor" && sheet.name === name
      : kind === LineKind.place && sheet.sort === "network";
    if (isOnSheet)
      styles.set(sheet.elements.find(({ sort, text }) => sort === "node" && text === value)?.element, "active");
    if (kind !== LineKind.trait || isDescriptor || !showsDeclarations) continue;
    const sort = number === TraitKind.personality ? "personality" : "script";
    styles.set(atlas.sheets.find((each) => each.sort === sort && each.name === value)?.element, "active");
  }
  styles.delete(0);
  return styles;
}

/**
 * A class for some of the sheet's elements.
 * @param {Atlas} atlas
 * @param {Sheet} sheet
 * @param {Moment} moment
 * @param {Mark[]} marks
 */
export function lightingOf(atlas, sheet, moment, marks) {
  const nodes = nodeStyles(atlas, sheet, moment);
  /** The rules and tasks, by element id. @type {Map<number, string>} */
  const marked = new Map();
  const faults = new Set();
  for (const { place, point, style } of marks) {
    if (!point) faults.add(placeKey(place));
    const id = point && point.kind !== PointKind.check ? atlas.idInSource(point.element) : 0;
    if (id && marked.get(id) !== "fired") marked.set(id, style);
  }
  const sharesLists = sheet.sort === "personality" || sheet.sort === "script";
  /** @type {Map<number, string>} */
  const styles = new Map();
  let rowsCount = true;
  for (const [index, part] of sheet.elements.entries()) {
    let style = marked.get(part.element);
    if (style !== "fired" && part.place && faults.has(placeKey(part.place))) style = "faulted";
    if (part.sort === "node" || part.sort === "cell") {
      style = givesActiveList(atlas, part, sheet, moment) ? "active" : nodes.get(part.element);
      rowsCount = !sharesLists || style !== undefined;
    }
    if (style && rowsCount) styles.set(index, style);
  }
  return styles;
}
