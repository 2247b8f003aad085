import { type ReactNode, useState } from "react";
import { save, undoOrRedo } from "../model/project";
import { useStore } from "../model/store";
import { AttachDialog } from "../replay/GamePanels";
import { openSandbox, run, useLive } from "../replay/live";
import { openSearch } from "./Search";

export function Header({
  hasSidebar,
  onSidebar,
}: {
  hasSidebar: boolean;
  onSidebar: (isShown: boolean) => void;
}): ReactNode {
  const title = useStore((state) => state.title);
  const hasServer = useStore((state) => state.hasServer);
  const undo = useStore((state) => state.undo);
  const redo = useStore((state) => state.redo);
  const file = useStore((state) => state.file);
  const isUnsaved = useStore(({ flags }) => Object.values(flags).some((flag) => flag?.isUnsaved));
  const mode = useLive((state) => state.mode);
  const [isAttaching, setIsAttaching] = useState(false);
  return (
    <header>
      <button
        className="quiet"
        aria-label="Project and palette"
        aria-pressed={hasSidebar}
        onClick={() => onSidebar(!hasSidebar)}
      >
        ☰
      </button>
      <span className="brand">bhv</span>
      <h1>{title}</h1>
      <button title="Ctrl+K" onClick={openSearch}>
        Search
      </button>
      {hasServer && (
        <>
          <div className="joined">
            <button title={`Undo ${undo} (Ctrl+Z)`} disabled={!undo} onClick={() => void undoOrRedo("undo")}>
              Undo
            </button>
            <button title={`Redo ${redo} (Ctrl+Shift+Z)`} disabled={!redo} onClick={() => void undoOrRedo("redo")}>
              Redo
            </button>
          </div>
          <button
            title="Ctrl+S"
            className={isUnsaved ? "primary save" : "save"}
            disabled={!isUnsaved}
            onClick={() => void save()}
          >
            {isUnsaved ? "Save" : "Saved"}
          </button>
          <div className="joined">
            <button
              title="Run it here, without a game"
              aria-pressed={mode === "sandbox"}
              disabled={!file}
              onClick={() => void (mode === "sandbox" ? run("close") : openSandbox(file))}
            >
              Try it
            </button>
            <button
              title="Debug a running game"
              aria-pressed={mode === "game"}
              onClick={() => (mode === "game" ? void run("close") : setIsAttaching(true))}
            >
              {mode === "game" ? "Detach" : "Attach"}
            </button>
          </div>
        </>
      )}
      {isAttaching && <AttachDialog onClose={() => setIsAttaching(false)} />}
    </header>
  );
}
