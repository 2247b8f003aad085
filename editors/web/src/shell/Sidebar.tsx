// The project's declarations, and the palette of activities.
import { type ReactNode, memo, useState } from "react";
import { add, targets } from "../model/commands";
import { isLibrary, signature, usable } from "../model/names";
import { createFile, gesture, visit } from "../model/project";
import { canEdit, getState, setState, useStore } from "../model/store";
import type { Entry } from "../model/types";
import { dragProps } from "../sheets/dragging";
import { Menu, Tabs, ask } from "./dialogs";

const groups: [title: string, kinds: string[]][] = [
  ["Agents", ["agent", "trait"]],
  ["Behaviors", ["behavior"]],
  ["Task lists and personalities", ["tasks", "personality"]],
  ["Maps and scripts", ["network", "parent script", "target script"]],
  ["From the game", ["input", "action", "extern fn", "extern type", "message"]],
  ["Data", ["var", "drive", "const", "board", "group", "cooldown", "descriptor", "precedence", "enum", "struct", "fn"]],
  ["Tests", ["test"]],
  ["Imports", ["import"]],
  ["With syntax errors", ["broken"]],
];

// The search finds the others.
const mostInGroup = 100;
const mostInPalette = 60;

const EntryButton = memo(function EntryButton({
  id,
  kind,
  name,
  variant,
}: Pick<Entry, "id" | "kind" | "name" | "variant">): ReactNode {
  const isOpen = useStore(({ sheet }) => sheet?.node.id === id);
  return (
    <button className="item" aria-current={isOpen} onClick={() => void visit({ file: getState().file, id })}>
      <span>{name || kind}</span>
      <small>{variant ? `as ${variant}` : ["behavior", "agent", "test", "import"].includes(kind) ? "" : kind}</small>
    </button>
  );
});

export async function newFile(): Promise<void> {
  const name = await ask({ title: "New file", label: "Name", hint: "behaviors.bhv" });
  if (name !== undefined) await createFile(name.endsWith(".bhv") ? name : `${name || "behaviors"}.bhv`);
}

const FileChooser = memo(function FileChooser(): ReactNode {
  const file = useStore((state) => state.file);
  const paths = useStore(({ files }) => [...files.keys()].join("\n")).split("\n");
  const unsaved = useStore(({ flags }) =>
    Object.keys(flags)
      .filter((path) => flags[path]?.isUnsaved)
      .join("\n"),
  ).split("\n");
  return (
    <select aria-label="File" value={file} onChange={({ target }) => void visit({ file: target.value, id: "" })}>
      {!file && <option value="">No file yet</option>}
      {[...paths.filter((path) => !isLibrary(path)).sort(), ...paths.filter(isLibrary)].map((path) => (
        <option key={path} value={path}>
          {unsaved.includes(path) ? `${path} •` : path}
        </option>
      ))}
    </select>
  );
});

function Contents(): ReactNode {
  const file = useStore((state) => state.file);
  const entries = useStore(({ files }) => files.get(file)?.entries) ?? [];
  const isOverview = useStore(({ sheet }) => !sheet);
  const hasServer = useStore((state) => state.hasServer);
  const isEditable = useStore(canEdit) && file !== "";
  const snippets = useStore((state) => state.snippets).filter(({ owners }) => isEditable && owners === "|file|");
  return (
    <>
      <div className="sidebar-head">
        <FileChooser />
        {hasServer && (
          <Menu
            title="New"
            className="primary"
            items={[
              ...snippets.map((snippet) => ({ title: snippet.title, run: () => void add(snippet, []) })),
              { title: "File", run: () => void newFile() },
            ]}
          />
        )}
      </div>
      <nav id="contents" className="scroller" aria-label="Declarations">
        <button className="item" aria-current={isOverview} onClick={() => void visit({ file, id: "" })}>
          Overview
        </button>
        {groups.map(([title, kinds]) => {
          const members = entries.filter(({ kind }) => kinds.includes(kind));
          return (
            members.length > 0 && (
              <section key={title}>
                <h3>{title}</h3>
                {members.slice(0, mostInGroup).map(({ id, kind, name, variant }) => (
                  <EntryButton key={id} id={id} kind={kind} name={name} variant={variant} />
                ))}
                {members.length > mostInGroup && (
                  <p className="empty">Search finds the other {members.length - mostInGroup}.</p>
                )}
              </section>
            )
          );
        })}
      </nav>
    </>
  );
}

interface Offer {
  title: string;
  note: string;
  values: Record<string, string>;
}

function Palette(): ReactNode {
  const [query, setQuery] = useState("");
  useStore((state) => state.files);
  const state = getState();
  const fits = ({ title, note }: Offer): boolean =>
    `${title} ${note}`.toLowerCase().includes(query.trim().toLowerCase());
  const declared = (kinds: string[], inLibrary: boolean): Offer[] =>
    usable(state, kinds)
      .filter(({ file }) => isLibrary(file) === inLibrary)
      .map(({ entry }) => ({
        title: signature(entry),
        note: entry.documentation,
        values: { what: "call", name: entry.name },
      }));
  const builtIn = state.snippets
    .filter(({ owners }) => owners === "|palette|")
    .map(({ what, title }) => ({ title: what, note: title, values: { what } }));
  const sections: [string, Offer[]][] = [
    ["Actions", declared(["action"], false)],
    ["Behaviors and task lists", declared(["behavior", "tasks"], false)],
    ["Building blocks", builtIn],
    ["Standard library", declared(["behavior"], true)],
  ];
  const name = query.trim();
  if (
    /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) &&
    !sections.some(([, offers]) => offers.some(({ title }) => title.split("(")[0] === name))
  )
    sections.push([
      "Not declared yet",
      [{ title: `${name}()`, note: "Use it now, and declare it afterwards.", values: { what: "call", name } }],
    ]);
  const use = ({ values }: Offer): void => void gesture("add", targets().slice(-1), values);
  return (
    <>
      <div className="sidebar-head">
        <input
          type="search"
          aria-label="Find an activity"
          placeholder="Find an activity"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={({ key }) => {
            const first = key === "Enter" ? sections.flatMap(([, offers]) => offers).find(fits) : undefined;
            if (first) use(first);
          }}
        />
      </div>
      <div id="palette" className="scroller">
        <p className="empty">Drag one into the picture, or click it to add it to what is selected.</p>
        {sections.map(
          ([title, offers]) =>
            offers.some(fits) && (
              <section key={title}>
                <h3>{title}</h3>
                {offers
                  .filter(fits)
                  .slice(0, mostInPalette)
                  .map((offer, index) => (
                    <button
                      key={index}
                      className="offer"
                      title={offer.note}
                      onClick={() => use(offer)}
                      {...dragProps(() => ({ values: offer.values }))}
                    >
                      <code>{offer.title}</code>
                      {offer.note && <small>{offer.note}</small>}
                    </button>
                  ))}
              </section>
            ),
        )}
      </div>
    </>
  );
}

export function Sidebar(): ReactNode {
  const tab = useStore((state) => state.sidebar);
  const hasServer = useStore((state) => state.hasServer);
  return (
    <aside id="sidebar">
      {hasServer && (
        <Tabs
          names={[
            ["contents", "Project"],
            ["palette", "Palette"],
          ]}
          chosen={tab}
          onChoose={(sidebar) => setState({ sidebar })}
        />
      )}
      {tab === "contents" ? <Contents /> : <Palette />}
    </aside>
  );
}
