// An agent's stack, data and messages, and the boards and groups.
import { LineKind, PartKind, lastUpTo } from "./data.js";
import { make, makeButton } from "./dom.js";
import { isPart, valueText } from "./track.js";
import { verbOf } from "./why.js";

/** @import { Child } from "./dom.js" */
/** @import { Activity, Moment } from "./story.js" */
/** @import { Line, Track } from "./track.js" */
/** @import { Guide } from "./why.js" */

const activityStyles = ["behavior", "state", "list", "action", "part"];
const mostMessages = 8;
const mostLines = 2000;

/** @type {[string, number[]][]} */
const sections = [
  ["Variables", [LineKind.variable]],
  ["Inputs", [LineKind.input]],
  ["Descriptors and scripts", [LineKind.trait]],
  ["Place and targets", [LineKind.place, LineKind.target]],
  ["Mailbox", [LineKind.message]],
];

/**
 * Gives whether a line is new, or has a new value.
 * @param {Line[]} lines of the frame before
 * @returns {(line: Line) => boolean}
 */
function changesSince(lines) {
  /** @param {Line} line */
  const key = ({ kind, depth, name, value }) => `${kind} ${depth} ${name} ${value}`;
  const earlier = new Set(lines.map(key));
  return (line) => lines.length > 0 && !earlier.has(key(line));
}

/**
 * @param {Guide} guide
 * @param {Line} line
 * @param {boolean} hasChanged
 */
function factRow(guide, { kind, name, value }, hasChanged) {
  const text = (kind === LineKind.message ? "from " : "") + valueText(value);
  const label = kind === LineKind.timer ? `${name === "after" ? "after: " : ""}due at` : name;
  return make(
    "div",
    `fact${kind <= LineKind.timer ? " slot" : ""}${hasChanged ? " changed" : ""}`,
    make("span", "", ...guide.linked(label)),
    make("b", "", ...guide.linked(text)),
  );
}

/**
 * A state shares its behavior's row, and only what runs side by side is indented: stacks are deep.
 * @param {Activity[]} stack
 * @param {(line: Line) => HTMLElement} fact
 * @param {(activity: Activity) => void} open
 */
function stackRowsOf(stack, fact, open) {
  const root = make("div", "");
  /** Where each one's name is, and where its parts go. @type {Map<Activity | undefined, [HTMLElement, HTMLElement]>} */
  const places = new Map();
  for (const activity of stack) {
    const { line, parent, isSuspended } = activity;
    const [parentRow, parentHome] = places.get(parent) ?? [root, root];
    const isBranch = parent && (parent.isInterrupted || isPart(parent.line, PartKind.parallel));
    const home = isBranch ? parentHome.appendChild(make("div", "branch")) : parentHome;
    if (isSuspended && !parent?.isSuspended) {
      home.classList.add("suspended");
      home.append(make("div", "faint", "suspended"));
    }
    const row = line.kind === LineKind.state && parent ? parentRow : home.appendChild(make("div", "activity"));
    const variant = line.value ? make("small", "", ` as ${line.value}`) : null;
    row.append(makeButton(activityStyles[line.kind], () => open(activity), activity.text, variant));
    home.append(...activity.slots.map(fact));
    places.set(activity, [row, home]);
  }
  return stack.length > 0 ? [root] : [];
}

/**
 * @param {Guide} guide
 * @param {Track} track
 * @param {number} frame
 */
function messageRows(guide, { messages }, frame) {
  const rows = [];
  for (let index = lastUpTo(messages.frames, frame); index >= 0 && rows.length < mostMessages; --index) {
    const message = messages.items[index];
    rows.push(
      make(
        "div",
        messages.frames[index] === frame ? "message changed" : "message",
        guide.tickLink(messages.frames[index]),
        make("span", "", make("span", "faint", `${verbOf(message)} `), ...guide.linked(valueText(message.value))),
      ),
    );
  }
  return rows;
}

/**
 * @param {Guide} guide
 * @param {Track} track
 * @param {number} frame
 * @param {Moment} moment
 * @param {(activity: Activity) => void} open
 * @returns {Child[]}
 */
export function agentDetails(guide, track, frame, { lines, stack, isPresent }, open) {
  const hasChanged = changesSince(track.at(frame - 1).lines);
  /** @param {Line} line */
  const fact = (line) => factRow(guide, line, hasChanged(line));
  /** @type {(heading: string, rows: Child[]) => Child[]} */
  const section = (heading, rows) => (rows.length > 0 ? [make("h3", "", heading), ...rows] : []);
  const stackRows = stackRowsOf(stack, fact, open);
  const status = isPresent
    ? lines.find(({ kind }) => kind === LineKind.status)?.name
    : "not in the recording at this tick";
  return [
    status ? make("p", "note", `The agent is ${status}.`) : null,
    ...section("Stack", stackRows),
    ...sections.flatMap(([heading, kinds]) =>
      section(heading, lines.filter(({ kind }) => kinds.includes(kind)).map(fact)),
    ),
    ...section("Latest messages", messageRows(guide, track, frame)),
  ];
}

/**
 * @param {Guide} guide
 * @param {Track} track
 * @param {number} frame
 * @returns {Child[]}
 */
export function sharedDetails(guide, track, frame) {
  const { lines } = track.at(frame);
  const hasChanged = changesSince(track.at(frame - 1).lines);
  const rows = lines.slice(0, mostLines).map((line) => {
    if (line.kind === LineKind.field) return factRow(guide, line, hasChanged(line));
    if (line.kind === LineKind.member) return make("span", "member", ...guide.linked(valueText(line.value)));
    const sort = line.kind === LineKind.board ? "board" : "group";
    return make("h4", "", `${line.value ? "new " : ""}${sort} `, make("b", "", line.name === sort ? "" : line.name));
  });
  if (lines.length > mostLines) rows.push(make("p", "empty", `And ${lines.length - mostLines} more lines.`));
  return rows.length > 0 ? rows : [make("p", "empty", "There are no boards and no groups.")];
}
