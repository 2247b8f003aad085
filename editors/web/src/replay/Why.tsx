// The steps of an agent's turn, in words.
import { Fragment, type ReactNode, useEffect, useRef } from "react";
import { visit, visitOffset } from "../model/project";
import { valueText } from "./decoder";
import { EventCode, FrameFlag, LineKind, PointKind, type Recording, agentName } from "./format";
import { refOf } from "./lighting";
import { TickLink, linked } from "./links";
import { placesAt, usePlayback } from "./playback";
import type { Moment, Step, Test } from "./story";
import type { Happening } from "./track";

const eventVerbs = ["", "start", "success", "failure", "cancel", "sent", "mail", "dropped", "log", "fault", "unheard"];
const pointVerbs = ["state", "variant", "list", "task"];
const mostSteps = 400;

export function verbOf({ code, point }: Happening): string {
  return (point ? pointVerbs[point.kind] : eventVerbs[code]) ?? "";
}

function pointAt({ point }: Happening): void {
  const state = usePlayback.getState();
  const places = placesAt(state);
  const ref = places && refOf(places, point?.element);
  if (ref) void visit(ref);
  else if (!point && state.fault) void visitOffset(state.fault.file, state.fault.offset + 1, "elsewhere");
}

function Row({
  happening,
  verb,
  isCurrent,
  children,
}: {
  happening?: Happening;
  verb: string;
  isCurrent?: boolean;
  children: ReactNode;
}): ReactNode {
  const points = happening && (happening.point !== undefined || happening.code === EventCode.fault);
  return (
    <div
      className={`step ${verb}${points ? " points" : ""}`}
      aria-current={isCurrent}
      onClick={({ target }) => points && !(target instanceof Element && target.closest(".link")) && pointAt(happening)}
    >
      {points ? (
        <button className="verb" title="Show it in the picture">
          {verb}
        </button>
      ) : (
        <span className="verb">{verb}</span>
      )}
      <div>{children}</div>
    </div>
  );
}

function Values({ values }: { values: [name: string, value: string][] }): ReactNode {
  return (
    <div className="values">
      {values.slice(0, mostSteps).map(([name, value], index) => (
        <span key={index}>
          {name} = <b>{linked(value)}</b>
        </span>
      ))}
    </div>
  );
}

/** `isExplained` if the rule behind it has a row. */
function happeningText({ point, value }: Happening, isExplained = false): ReactNode {
  const text = valueText(value);
  if (!point) return <code>{linked(text)}</code>;
  if (point.kind === PointKind.list) return `${point.text} ${text}`;
  return point.kind === PointKind.task ? (
    <>
      <code>{point.text}</code> {text && <small>rolled {text}</small>}
    </>
  ) : (
    <>
      <b>{point.text}</b> <span className="faint">{isExplained ? "" : point.cause}</span>
    </>
  );
}

function verdictOf({ point, holds, effect, rejection, hasFaulted }: Test): [verb: string, remark: string] {
  if (hasFaulted) return ["fault", ""];
  if (point.kind === PointKind.check) return ["tested", ""];
  return holds > 0 ? [effect ? "fired" : "held", holds > 1 ? `${holds} times` : ""] : ["no", rejection];
}

function stepRows(steps: Step[], current: number): ReactNode {
  const tickBegins = steps.findIndex(({ happening }) => happening.code === EventCode.tickBegins);
  let owner: string | undefined;
  let lastTest: Test | undefined;
  return steps.slice(0, mostSteps).map(({ happening, test }, index) => {
    if (index === tickBegins) return <h3 key={index}>In the tick</h3>;
    const isNewOwner = test?.point.kind === PointKind.rule && test.point.stateName !== owner;
    if (isNewOwner) owner = test.point.stateName;
    lastTest = test ?? lastTest;
    const isForLater = happening.code === EventCode.received && index > tickBegins;
    const [verb, remark] = test ? verdictOf(test) : [verbOf(happening), isForLater ? "arrives in the next tick" : ""];
    return (
      <Fragment key={index}>
        {index === 0 && tickBegins > 0 && <h3>Before the tick</h3>}
        {isNewOwner && (
          <h4>
            {owner ? (
              <>
                Rules of <b>{owner}</b>
              </>
            ) : (
              "Handlers of the agent"
            )}
          </h4>
        )}
        <Row happening={happening} verb={verb} isCurrent={index === current}>
          {test ? <code>{test.point.text}</code> : happeningText(happening, happening.point === lastTest?.effect)}
          {test && <Values values={test.values} />}
          {remark && <div className="faint">{remark}</div>}
        </Row>
      </Fragment>
    );
  });
}

