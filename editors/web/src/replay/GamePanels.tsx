// Reaching a game, and all of its agents.
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { sleep } from "../model/transport";
import { Modal } from "../shell/dialogs";
import { askRows, run, shownAgent, useLive, watch } from "./live";
import { usePlayback } from "./playback";

const refreshTime = 500;
const surveyTitles: [section: string, title: string, unit: (count: number) => string][] = [
  ["state", "Agents in each state", String],
  ["flip", "Rules that flip back and forth", (count) => `${count}×`],
  ["behavior", "Time in behaviors, in a sample of agents", (time) => `${(time / 1e6).toFixed(2)} ms`],
  ["callback", "Time in the game’s callbacks", (time) => `${(time / 1e6).toFixed(2)} ms`],
];

export function AttachDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Modal label="Attach to a game" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void run("attach", Object.fromEntries(new FormData(event.currentTarget)));
          onClose();
        }}
      >
        <h2>Attach to a game</h2>
        <p className="empty">A game prints both of these when it opens its debug link.</p>
        <label className="field">
          <span>Address</span>
          <input name="address" defaultValue="127.0.0.1:4477" required spellCheck={false} />
        </label>
        <label className="field">
          <span>Token</span>
          <input name="token" required spellCheck={false} autoComplete="off" />
        </label>
        <div className="buttons end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary">Attach</button>
        </div>
      </form>
    </Modal>
  );
}

/** Asks again and again, for as long as the panel is shown. */
function useRows(verb: string, fields: object): string[] {
  const [rows, setRows] = useState<string[]>([]);
  const isConnected = useLive((state) => state.isConnected);
  useEffect(() => {
    const asking = { isOver: !isConnected };
    const ask = async (): Promise<void> => {
      for (; !asking.isOver; await sleep(refreshTime)) {
        const answer = await askRows(verb, fields);
        if (!asking.isOver) setRows(answer);
      }
    };
    void ask();
    return () => void (asking.isOver = true);
  }, [verb, JSON.stringify(fields), isConnected]);
  return isConnected ? rows : [];
}

function inGroups(fields: string[], size: number): string[][] {
  return Array.from({ length: Math.floor(fields.length / size) }, (_, index) =>
    fields.slice(index * size, (index + 1) * size),
  );
}

export function Agents(): ReactNode {
  const [query, setQuery] = useState("");
  const [total, ...fields] = useRows("list", { query });
  const agents = inGroups(fields, 4);
  const shown = usePlayback(shownAgent);
  return (
    <div id="game-agents">
      <input
        type="search"
        aria-label="Find an agent"
        placeholder="Find an agent by name or kind"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={({ key }) => key === "Enter" && agents.length > 0 && watch(Number(agents[0][0]))}
      />
      {agents.map(([number, kind, name, activity]) => (
        <button
          key={number}
          className="item"
          aria-current={Number(number) === shown}
          onClick={() => watch(Number(number))}
        >
          <span>
            {name} <span className={name && "faint"}>{`${kind}#${number}`}</span>
          </span>
          <small>{activity}</small>
        </button>
      ))}
      {total === "0" && <p className="empty">No agent matches.</p>}
      {Number(total) > agents.length && (
        <p className="empty">Search finds the other {Number(total) - agents.length}.</p>
      )}
    </div>
  );
}

export function Crowd(): ReactNode {
  const rows = inGroups(useRows("survey", { isOn: true }), 3);
  // The survey costs the game some time.
  useEffect(() => () => void askRows("survey", { isOn: false }), []);
  return (
    <div id="crowd">
      {surveyTitles.map(([section, title, unit]) => {
        const own = rows.filter(([each]) => each === section);
        const most = Math.max(1, ...own.map(([, , count]) => Number(count)));
        return (
          <Fragment key={section}>
            <h3>{title}</h3>
            {own.map(([, label, count]) => (
              <div
                key={label}
                className="fact tally"
                style={{ backgroundSize: `${(Number(count) / most) * 100}% 100%` }}
              >
                <span>{label}</span>
                <b>{unit(Number(count))}</b>
              </div>
            ))}
            {own.length === 0 && <p className="empty">None so far.</p>}
          </Fragment>
        );
      })}
    </div>
  );
}
