// One field of a node's form.
import { type ReactNode } from "react";
import { rename } from "../model/commands";
import { choicesFor } from "../model/names";
import { gesture } from "../model/project";
import { getState } from "../model/store";
import type { Field, Node } from "../model/types";
import { Combo } from "./Combo";
import { Condition } from "./Condition";
import { fitting, useValues } from "./values";

const optionTitles: Record<string, string | undefined> = {
  when: "when a condition holds",
  after: "after some time",
  on: "on an event",
  else: "always",
  sequence: "sequence: in turn, until one fails",
  fallback: "fallback: in turn, until one succeeds",
  priority: "priority: the first that can run",
  all: "all: together, until all succeed",
  race: "race: together, until one ends",
  loop: "loop: again and again",
  atomic: "atomic: no rule breaks in",
  for: "for: succeeds when the time is up",
  within: "within: fails when the time is up",
  cooldown: "cooldown: rests afterwards",
};

export function FieldRow({ file, node, field }: { file: string; node: Node; field: Field }): ReactNode {
  const { key, label, input, text, wants = "", options } = field;
  const [values, askForValues] = useValues(node.id, key);
  const onVisit = input === "value" || input === "condition" ? askForValues : undefined;
  const commit = (result: string): void =>
    void (input === "name" ? rename(node, result) : gesture("set", [node.id], { [key]: result }, file));
  if (input === "flag") {
    return (
      <label className="flag">
        <input type="checkbox" checked={text !== ""} onChange={({ target }) => commit(target.checked ? key : "")} />
        {label}
      </label>
    );
  }
  let control: ReactNode;
  if (input === "condition") {
    control = <Condition field={field} values={values} onCommit={commit} />;
  } else if (input === "documentation") {
    control = (
      <textarea
        key={text}
        aria-label={label}
        rows={Math.min(text.split("\n").length, 5)}
        defaultValue={text}
        onBlur={({ target }) => target.value !== text && commit(target.value)}
      />
    );
  } else if (options) {
    const chosen = text.split(/\s/, 1)[0];
    control = (
      <select aria-label={label} value={chosen} onChange={({ target }) => commit(target.value)}>
        {[...new Set([...options, chosen])].map((option) => (
          <option key={option} value={option}>
            {optionTitles[option] ?? option}
          </option>
        ))}
      </select>
    );
  } else if (input === "value") {
    control = (
      <Combo
        label={label}
        value={text}
        hint={field.optional ? "" : wants}
        choices={() => fitting(values, wants)}
        words={() => values}
        onCommit={commit}
      />
    );
  } else {
    const isEmpty = node.kind === "placeholder";
    control = (
      <Combo
        label={label}
        value={isEmpty ? "" : text}
        hint={isEmpty ? "Choose, or type a new name" : ""}
        choices={input === "choice" ? () => choicesFor(getState(), wants) : undefined}
        onCommit={commit}
      />
    );
  }
  return (
    <div className={input === "condition" ? "field wide" : "field"} onFocus={onVisit} onPointerEnter={onVisit}>
      <span>
        {label} {input === "value" && <small>{wants.replace("|", " or ")}</small>}
      </span>
      {control}
    </div>
  );
}
