// Who calls whom, from the agents down. For an empty folder, how to begin.
import { type ReactNode, useState } from "react";
import { Problems } from "../forms/Problems";
import { type Declared, declarationsInProgram, isLibrary, openedKinds } from "../model/names";
import { createFile, visit } from "../model/project";
import { getState, useStore } from "../model/store";
import { newFile } from "../shell/Sidebar";

const calledKinds = openedKinds.filter((kind) => kind !== "network");
const mostRoots = 100;

export function DeclarationLink({ file, entry }: Declared): ReactNode {
  return (
    <button className="link" title={`${entry.kind} in ${file}`} onClick={() => void visit({ file, id: entry.id })}>
      {entry.name}
      {entry.variant && <small> as {entry.variant}</small>}
    </button>
  );
}

function Caller({
  declared,
  callees,
  depth,
}: {
  declared: Declared;
  callees: Map<string, Declared[]>;
  depth: number;
}): ReactNode {
  const [isOpen, setIsOpen] = useState(depth < 2 && !isLibrary(declared.file));
  const { entry } = declared;
  const below = entry.mentions.flatMap((name) => callees.get(name) ?? []);
  return (
    <li>
      <button
        className="quiet small"
        aria-label={`What ${entry.name} calls`}
        aria-expanded={isOpen}
        style={{ visibility: below.length > 0 ? "visible" : "hidden" }}
        onClick={() => setIsOpen(!isOpen)}
      >
        {isOpen ? "▾" : "▸"}
      </button>
      <DeclarationLink {...declared} /> <small>{entry.documentation.split("\n", 1)[0] || entry.kind}</small>
      {isOpen && (
        <ul>
          {below.map((each) => (
            <Caller key={`${each.file} ${each.entry.id}`} declared={each} callees={callees} depth={depth + 1} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function Overview(): ReactNode {
  useStore((state) => state.files);
  const file = useStore((state) => state.file);
  const hasServer = useStore((state) => state.hasServer);
  if (!file) {
    return (
      hasServer && (
        <div className="page welcome">
          <h2>This folder has no behaviors yet</h2>
          <p>The starter is a guard who patrols and fights. You can try him at once, and then change him.</p>
          <div className="buttons">
            <button className="primary" onClick={() => void createFile("guard.bhv", true)}>
              Begin with the starter
            </button>
            <button onClick={() => void newFile()}>Begin with an empty file</button>
          </div>
        </div>
      )
    );
  }
  const all = declarationsInProgram(getState());
  const callees = new Map<string, Declared[]>();
  for (const each of all) {
    if (calledKinds.includes(each.entry.kind))
      callees.set(each.entry.name, [...(callees.get(each.entry.name) ?? []), each]);
  }
  const own = all.filter((each) => each.file === file || (!hasServer && !isLibrary(each.file)));
  const called = new Set(own.flatMap(({ entry }) => (entry.kind === "test" ? [] : entry.mentions)));
  const roots = [
    ...own.filter(({ entry }) => entry.kind === "agent"),
    ...own.filter(({ entry }) => calledKinds.includes(entry.kind) && !called.has(entry.name)),
  ];
  return (
    <div className="page">
      <Problems fits={() => true} />
      {roots.length === 0 && (
        <p className="empty">There is no agent or behavior here yet. “New” in the project list adds one.</p>
      )}
      <ul className="calls">
        {roots.slice(0, mostRoots).map((each) => (
          <Caller key={`${each.file} ${each.entry.id}`} declared={each} callees={callees} depth={0} />
        ))}
      </ul>
    </div>
  );
}
