// A condition as a row for each comparison, with pickers that offer only what fits the other side.
import type { ReactNode } from "react";
import { choicesFor } from "../model/names";
import { getState } from "../model/store";
import type { Field, Suggestion, Term } from "../model/types";
import { Combo } from "./Combo";
import { fitting, isNumber } from "./values";

const relationTitles: Record<string, string> = {
  "": "holds",
  "<": "<",
  "<=": "≤",
  ">": ">",
  ">=": "≥",
  "==": "=",
  "!=": "≠",
  in: "is in",
  is: "is a",
};

function relationsFor(type: string | undefined): string[] {
  if (type === undefined) return Object.keys(relationTitles);
  if (type === "bool") return ["", "==", "!="];
  if (isNumber(type) || type === "duration") return ["<", "<=", ">", ">=", "==", "!="];
  return type === "entity" ? ["==", "!=", "is", "in"] : ["==", "!=", "in"];
}

export function Condition({
  field,
  values,
  onCommit,
}: {
  field: Field;
  values: Suggestion[];
  onCommit: (text: string) => void;
}): ReactNode {
  const terms = field.terms ?? [{ joiner: "", left: "", relation: "", right: "" }];
  const typeOf = (text: string): string | undefined =>
    text === "self"
      ? "entity"
      : /^(true|false|not .*)$/.test(text)
        ? "bool"
        : values.find(({ label }) => label === text.split("(")[0])?.type || undefined;
  const rightsFor = ({ left, relation }: Term): Suggestion[] =>
    relation === "is"
      ? [...choicesFor(getState(), "descriptor value"), ...choicesFor(getState(), "agent")]
      : fitting(values, relation === "in" ? `group|[${typeOf(left)}]` : (typeOf(left) ?? "")).filter(
          ({ label }) => label !== left,
        );
  const usualRight = (term: Term): string => {
    const type = typeOf(term.left);
    return isNumber(type)
      ? "0"
      : type === "duration"
        ? "1s"
        : type === "entity" && term.relation.endsWith("=")
          ? "none"
          : (rightsFor(term).at(0)?.label ?? "0");
  };
  const commit = (all: Term[]): void =>
    onCommit(
      all
        .map(({ joiner, left, relation, right }, index) =>
          [index > 0 && joiner, left, relation, relation && right].filter(Boolean).join(" "),
        )
        .join(" "),
    );
  const setLeft = (term: Term, left: string): Term => {
    const type = typeOf(left);
    if (type === undefined)
      return /^[\p{L}\p{N}_.]+$/u.test(left) ? { ...term, left } : { ...term, left, relation: "" };
    const isAlike = type === typeOf(term.left) || (isNumber(type) && isNumber(typeOf(term.left)));
    const changed = { ...term, left, relation: relationsFor(type)[0] };
    return isAlike ? { ...term, left } : { ...changed, right: usualRight(changed) };
  };
  return (
    <div className="condition" role="group" aria-label={field.label}>
      {terms.map((term, index) => {
        const relations = relationsFor(typeOf(term.left));
        const change = (changed: Term): void => commit(terms.with(index, changed));
        return (
          <div key={index} className="term">
            {index > 0 && (
              <select
                aria-label="Joined by"
                value={term.joiner}
                onChange={({ target }) => change({ ...term, joiner: target.value })}
              >
                <option>and</option>
                <option>or</option>
              </select>
            )}
            <Combo
              label="Value to test"
              hint="always"
              value={term.left}
              choices={() => fitting(values, "")}
              words={() => values}
              onCommit={(left) => (left ? change(setLeft(term, left)) : commit(terms.toSpliced(index, 1)))}
            />
            {term.left && (
              <select
                aria-label="Comparison"
                value={term.relation}
                onChange={({ target }) => {
                  const changed = { ...term, relation: target.value };
                  change({
                    ...changed,
                    right:
                      term.right && ![target.value, term.relation].some((each) => each === "is" || each === "in")
                        ? term.right
                        : usualRight(changed),
                  });
                }}
              >
                {[...new Set([...relations, term.relation])].map((relation) => (
                  <option key={relation} value={relation}>
                    {relationTitles[relation]}
                  </option>
                ))}
              </select>
            )}
            {term.relation && (
              <Combo
                label="Compared with"
                value={term.right}
                choices={() => rightsFor(term)}
                words={() => values}
                onCommit={(right) => right && change({ ...term, right })}
              />
            )}
            {terms.length > 1 && (
              <button className="quiet" aria-label="Remove this test" onClick={() => commit(terms.toSpliced(index, 1))}>
                ×
              </button>
            )}
          </div>
        );
      })}
      {field.terms && (
        <div className="buttons">
          {["and", "or"].map((joiner) => (
            <button
              key={joiner}
              className="small"
              onClick={() => commit([...terms, { joiner, left: String(joiner === "and"), relation: "", right: "" }])}
            >
              + {joiner}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
