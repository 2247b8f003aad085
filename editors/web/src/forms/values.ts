// Which values a picker offers for a type.
import { useEffect, useRef, useState } from "react";
import { suggestions } from "../model/project";
import { getState } from "../model/store";
import { makeQueue } from "../model/transport";
import type { Suggestion } from "../model/types";

const literals: Record<string, string[] | undefined> = {
  bool: ["true", "false"],
  duration: ["500ms", "1s", "5s", "1min"],
  entity: ["self", "none"],
  node: ["none"],
};

// The checker may take a second in a large project, so it gets one question at a time.
const enqueue = makeQueue();

/** All that code in the node's field can name. The checker is asked only when the user turns to the field. */
export function useValues(node: string, field: string): [values: Suggestion[], ask: () => void] {
  const [values, setValues] = useState<Suggestion[]>([]);
  const asked = useRef({ revision: 0, isShown: true });
  useEffect(() => () => void (asked.current.isShown = false), []);
  const ask = (): void =>
    void enqueue(async () => {
      const { revision } = getState();
      if (!asked.current.isShown || asked.current.revision === revision) return;
      asked.current.revision = revision;
      const { items } = await suggestions("values", () => ({ node, field }));
      if (items.length > 0) setValues(items);
    });
  return [values, ask];
}

export function isNumber(type: string | undefined): boolean {
  return type === "int" || type === "float";
}

/** `wants` has types with bars between, or is empty for any. Names come before functions. */
export function fitting(values: Suggestion[], wants: string): Suggestion[] {
  const types = wants.split("|");
  const fits = ({ type }: Suggestion): boolean =>
    !!type && type !== "nothing" && (wants === "" || types.includes(type) || (type === "int" && wants === "float"));
  const plain = types.flatMap((type) => literals[type] ?? []).map((label): Suggestion => ({ label, detail: "" }));
  const found = values.filter(fits);
  return [...found.filter(({ isFunction }) => !isFunction), ...plain, ...found.filter(({ isFunction }) => isFunction)];
}
