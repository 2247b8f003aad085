// The steps of an agent's turn, in words.
import { EventCode, FrameFlag, LineKind, PointKind } from "./data.js";
import { make } from "./dom.js";
import { valueText } from "./track.js";

/** @import { Frame } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @import { Moment, Test } from "./story.js" */
/** @import { Happening } from "./track.js" */

/**
 * What the panels can ask of the player.
 * @typedef {object} Guide
 * @property {(happening: Happening) => void} point shows it in the picture and the source
 * @property {(text: string) => Child[]} linked the text, with the names of agents as links
 * @property {(frame: number) => HTMLElement} tickLink
 */

const verbs = new Map([
  [EventCode.start, "start"],
  [EventCode.success, "success"],
  [EventCode.failure, "failure"],
  [EventCode.cancel, "cancel"],
  [EventCode.sent, "sent"],
  [EventCode.received, "mail"],
  [EventCode.dropped, "dropped"],
  [EventCode.unheard, "unheard"],
  [EventCode.log, "log"],
  [EventCode.fault, "fault"],
]);
const pointVerbs = ["state", "variant", "list", "task"];
const mostSteps = 400;

/** @param {Happening} happening */
export function verbOf({ code, point }) {
  return (point ? pointVerbs[point.kind] : verbs.get(code)) ?? "";
}

/**
 * @param {Guide} guide
 * @param {Happening} happening
 * @param {string} verb
 * @param {Child[]} children
 */
function stepRow(guide, happening, verb, ...children) {
  const row = make("div", `step ${verb}`, make("span", "verb", verb), make("div", "", ...children));
  if (happening.point || happening.code === EventCode.fault) {
    row.classList.add("points");
    row.addEventListener("click", () => guide.point(happening));
  }
  return row;
}

/**
 * @param {Guide} guide
 * @param {Happening} happening
 * @param {{note?: Child, isExplained?: boolean}} extras the second if the rule behind it has a row
 */
function happeningRow(guide, happening, { note = null, isExplained = false } = {}) {
  const value = valueText(happening.value);
  const verb = verbOf(happening);
  const point = happening.point;
  if (!point) return stepRow(guide, happening, verb, make("code", "", ...guide.linked(value)), note);
  if (point.kind === PointKind.list) return stepRow(guide, happening, verb, `${point.text} ${value}`, note);
  if (point.kind === PointKind.task) {
    const roll = value ? make("div", "values", make("span", "", "rolled ", make("b", "", value))) : null;
    return stepRow(guide, happening, verb, make("code", "", point.text), roll);
  }
  const cause = make("span", "faint", isExplained ? "" : point.cause);
  return stepRow(guide, happening, verb, make("b", "", point.text), cause);
}

/**
 * @param {Guide} guide
 * @param {Happening} happening
 * @param {Test} test
 */
function testRow(guide, happening, test) {
  const text = test.point.text;
  const values = make("div", "values");
  for (const [name, value] of test.values.slice(0, mostSteps))
    values.append(make("span", "", `${name} = `, make("b", "", ...guide.linked(value))));
  if (test.point.kind === PointKind.check) return stepRow(guide, happening, "tested", make("code", "", text), values);
  let [verb, remark] = ["no", test.rejection];
  if (test.holds > 0) [verb, remark] = [test.effect ? "fired" : "held", test.holds > 1 ? `${test.holds} times` : ""];
  return stepRow(guide, happening, verb, make("code", "", text), values, remark && make("div", "faint", remark));
}

/**
 * @param {Guide} guide
 * @param {Moment} moment
 */
function stepRows(guide, { steps }) {
  /** @type {Child[]} */
  const rows = [];
  let isBeforeTick = steps.some(({ happening }) => happening.code === EventCode.tickBegins);
  if (isBeforeTick) rows.push(make("h3", "", "Before the tick"));
  let owner = "";
  /** @type {Test | undefined} */
  let lastTest;
  for (const { happening, test } of steps.slice(0, mostSteps)) {
    if (happening.code === EventCode.tickBegins) {
      rows.push(make("h3", "", "In the tick"));
      isBeforeTick = false;
    } else if (happening.code === EventCode.received && !isBeforeTick) {
      rows.push(happeningRow(guide, happening, { note: make("div", "faint", "arrives in the next tick") }));
    } else if (!test) {
      rows.push(happeningRow(guide, happening, { isExplained: happening.point === lastTest?.effect }));
    } else {
      lastTest = test;
      if (test.point.kind === PointKind.rule && test.point.stateName !== owner) {
        owner = test.point.stateName;
        rows.push(make("h4", "", "Rules of ", make("b", "", owner)));
      }
      rows.push(testRow(guide, happening, test));
    }
  }
  if (steps.length > mostSteps) rows.push(make("p", "empty", `And ${steps.length - mostSteps} more steps.`));
  return rows;
}

/**
 * Choices from earlier ticks that bear on this one.
 * @param {Guide} guide
 * @param {Moment} moment
 */
function standingRows(guide, { stack, steps, choice, lines }) {
  const rows = [];
  if (choice && !steps.some(({ happening }) => happening.point === choice.list.point)) {
    const note = make("div", "faint", "chosen in tick ", guide.tickLink(choice.frame));
    rows.push(happeningRow(guide, choice.list, { note }));
    if (choice.task) rows.push(happeningRow(guide, choice.task));
  }
  for (const { line } of stack) {
    if (line.kind !== LineKind.behavior || !line.value) continue;
    if (steps.some(({ happening }) => happening.point?.element === line.element)) continue;
    const text = `${line.name} as ${line.value}`;
    const traits = make("div", "values");
    for (const { kind, name, value } of lines) {
      if (kind === LineKind.trait && String(line.value).split(/, |\./).includes(name))
        traits.append(make("span", "", `${name} is now `, make("b", "", valueText(value))));
    }
    rows.push(stepRow(guide, { code: EventCode.firstPoint, value: "" }, "variant", make("b", "", text), traits));
  }
  return rows.length > 0 ? [make("h3", "", "Chosen earlier"), ...rows] : [];
}

/**
 * @param {Guide} guide
 * @param {Moment} moment
 * @param {Frame} frame
 * @param {boolean} isStripped
 * @returns {Child[]}
 */
export function whyOf(guide, moment, { flags }, isStripped) {
  const notes = [
    flags & FrameFlag.afterLoad ? "The game loaded a save or restored a checkpoint just before this." : "",
    flags & FrameFlag.afterReload ? "The game reloaded the program just before this." : "",
    isStripped ? "The program was built with --strip, so its rules and choices were not recorded." : "",
  ];
  let nothing = "No rule was checked, and nothing started or ended.";
  if (!moment.isPresent) nothing = "The agent is not in the recording at this tick.";
  return [
    ...notes.map((note) => note && make("p", "note", note)),
    ...(moment.steps.length > 0 ? stepRows(guide, moment) : [make("p", "empty", nothing)]),
    ...standingRows(guide, moment),
  ];
}
