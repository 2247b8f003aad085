// Which values a picker offers for a type.
import { useEffect, useState } from "react";
import { suggestions } from "../model/project";
import { useStore } from "../model/store";
import type { Suggestion } from "../model/types";

const literals: Record<string, string[] | undefined> = {
  bool: ["true", "false"],
  duration: ["500ms", "1s", "5s", "1min"],
  entity: ["self", "none"],
  node: ["none"],
};

/** All that code in the node's field can name. It is asked for again after each edit. */
export function useValues(node: string, field: string, isWanted: boolean): Suggestion[] {
  const [values, setValues] = useState<Suggestion[]>([]);
  const revision = useStore((state) => state.revision);
  useEffect(() => {
    if (!isWanted) return undefined;
    let isCurrent = true;
    void suggestions("values", () => ({ node, field })).then(
      ({ items }) => isCurrent && items.length > 0 && setValues(items),
    );
    return () => void (isCurrent = false);
  }, [node, field, isWanted, revision]);
  return values;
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
