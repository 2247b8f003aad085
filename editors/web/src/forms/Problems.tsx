// Errors and lint findings, with what can be done about them.
import type { ReactNode } from "react";
import { applyFix, gesture, visitOffset } from "../model/project";
import { canEdit, sentence, useStore } from "../model/store";
import type { Problem } from "../model/types";

const mostShown = 20;

function wayTitle(way: string): string {
  if (way === "import") return "Import its file";
  return `Declare as ${{ var: "variable", fn: "function", "extern fn": "function of the game" }[way] ?? way}`;
}

/** What bhv quotes in backquotes is shown as code. */
export function withCode(text: string): ReactNode {
  return text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}

export function Problems({ fits }: { fits: (problem: Problem) => boolean }): ReactNode {
  const { text, list } = useStore((state) => state.problems);
  const file = useStore((state) => state.file);
  const isCurrent = useStore(({ files }) => files.get(file)?.text === text);
  const isEditable = useStore(canEdit);
  const shown = isCurrent ? list.filter(fits).sort((a, b) => Number(b.isError) - Number(a.isError)) : [];
  return shown.slice(0, mostShown).map((problem, index) => {
    const [message, ...notes] = problem.text.split("\n");
    return (
      <div key={index} className={problem.isError ? "problem error" : "problem warning"}>
        <button
          className="plain"
          title={problem.code}
          onClick={() => void visitOffset(file, problem.from + 1, "elsewhere")}
        >
          {withCode(sentence(message))}
          {notes.map((note) => (
            <small key={note}>{withCode(sentence(note.replace(/^(help|note): /, "")))}</small>
          ))}
        </button>
        {isEditable && (
          <div className="buttons">
            {problem.ways.map((way) => (
              <button
                key={way}
                className="small primary"
                onClick={() => void gesture("declare", [problem.node ?? ""], { name: problem.name ?? "", as: way })}
              >
                {wayTitle(way)}
              </button>
            ))}
            {problem.fixes.map((fix) => (
              <button key={fix.title} className="small" onClick={() => applyFix(fix)}>
                {withCode(fix.title)}
              </button>
            ))}
          </div>
        )}
      </div>
    );
  });
}
