// What the user can do to a running agent. In the sandbox, the user is also the game.
import { type ReactNode, useState } from "react";
import { Combo } from "../forms/Combo";
import { declarationsInProgram, descriptorValues, isLibrary, signature } from "../model/names";
import { getState, useStore } from "../model/store";
import type { Entry } from "../model/types";
import { Slider } from "../sheets/Rows";
import { ask } from "../shell/dialogs";
import { valueText } from "./decoder";
import { LineKind } from "./format";
import { change, spawn, useLive } from "./live";
import { usePlayback } from "./playback";

function declared(kind: string): Entry[] {
  return declarationsInProgram(getState()).flatMap(({ file, entry }) =>
    entry.kind === kind && !isLibrary(file) ? [entry] : [],
  );
}

function NumberRow({
  kind,
  name,
  value,
  isWhole,
}: {
  kind: string;
  name: string;
  value: string;
  isWhole: boolean;
}): ReactNode {
  const number = Number(value);
  const most = 10 ** Math.max(Math.ceil(Math.log10(Math.abs(number))), 2);
  const set = (text: string): void => change({ kind, name, value: text });
  return (
    <div className="control">
      <span>{name}</span>
      {Number.isFinite(number) && (
        <Slider
          label={`${name} slider`}
          value={number}
          least={number < 0 ? -most : 0}
          most={most}
          step={isWhole ? 1 : most / 200}
          onCommit={(result) => set(String(result))}
        />
      )}
      <Combo label={name} value={value} onCommit={set} />
    </div>
  );
}

function Inputs(): ReactNode {
  const inputs = useLive((state) => state.inputs);
  return inputs.map(({ name, value, control }) => {
    if (control === "float" || control === "int")
      return <NumberRow key={name} kind="input" name={name} value={value} isWhole={control === "int"} />;
    const set = (text: string): void => change({ kind: "input", name, value: text });
    return (
      <label key={name} className="control">
        <span>{name}</span>
        {control === "bool" ? (
          <input type="checkbox" checked={value === "true"} onChange={({ target }) => set(String(target.checked))} />
        ) : (
          <Combo label={name} value={value} onCommit={set} />
        )}
      </label>
    );
  });
}

function Spawner(): ReactNode {
  const kinds = useLive((state) => state.kinds);
  const add = async (name: string, hasParameters: boolean): Promise<void> => {
    const value = hasParameters
      ? await ask({ title: `Spawn ${name}`, label: "Its values, with commas", hint: "" })
      : "";
    if (value !== undefined) await spawn(name, value);
  };
  return (
    <div className="buttons">
      {kinds.map(({ name, hasParameters }, index) => (
        <button key={index} className="small" onClick={() => void add(name, hasParameters)}>
          Spawn {name}
        </button>
      ))}
      {kinds.length === 0 && <p className="empty">Add an agent with “New”, and give it a behavior.</p>}
    </div>
  );
}

function Actions(): ReactNode {
  const doing = useLive((state) => state.doing);
  return doing.map((name, index) => (
    <div key={index} className="control">
      <code>{name}()</code>
      <span className="joined">
        <button className="small" aria-label={`Let ${name} succeed`} onClick={() => change({ kind: "succeed", name })}>
          Succeed
        </button>
        <button className="small" aria-label={`Let ${name} fail`} onClick={() => change({ kind: "fail", name })}>
          Fail
        </button>
      </span>
    </div>
  ));
}

function Durations(): ReactNode {
  const actions = useLive((state) => state.actions);
  return (
    <details>
      <summary>How many ticks each action takes</summary>
      {actions.map(({ name, ticks }, index) => (
        <div key={index} className="control">
          <span>{name}</span>
          <Combo
            label={`Ticks of ${name}`}
            hint="until you end it"
            value={ticks > 0 ? String(ticks) : ""}
            onCommit={(value) => change({ kind: "takes", name, value })}
          />
        </div>
      ))}
    </details>
  );
}

function Sender(): ReactNode {
  const messages = declared("message");
  const [chosen, setChosen] = useState("");
  const [fields, setFields] = useState("");
  const message = messages.find(({ name }) => name === chosen) ?? messages.at(0);
  return (
    message && (
      <form
        className="control"
        onSubmit={(event) => {
          event.preventDefault();
          change({ kind: "send", name: message.name, value: message.parameters.length > 0 ? fields : "" });
        }}
      >
        <select
          aria-label="Message"
          value={message.name}
          title={signature(message)}
          onChange={({ target }) => setChosen(target.value)}
        >
          {messages.map(({ id, name }) => (
            <option key={id}>{name}</option>
          ))}
        </select>
        {message.parameters.length > 0 && (
          <input
            aria-label="Fields"
            placeholder={message.parameters.map(({ name, type }) => `${name}: ${type}`).join(", ")}
            value={fields}
            onChange={({ target }) => setFields(target.value)}
          />
        )}
        <button className="small">Send</button>
      </form>
    )
  );
}

function Choice({
  kind,
  name,
  value,
  options,
}: {
  kind: string;
  name: string;
  value: string;
  options: [value: string, title: string][];
}): ReactNode {
  return (
    <label className="control">
      <span>{name}</span>
      <select
        aria-label={name}
        value={options.find(([, title]) => title === value)?.[0] ?? ""}
        onChange={({ target }) => change({ kind, name, value: target.value })}
      >
        <option value="" disabled />
        {options.map(([each, title]) => (
          <option key={each} value={each}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Controls(): ReactNode {
  useStore((state) => state.files);
  const isSandbox = useLive(({ mode }) => mode === "sandbox");
  const { moment, descriptors, here } = usePlayback();
  const drives = declared("drive").map(({ name }) => name);
  const nodes = declared("network").flatMap(({ name, members }) =>
    members.map((node): [string, string] => [`${name}.${node}`, node]),
  );
  const valuesOf = (entry: Entry): [string, string][] => [
    [entry.name, entry.name],
    ...descriptorValues(entry).map(({ value }): [string, string] => [
      value.slice(entry.name.length + 1),
      value.slice(value.lastIndexOf(".") + 1),
    ]),
  ];
  return (
    <div id="controls">
      {isSandbox && <Spawner />}
      {moment?.isPresent ? (
        <>
          {isSandbox && <Actions />}
          {isSandbox && <Inputs />}
          {moment.lines.map(
            ({ kind, name, value }) =>
              kind === LineKind.variable &&
              drives.includes(name) && (
                <NumberRow key={name} kind="variable" name={name} value={valueText(value)} isWhole={false} />
              ),
          )}
          {declared("descriptor").map((entry) => (
            <Choice
              key={entry.id}
              kind="descriptor"
              name={entry.name}
              value={descriptors.get(entry.name) ?? entry.name}
              options={valuesOf(entry)}
            />
          ))}
          {nodes.length > 0 && <Choice kind="place" name="Place" value={here} options={nodes} />}
          <Sender />
          <div className="buttons">
            <button className="small" onClick={() => change({ kind: "restart" })}>
              Restart the agent
            </button>
          </div>
        </>
      ) : (
        !isSandbox && <p className="empty">Choose an agent first.</p>
      )}
      {isSandbox && <Durations />}
    </div>
  );
}