/** Choices from earlier ticks that bear on this one. */
function Standing({ moment: { stack, steps, choice, lines } }: { moment: Moment }): ReactNode {
  const earlier = choice && !steps.some(({ happening }) => happening.point === choice.list.point) ? choice : undefined;
  const variants = stack.filter(
    ({ line }) =>
      line.kind === LineKind.behavior &&
      line.value &&
      !steps.some(({ happening }) => happening.point?.element === line.element),
  );
  if (!earlier && variants.length === 0) return null;
  return (
    <>
      <h3>Chosen earlier</h3>
      {earlier && (
        <Row happening={earlier.list} verb="list">
          {happeningText(earlier.list)}{" "}
          <span className="faint">
            in tick <TickLink frame={earlier.frame} />
          </span>
        </Row>
      )}
      {earlier?.task && (
        <Row happening={earlier.task} verb="task">
          {happeningText(earlier.task)}
        </Row>
      )}
      {variants.map(({ line }, index) => (
        <Row key={index} verb="variant">
          <b>{`${line.name} as ${valueText(line.value)}`}</b>
          <Values
            values={lines
              .filter(
                ({ kind, name }) => kind === LineKind.trait && valueText(line.value).split(/, |\./).includes(name),
              )
              .map(({ name, value }) => [name, valueText(value)])}
          />
        </Row>
      ))}
    </>
  );
}

export function Why({ recording }: { recording: Recording }): ReactNode {
  const { moment, frame, agent, step } = usePlayback();
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const rows = ["[aria-current=true]", ".fault", ".fired"].map((selector) => list.current?.querySelector(selector));
    rows.find(Boolean)?.scrollIntoView({ block: "nearest" });
  }, [frame, agent, step]);
  const shown = recording.frames.at(frame);
  const subject = recording.tracks.at(agent);
  const isShown = shown && subject && moment;
  return (
    <section aria-label="Why">
      <h2 id="why-title" className="bar">
        <span>Why</span>
        {isShown && (
          <small>{`${agentName(subject)} ${shown.flags & FrameFlag.betweenTicks ? "after" : "in"} tick ${shown.tick}`}</small>
        )}
      </h2>
      <div ref={list} id="why" className="scroller">
        {isShown ? (
          <>
            {(shown.flags & FrameFlag.afterLoad) !== 0 && (
              <p className="note">The game loaded a save or restored a checkpoint just before this.</p>
            )}
            {(shown.flags & FrameFlag.afterReload) !== 0 && (
              <p className="note">The program was reloaded just before this.</p>
            )}
            {recording.programs[shown.program].points.length === 0 && (
              <p className="note">The program was built with --strip, so its rules and choices were not recorded.</p>
            )}
            {stepRows(moment.steps, step)}
            {moment.steps.length > mostSteps && (
              <p className="empty">And {moment.steps.length - mostSteps} more steps.</p>
            )}
            {moment.steps.length === 0 && (
              <p className="empty">
                {moment.isPresent
                  ? "No rule was checked, and nothing started or ended."
                  : "The agent is not in the recording at this tick."}
              </p>
            )}
            <Standing moment={moment} />
          </>
        ) : (
          <p className="empty">This will say why an agent does what it does.</p>
        )}
      </div>
    </section>
  );
}
