// Banners stay for as long as their cause does. A toast tells the result of one action.
import { type ReactNode, useEffect } from "react";
import { resolveConflict } from "../model/project";
import { notify, sentence, useStore } from "../model/store";
import { run, useLive } from "../replay/live";
import { placesAt, usePlayback } from "../replay/playback";

function SourceBanner(): ReactNode {
  const source = usePlayback((state) => placesAt(state)?.source);
  const paths = usePlayback((state) => placesAt(state)?.paths);
  const isUnsaved = useStore(({ flags }) => paths?.some((path) => flags[path]?.isUnsaved));
  const hasServer = useStore((state) => state.hasServer);
  const mode = useLive((state) => state.mode);
  const problem = useLive((state) => state.reloadProblem);
  if (mode !== "none" && problem) {
    return (
      <p className="banner">
        The {mode} goes on with the program that it had. {sentence(problem)}
      </p>
    );
  }
  if (!hasServer && source && source !== "same") {
    return (
      <p className="banner">
        {source === "missing"
          ? "The source that was recorded was not found, so there are no pictures. Name it with --source."
          : "The source has been edited since this was recorded. It is not the text that ran, so faults are not marked in it."}
      </p>
    );
  }
  if (mode !== "game" || !source || (source === "same" && !isUnsaved)) return null;
  if (source === "missing") return <p className="banner">This project does not have the source that the game runs.</p>;
  return (
    <p className="banner">
      The source differs from what the game runs{isUnsaved ? ". Save to reload the game." : "."}
      {!isUnsaved && <button onClick={() => void run("reload")}>Reload the game</button>}
    </p>
  );
}

export function Banners(): ReactNode {
  const flags = useStore((state) => state.flags);
  const isConnected = useStore((state) => state.isConnected);
  const cut = usePlayback(({ recording }) => recording?.cut);
  return (
    <div id="banners" role="status">
      {!isConnected && (
        <p className="banner error">bhv edit has stopped. Start it again, and your unsaved edits will be there.</p>
      )}
      {Object.keys(flags)
        .filter((path) => flags[path]?.hasConflict)
        .map((path) => (
          <p key={path} className="banner">
            {path} has changed on the disk, and you have unsaved edits in it.
            <button onClick={() => resolveConflict(path, true)}>Keep mine</button>
            <button onClick={() => resolveConflict(path, false)}>Take the disk’s</button>
          </p>
        ))}
      {cut && <p className="banner">{sentence(cut)}</p>}
      <SourceBanner />
    </div>
  );
}

export function Toast(): ReactNode {
  const notice = useStore((state) => state.notice);
  useEffect(() => {
    if (!notice || notice.lines?.length) return undefined;
    const timer = setTimeout(() => notify(undefined), notice.isError || notice.action ? 12_000 : 4000);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  const { text, lines, isError, action } = notice;
  return (
    <div id="toast" className={isError ? "error" : ""} role="alert">
      <div>
        {text}
        {lines?.map((line) => (
          <div key={line} className="faint">
            {sentence(line)}
          </div>
        ))}
      </div>
      {action && (
        <button
          onClick={() => {
            notify(undefined);
            action.run();
          }}
        >
          {action.title}
        </button>
      )}
      <button className="quiet" aria-label="Dismiss" onClick={() => notify(undefined)}>
        ×
      </button>
    </div>
  );
}
