// Where a game stops.
import { type ReactNode, useState } from "react";
import { Combo } from "../forms/Combo";
import { declarationsInProgram } from "../model/names";
import { visit } from "../model/project";
import { getState, sentence } from "../model/store";
import type { Node } from "../model/types";
import { type Breakpoint, run, shownAgent, useLive } from "./live";

const declaredKinds = { action: ["action"], message: ["message"], variable: ["var", "drive"], fault: [] as string[] };
type NamedKind = keyof typeof declaredKinds;

function setBreakpoints(breakpoints: Breakpoint[]): void {
  void run("breakpoints", { breakpoints });
}

function targetOf(
  file: string,
  node: Node,
  isAction: boolean,
): Pick<Breakpoint, "kind" | "file" | "subject"> | undefined {
  if (isAction) return { kind: "action", file: "", subject: node.refers ?? "" };
  if (["state", "rule", "task", "entry"].includes(node.sort) || node.kind === "behavior")
    return { kind: "node", file, subject: node.id };
  const kind = (Object.keys(declaredKinds) as NamedKind[]).find(
    (each) => node.sort === "declaration" && declaredKinds[each].includes(node.kind),
  );
  return kind && { kind, file: "", subject: node.name ?? "" };
}

export function BreakpointButton({ file, node, isAction }: { file: string; node: Node; isAction: boolean }): ReactNode {
  const isGame = useLive(({ mode }) => mode === "game");
  const breakpoints = useLive((state) => state.breakpoints);
  const target = isGame ? targetOf(file, node, isAction) : undefined;
  if (!target) return null;
  const others = breakpoints.filter(
    (each) => each.kind !== target.kind || each.file !== target.file || each.subject !== target.subject,
  );
  const isSet = others.length < breakpoints.length;
  return (
    <button
      aria-pressed={isSet}
      onClick={() => setBreakpoints(isSet ? others : [...others, { ...target, agent: 0, condition: "" }])}
    >
      Break here
    </button>
  );
}

function Adder({ breakpoints }: { breakpoints: Breakpoint[] }): ReactNode {
  const [kind, setKind] = useState<NamedKind>("action");
  const add = (subject: string): void =>
    setBreakpoints([...breakpoints, { kind, file: "", subject, agent: 0, condition: "" }]);
  const names = new Set(
    declarationsInProgram(getState()).flatMap(({ entry }) =>
      declaredKinds[kind].includes(entry.kind) ? [entry.name] : [],
    ),
  );
  return (
    <div className="control">
      <select aria-label="Break on" value={kind} onChange={({ target }) => setKind(target.value as NamedKind)}>
        <option value="action">An action starts</option>
        <option value="message">A message is sent</option>
        <option value="variable">A variable changes</option>
        <option value="fault">An agent faults</option>
      </select>
      {kind === "fault" ? (
        <button className="small" onClick={() => add("")}>
          Add
        </button>
      ) : (
        <select aria-label="Which" value="" onChange={({ target }) => add(target.value)}>
          <option value="">Which?</option>
          {[...names].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </div>
  );
}

export function Breakpoints(): ReactNode {
  const breakpoints = useLive((state) => state.breakpoints);
  const hit = useLive((state) => (state.isStopped ? state.hit : -1));
  return (
    <div id="breakpoints">
      {breakpoints.map((each, index) => {
        const { kind, file, subject, agent, condition, problem } = each;
        const set = (changed: Partial<Breakpoint>): void =>
          setBreakpoints(breakpoints.with(index, { ...each, ...changed }));
        return (
          <div
            key={`${kind} ${file} ${subject} ${index}`}
            className={index === hit ? "breakpoint-row changed" : "breakpoint-row"}
          >
            <div className="control">
              {kind === "node" ? (
                <button className="link" onClick={() => void visit({ file, id: subject })}>
                  {subject.replaceAll("/", " › ")}
                </button>
              ) : (
                <span>{`${kind} ${subject}`}</span>
              )}
              <button
                className="quiet small"
                aria-label="Remove this breakpoint"
                onClick={() => setBreakpoints(breakpoints.toSpliced(index, 1))}
              >
                ×
              </button>
            </div>
            <div className="control">
              <Combo label="Condition" hint="always" value={condition} onCommit={(text) => set({ condition: text })} />
              <label className="flag">
                <input
                  type="checkbox"
                  checked={agent !== 0}
                  onChange={({ target }) => set({ agent: target.checked ? shownAgent() : 0 })}
                />
                {agent === 0 ? "only this agent" : `only #${agent}`}
              </label>
            </div>
            {problem && <p className="problem error">{sentence(problem)}</p>}
          </div>
        );
      })}
      <Adder breakpoints={breakpoints} />
      <p className="empty">For a state, a rule or a task, select it and press “Break here”.</p>
    </div>
  );
}
