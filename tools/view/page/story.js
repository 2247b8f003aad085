// What an agent's lines and events mean: its stack as a tree, and its turn as steps.
import { FrameFlag, LineKind, PartKind, PointKind, lastUpTo } from "./data.js";
import { callText, isPart, valueText } from "./track.js";

/** @import { Point, Recording } from "./data.js" */
/** @import { Happening, Line, Track } from "./track.js" */

/**
 * @typedef {object} Activity
 * @property {Line} line
 * @property {string} text
 * @property {Activity | undefined} parent
 * @property {Line[]} slots its locals and timers
 * @property {boolean} isSuspended
 * @property {boolean} isInterrupted
 */

/**
 * A rule, or the condition of an `until` or a `check`.
 * @typedef {object} Test
 * @property {Point} point
 * @property {[name: string, value: string][]} values
 * @property {number} holds how often it did
 * @property {string} rejection why it did not, unless its condition is the reason
 * @property {Point} [effect] the transition that it caused
 */

/** @typedef {{happening: Happening, test?: Test}} Step */

/**
 * The list that `manage_tasks` took its running task from, and that task.
 * @typedef {{frame: number, list: Happening, task: Happening | undefined}} Choice
 */

/**
 * One agent in one frame.
 * @typedef {object} Moment
 * @property {boolean} isPresent
 * @property {Line[]} lines
 * @property {Activity[]} stack
 * @property {Step[]} steps
 * @property {Choice | undefined} choice
 */

/** @param {Line[]} lines */
function stackOf(lines) {
  /** @type {Activity[]} */
  const stack = [];
  /** @type {Activity[]} */
  const around = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind > LineKind.timer || line.kind === LineKind.argument) continue;
    const parent = around[line.depth - 1];
    if (line.kind > LineKind.part) {
      parent?.slots.push(line);
      continue;
    }
    // A handler suspends all that comes after it in its state.
    const isSuspended = parent !== undefined && (parent.isSuspended || parent.isInterrupted);
    if (parent && isPart(line, PartKind.interrupt)) parent.isInterrupted = true;
    around[line.depth] = { line, text: callText(lines, index), parent, slots: [], isSuspended, isInterrupted: false };
    stack.push(around[line.depth]);
  }
  return stack;
}

/** @param {Happening[]} happenings */
function stepsOf(happenings) {
  /** @type {Step[]} */
  const steps = [];
  /** @type {Test | undefined} */
  let test;
  for (const happening of happenings) {
    const point = happening.point;
    if (!point) {
      steps.push({ happening });
    } else if (point.kind === PointKind.rule || point.kind === PointKind.check) {
      test = { point, values: [], holds: 0, rejection: "" };
      steps.push({ happening, test });
    } else if (point.kind === PointKind.value) {
      test?.values.push([point.text, valueText(happening.value)]);
    } else if (point.kind <= PointKind.task) {
      if (test?.point.element === point.element) test.effect = point;
      steps.push({ happening });
    } else if (test?.point.element === point.element) {
      if (point.kind === PointKind.held) ++test.holds;
      if (point.kind === PointKind.rejection) test.rejection = point.text;
      if (point.kind === PointKind.falseCondition) test.rejection = "";
    }
  }
  return steps;
}

/**
 * @param {Track} track
 * @param {Recording} recording
 * @param {number} frame
 * @returns {Choice | undefined}
 */
function lastChoice(track, recording, frame) {
  const { frames, items } = track.choices;
  const last = lastUpTo(frames, frame);
  let index = last;
  while (index >= 0 && items[index].point?.kind !== PointKind.list) --index;
  if (index < 0) return undefined;
  // After a jump in time, the agent's task was not chosen here.
  const first = frames[index];
  for (let later = first + 1; later <= frame; ++later) {
    if (recording.frames[later].flags & (FrameFlag.afterLoad | FrameFlag.afterReload)) return undefined;
  }
  return { frame: first, list: items[index], task: index < last ? items[index + 1] : undefined };
}

/**
 * @param {Track} track
 * @param {Recording} recording
 * @param {number} frame
 * @returns {Moment}
 */
export function momentOf(track, recording, frame) {
  const { lines, isPresent, happenings } = track.at(frame);
  const stack = stackOf(lines);
  // A task that has just ended still explains the tick.
  const hasTask = [...stack, ...stackOf(track.at(frame - 1).lines)].some(
    ({ line, parent }) => line.kind === LineKind.list && isPart(parent?.line, PartKind.manager),
  );
  const hasChosen = happenings.some(({ point }) => point?.kind === PointKind.list);
  const choice = hasTask || hasChosen ? lastChoice(track, recording, frame) : undefined;
  return { isPresent, lines, stack, steps: stepsOf(happenings), choice };
}
