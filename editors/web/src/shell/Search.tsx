// Finds declarations and their members by name, and then any text in the project.
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { declarations, isLibrary } from "../model/names";
import { visit, visitOffset } from "../model/project";
import { getState } from "../model/store";
import { Modal } from "./dialogs";

const useIsOpen = create(() => false);
const mostResults = 50;
const memberKinds: Record<string, string | undefined> = { behavior: "state", network: "node", enum: "member" };

export function openSearch(): void {
  useIsOpen.setState(true, true);
}

interface Result {
  title: string;
  note: string;
  open: () => Promise<void>;
}

function search(query: string): Result[] {
  const wanted = query.trim().toLowerCase();
  const named: (Result & { rank: number })[] = [];
  for (const { file, entry } of declarations(getState())) {
    const consider = (name: string, title: string, kind: string, id: string): void => {
      const at = name.toLowerCase().indexOf(wanted);
      const rank = (isLibrary(file) ? 4 : 0) + (at > 0 ? 2 : name.length > wanted.length ? 1 : 0);
      if (at >= 0) named.push({ title, note: `${kind} in ${file}`, rank, open: () => visit({ file, id }) });
    };
    consider(entry.name, entry.variant ? `${entry.name} as ${entry.variant}` : entry.name, entry.kind, entry.id);
    const kind = wanted ? memberKinds[entry.kind] : undefined;
    for (const member of kind ? entry.members : [])
      consider(member, `${entry.name}.${member}`, kind ?? "", `${entry.id}/${kind} ${member}`);
  }
  const results: Result[] = named.sort((a, b) => a.rank - b.rank).slice(0, mostResults);
  const pattern = new RegExp(
    wanted.replace(/[^\p{L}\p{N}]/gu, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`),
    "giu",
  );
  for (const { path, text } of wanted.length > 1 ? getState().files.values() : []) {
    for (const { index } of isLibrary(path) ? [] : text.matchAll(pattern)) {
      if (results.length >= mostResults) return results;
      const line = text.slice(text.lastIndexOf("\n", index) + 1, index + 100).split("\n", 1)[0];
      results.push({ title: line.trim(), note: path, open: () => visitOffset(path, index + 1, "elsewhere") });
    }
  }
  return results;
}

function SearchDialog(): ReactNode {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const results = search(query);
  const close = (result?: Result): void => {
    useIsOpen.setState(false, true);
    void result?.open();
  };
  return (
    <Modal label="Search" onClose={close}>
      <div id="search">
        <input
          role="combobox"
          aria-label="Search the project"
          aria-expanded
          aria-controls="results"
          aria-activedescendant={`result-${active}`}
          placeholder="A name, or any text"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setActive(0);
          }}
          onKeyDown={(event) => {
            const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
            if (step) setActive(Math.max(0, Math.min(active + step, results.length - 1)));
            if (event.key === "Enter" && results.length > 0) close(results[active]);
            if (step || event.key === "Enter") event.preventDefault();
          }}
        />
        <div id="results" role="listbox" className="scroller">
          {results.map((result, index) => (
            <div
              key={index}
              id={`result-${index}`}
              ref={(row) => void (index === active && row?.scrollIntoView({ block: "nearest" }))}
              role="option"
              className="item"
              aria-selected={index === active}
              onClick={() => close(result)}
            >
              <span>{result.title}</span>
              <small>{result.note}</small>
            </div>
          ))}
          {results.length === 0 && <p className="empty">Nothing matches.</p>}
        </div>
      </div>
    </Modal>
  );
}

export function Search(): ReactNode {
  return useIsOpen() && <SearchDialog />;
}
