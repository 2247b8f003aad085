// What an agent's lines and events mean: its stack as a tree, and its turn as steps.
import { type Line, callText, isPart, valueText } from "./decoder";
import { EventCode, FrameFlag, LineKind, PartKind, type Point, PointKind, type Recording, lastUpTo } from "./format";
import type { Happening, Track } from "./track";

export interface Activity {
  line: Line;
  text: string;
  parent: Activity | undefined;
  /** Its locals and timers. */
  slots: Line[];
  isSuspended: boolean;
  isInterrupted: boolean;
}

/** A rule, or the condition of an `until` or a `check`. */
export interface Test {
  point: Point;
  values: [name: string, value: string][];
  /** How often it did. */
  holds: number;
  /** Why it did not, unless its condition is the reason. */
  rejection: string;
  /** The transition that it caused. */
  effect?: Point;
  hasFaulted?: boolean;
}

export interface Step {
  happening: Happening;
  test?: Test;
}

/** The list that `manage_tasks` took its running task from, and that task. */
export interface Choice {
  frame: number;
  list: Happening;
  task: Happening | undefined;
}

/** One agent in one frame. */
export interface Moment {
  isPresent: boolean;
  lines: Line[];
  linesBefore: Line[];
  /** A fault clears the stack, so then it is the one from before. */
  stack: Activity[];
  steps: Step[];
  fault: Happening | undefined;
  choice: Choice | undefined;
}

function stackOf(lines: Line[]): Activity[] {
  const stack: Activity[] = [];
  const around: (Activity | undefined)[] = [];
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
    stack.push(
      (around[line.depth] = {
        line,
        text: callText(lines, index),
        parent,
        slots: [],
        isSuspended,
        isInterrupted: false,
      }),
    );
  }
  return stack;
}

function stepsOf(happenings: Happening[]): Step[] {
  const steps: Step[] = [];
  let test: Test | undefined;
  for (const happening of happenings) {
    const { point, place } = happening;
    if (!point) {
      const isInTest =
        place && steps.at(-1)?.test === test && place[0] === test?.point.place[0] && place[1] === test.point.place[1];
      if (test?.holds === 0 && isInTest) test.hasFaulted = true;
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

function lastChoice({ choices: { frames, items } }: Track, recording: Recording, frame: number): Choice | undefined {
  const last = lastUpTo(frames, frame);
  let index = last;
  while (index >= 0 && items[index].point?.kind !== PointKind.list) --index;
  if (index < 0) return undefined;
  // After a jump in time, the agent's task was not chosen here.
  for (let later = frames[index] + 1; later <= frame; ++later) {
    if (recording.frames[later].flags & FrameFlag.afterJump) return undefined;
  }
  return { frame: frames[index], list: items[index], task: index < last ? items[index + 1] : undefined };
}

function isManagedList({ line, parent }: Activity): boolean {
  return line.kind === LineKind.list && isPart(parent?.line, PartKind.manager);
}

// A world that is stopped or changed gets frames between its ticks. If nothing happens in them, the tick still explains it.
function lastTurn(track: Track, { frames }: Recording, frame: number): number {
  const isEmpty = (at: number): boolean =>
    (frames[at].flags & (FrameFlag.betweenTicks | FrameFlag.afterJump)) === FrameFlag.betweenTicks &&
    track.at(at).happenings.length === 0;
  let found = frame;
  while (found > 0 && isEmpty(found)) --found;
  return found;
}

export function momentOf(track: Track, recording: Recording, frame: number): Moment {
  const { lines, isPresent } = track.at(frame);
  const happenings = track.at(lastTurn(track, recording, frame)).happenings;
  const linesBefore = track.at(frame - 1).lines;
  const fault = happenings.find(({ code }) => code === EventCode.fault);
  const [stack, stackBefore] = [stackOf(lines), stackOf(linesBefore)];
  // A task that has just ended still explains the tick.
  const hasTask =
    [...stack, ...stackBefore].some(isManagedList) || happenings.some(({ point }) => point?.kind === PointKind.list);
  const choice = hasTask ? lastChoice(track, recording, frame) : undefined;
  // A script's list is named after the first of its nodes, and the agent may be at another.
  const list = stack.find(isManagedList);
  const node = choice?.list.value;
  if (list && typeof node === "string" && /^[\p{L}\p{N}_]+$/u.test(node))
    list.text = list.text.replace(/: (?!all$).*/, `: ${node}`);
  return {
    isPresent,
    lines,
    linesBefore,
    stack: fault && stackBefore.length > 0 ? stackBefore : stack,
    steps: stepsOf(happenings),
    fault,
    choice,
  };
}
