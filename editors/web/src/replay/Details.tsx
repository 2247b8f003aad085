// An agent's stack, data and messages, and the boards and groups. While a world runs, its values can be changed.
import { type CSSProperties, Fragment, type ReactNode, useEffect, useState } from "react";
import { Combo } from "../forms/Combo";
import { visit } from "../model/project";
import { type Line, isPart, valueText } from "./decoder";
import { LineKind, PartKind, type Recording, lastUpTo } from "./format";
import { refOf } from "./lighting";
import { TickLink, linked } from "./links";
import { type Change, change, useLive } from "./live";
import { placesAt, usePlayback } from "./playback";
import type { Activity } from "./story";
import type { Track } from "./track";
import { verbOf } from "./Why";

const activityStyles = ["behavior", "state", "list", "action", "part"];
const mostMessages = 8;
const mostLines = 2000;
const sections: [string, number[]][] = [
  ["Variables", [LineKind.variable]],
  ["Inputs", [LineKind.input]],
  ["Descriptors and scripts", [LineKind.trait]],
  ["Place and targets", [LineKind.place, LineKind.target]],
  ["Mailbox", [LineKind.message]],
];

/** Gives whether a line is new, or has a new value. */
function changesSince(before: Line[]): (line: Line) => boolean {
  const key = ({ kind, depth, name, value }: Line): string => `${kind} ${depth} ${name} ${String(value)}`;
  const earlier = new Set(before.map(key));
  return (line) => before.length > 0 && !earlier.has(key(line));
}

function Fact({
  line: { kind, name, value },
  hasChanged,
  target,
}: {
  line: Line;
  hasChanged: boolean;
  target?: Change;
}): ReactNode {
  const isLive = useLive(({ mode }) => mode !== "none");
  const text = (kind === LineKind.message ? "from " : "") + valueText(value);
  const label = kind === LineKind.timer ? `${name === "after" ? "after: " : ""}due at` : name;
  return (
    <div className={`fact${kind <= LineKind.timer ? " slot" : ""}${hasChanged ? " changed" : ""}`}>
      <span>{linked(label)}</span>
      {isLive && target ? (
        <Combo label={name} value={text} onCommit={(typed) => change({ ...target, value: typed })} />
      ) : (
        <b>{linked(text)}</b>
      )}
    </div>
  );
}

function open(activity: Activity | undefined): void {
  const places = placesAt(usePlayback.getState());
  const ref = places && refOf(places, activity?.line.element);
  if (ref) void visit(ref);
  else if (activity) open(activity.parent);
}

// A state shares its behavior's row, and only what runs side by side is indented: stacks are deep.
function Stack({ stack, hasChanged }: { stack: Activity[]; hasChanged: (line: Line) => boolean }): ReactNode {
  const depths = new Map<Activity | undefined, number>();
  const rows: Activity[][] = [];
  for (const activity of stack) {
    const { line, parent } = activity;
    depths.set(
      activity,
      (depths.get(parent) ?? 0) +
        Number(parent !== undefined && (parent.isInterrupted || isPart(parent.line, PartKind.parallel))),
    );
    if (line.kind === LineKind.state && parent && rows.at(-1)?.[0] === parent) rows.at(-1)?.push(activity);
    else rows.push([activity]);
  }
  return rows.map((row, index) => (
    <div
      key={index}
      className={row[0].isSuspended ? "activity suspended" : "activity"}
      style={{ "--depth": depths.get(row[0]) } as CSSProperties}
    >
      {row.map((activity, at) => (
        <button key={at} className={`plain ${activityStyles[activity.line.kind]}`} onClick={() => open(activity)}>
          {activity.text}
          {activity.line.value && <small> as {valueText(activity.line.value)}</small>}
        </button>
      ))}
      {row[0].isSuspended && !row[0].parent?.isSuspended && <small> suspended</small>}
      {row
        .flatMap(({ slots }) => slots)
        .map((line, at) => (
          <Fact key={at} line={line} hasChanged={hasChanged(line)} />
        ))}
    </div>
  ));
}

function Messages({ track: { messages }, frame }: { track: Track; frame: number }): ReactNode {
  const last = lastUpTo(messages.frames, frame);
  const indices = Array.from({ length: Math.min(last + 1, mostMessages) }, (_, back) => last - back);
  return (
    <>
      {last >= 0 && <h3>Latest messages</h3>}
      {indices.map((index) => (
        <div key={index} className={messages.frames[index] === frame ? "message changed" : "message"}>
          <TickLink frame={messages.frames[index]} /> <span className="faint">{verbOf(messages.items[index])}</span>{" "}
          {linked(valueText(messages.items[index].value))}
        </div>
      ))}
    </>
  );
}

export function AgentDetails(): ReactNode {
  const { moment, track, frame } = usePlayback();
  if (!moment || !track) return <p className="empty">No agent is chosen.</p>;
  const { lines, linesBefore, stack, isPresent, fault } = moment;
  const hasChanged = changesSince(linesBefore);
  const status = isPresent
    ? lines.find(({ kind }) => kind === LineKind.status)?.name
    : "not in the recording at this tick";
  return (
    <div id="agent">
      {status && <p className="note">The agent is {status}.</p>}
      {stack.length > 0 && <h3>{fault ? "Stack before the fault" : "Stack"}</h3>}
      <div id="stack">
        <Stack stack={stack} hasChanged={hasChanged} />
      </div>
      {sections.map(([heading, kinds]) => {
        const own = lines.filter(({ kind }) => kinds.includes(kind));
        return (
          <Fragment key={heading}>
            {own.length > 0 && <h3>{heading}</h3>}
            {own.map((line, index) => (
              <Fact
                key={index}
                line={line}
                hasChanged={hasChanged(line)}
                target={line.kind === LineKind.variable ? { kind: "variable", name: line.name } : undefined}
              />
            ))}
          </Fragment>
        );
      })}
      <Messages track={track} frame={frame} />
    </div>
  );
}

export function Boards({ recording }: { recording: Recording }): ReactNode {
  const frame = usePlayback((state) => state.frame);
  const [track, setTrack] = useState<Track>();
  useEffect(() => {
    const index = recording.tracks.findIndex(({ number }) => number === 0);
    void Promise.resolve(index < 0 ? undefined : usePlayback.getState().openTrack(index)).then(setTrack);
  }, [recording]);
  const lines = track?.at(frame).lines ?? [];
  const hasChanged = changesSince(track?.at(frame - 1).lines ?? []);
  let board: Line | undefined;
  return (
    <div id="shared">
      {lines.slice(0, mostLines).map((line, index) => {
        if (line.kind === LineKind.member)
          return (
            <span key={index} className="member">
              {linked(valueText(line.value))}{" "}
            </span>
          );
        if (line.kind === LineKind.field) {
          const [, field, key] = /^([^[]*)(?:\[(.*)\])?/.exec(line.name) ?? [];
          // A board that was made with `new` has no name to reach it by.
          return (
            <Fact
              key={index}
              line={line}
              hasChanged={hasChanged(line)}
              target={board?.value ? undefined : { kind: "board", name: `${board?.name}.${field}`, key }}
            />
          );
        }
        board = line;
        const sort = line.kind === LineKind.board ? "board" : "group";
        return (
          <h4 key={index}>
            {line.value ? `new ${sort}` : sort} <b>{line.name === sort ? "" : line.name}</b>
          </h4>
        );
      })}
      {lines.length > mostLines && <p className="empty">And {lines.length - mostLines} more lines.</p>}
      {lines.length === 0 && <p className="empty">There are no boards and no groups.</p>}
    </div>
  );
}
