// Moving through time: in a recording, in the sandbox and in a game.
import { type ReactNode, useState } from "react";
import { visit } from "../model/project";
import { notify } from "../model/store";
import { ask } from "../shell/dialogs";
import { type Fault, FrameFlag, lastUpTo } from "./format";
import { isAtPresent, run, useLive } from "./live";
import { seek, setPlaying, update, usePlayback } from "./playback";

function togglePlaying(): void {
  const { mode, isStopped } = useLive.getState();
  const { isPlaying } = usePlayback.getState();
  if (mode === "game") void run(isStopped ? "resume" : "pause");
  else if (mode === "sandbox") usePlayback.setState({ isPlaying: !isPlaying });
  else setPlaying(!isPlaying);
}

// At the present, a step makes the world tick, and the sandbox can take a tick back.
function stepTick(direction: number): void {
  const { mode } = useLive.getState();
  if (mode !== "none" && isAtPresent() && direction > 0) void run("tick", { count: 1 });
  else if (mode === "sandbox" && isAtPresent()) void run("back");
  else seek(usePlayback.getState().frame + direction);
}

function stepDecision(direction: number): void {
  const { step, moment } = usePlayback.getState();
  const count = moment?.steps.length ?? 0;
  const next = step < 0 && direction < 0 ? count - 1 : step + direction;
  update({ step: next < count ? next : -1 });
}

function neighbor(frames: number[] | undefined, direction: number): { frame: number } | undefined {
  const { frame } = usePlayback.getState();
  const found = frames?.[direction > 0 ? lastUpTo(frames, frame) + 1 : lastUpTo(frames, frame - 1)];
  return found === undefined ? undefined : { frame: found };
}

// Several agents may fault in one frame.
function nearestFault(direction: number): Fault | undefined {
  const { recording, frame, agent } = usePlayback.getState();
  const faults = recording?.faults ?? [];
  const isCurrent = (fault: Fault): boolean => fault.frame === frame && fault.track === agent;
  const current = direction > 0 ? faults.findLastIndex(isCurrent) : faults.findIndex(isCurrent);
  if (current >= 0) return faults[current + direction];
  return direction > 0 ? faults.find((fault) => fault.frame >= frame) : faults.findLast((fault) => fault.frame < frame);
}

// After a load a tick may come twice, and then the nearer one counts.
function seekTick(wanted: number): void {
  const { recording, frame: shown } = usePlayback.getState();
  const frames = recording?.frames ?? [];
  const distance = (frame: number): number =>
    (Math.abs(frames[frame].tick - wanted) + (frames[frame].flags & FrameFlag.betweenTicks ? 0.5 : 0)) *
      2 *
      frames.length +
    Math.abs(frame - shown);
  let best = shown;
  for (const frame of frames.keys()) {
    if (distance(frame) < distance(best)) best = frame;
  }
  seek(best);
}

export function handlePlaybackKey({ key, shiftKey, altKey }: KeyboardEvent, target: Element): boolean {
  const { recording, track } = usePlayback.getState();
  if (!recording || altKey) return false;
  const direction = key === "ArrowLeft" || key === "," ? -1 : 1;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const decision = shiftKey ? neighbor(track?.decisions, direction) : undefined;
    if (decision) seek(decision.frame);
    else if (!shiftKey) stepTick(direction);
  } else if (key === "," || key === ".") stepDecision(direction);
  else if (key === "Home" || key === "End") seek(key === "Home" ? 0 : Infinity);
  // Enter still presses the button that has the focus.
  else if (
    key === " " &&
    (target.closest(".moves, #agents, #sheet") || target === document.body) &&
    !target.matches("#sheet button")
  )
    togglePlaying();
  else return false;
  return true;
}

function Jumps({
  what,
  find,
  children,
}: {
  what: string;
  find: (direction: number) => { frame: number; track?: number } | undefined;
  children: ReactNode;
}): ReactNode {
  const button = (direction: number): ReactNode => {
    const target = find(direction);
    return (
      <button
        className="quiet"
        aria-label={`${direction > 0 ? "Next" : "Previous"} ${what}`}
        aria-disabled={!target}
        onClick={() => target && seek(target.frame, target.track)}
      >
        {direction > 0 ? "›" : "‹"}
      </button>
    );
  };
  return (
    <span className="jumps moves">
      {button(-1)}
      {children}
      {button(1)}
    </span>
  );
}

function TickField({ tick }: { tick: number }): ReactNode {
  const [draft, setDraft] = useState<string>();
  return (
    <label>
      Tick{" "}
      <input
        id="tick"
        inputMode="numeric"
        value={draft ?? tick}
        onFocus={({ target }) => {
          setDraft(String(tick));
          target.select();
        }}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={() => setDraft(undefined)}
        onKeyDown={({ key }) => key === "Enter" && draft && Number.isFinite(Number(draft)) && seekTick(Number(draft))}
      />
    </label>
  );
}

async function saveAsTest(): Promise<void> {
  const title = await ask({ title: "Save as test", label: "What does it show?", hint: "it works" });
  const id = title === undefined ? undefined : (await run("keep", { title: title || "it works" }))?.test;
  if (id)
    notify({
      text: "The test has been added to the project.",
      action: { title: "Show it", run: () => void visit({ file: useLive.getState().mainFile, id }) },
    });
}

function GameStatus(): ReactNode {
  const { address, isConnected, isStopped, isRejected, problem, hit } = useLive();
  const state = isStopped ? (hit >= 0 ? "Stopped at a breakpoint" : "Stopped") : "Running";
  return (
    <span
      id="game-status"
      role="status"
      className={isConnected ? (isStopped ? "badge warning" : "badge") : "badge error"}
      title={address}
    >
      {isConnected ? state : isRejected ? `Refused: ${problem}` : `Waiting for a game at ${address}`}
    </span>
  );
}

export function Transport(): ReactNode {
  const { recording, frame, track, follows, isPlaying, moment } = usePlayback();
  const mode = useLive((state) => state.mode);
  const runs = useLive(({ isStopped }) => (mode === "game" ? !isStopped : isPlaying));
  const [chosenState, setChosenState] = useState("");
  const states = [...(track?.entries.keys() ?? [])].sort();
  const state = states.includes(chosenState) ? chosenState : states[0];
  const { tick = 0, now = 0 } = recording?.frames[frame] ?? {};
  const faults = recording?.faults.length ?? 0;
  const move = (label: string, sign: string, act: () => void): ReactNode => (
    <button aria-label={label} title={label} onClick={act}>
      {sign}
    </button>
  );
  return (
    <div id="transport" className="toolbar">
      {mode === "game" && <GameStatus />}
      <span className="joined moves">
        {mode === "none" && move("To the start", "⇤", () => seek(0))}
        {move("One tick back", "‹", () => stepTick(-1))}
        <button id="play" className="primary" onClick={togglePlaying}>
          {runs ? "Pause" : "Play"}
        </button>
        {move("One tick on", "›", () => stepTick(1))}
        {move(mode === "none" ? "To the end" : "To the present", "⇥", () => seek(Infinity))}
      </span>
      <TickField tick={tick} />
      <small id="time">{(now / 1e6).toFixed(2)} s</small>
      <span className="moves">
        <button
          title="Go through this tick’s decisions one by one (. and ,)"
          aria-disabled={!moment?.steps.length}
          onClick={() => stepDecision(1)}
        >
          Next step
        </button>
      </span>
      <Jumps what="decision" find={(direction) => neighbor(track?.decisions, direction)}>
        Decision
      </Jumps>
      {states.length > 0 && mode === "none" && (
        <Jumps what="entry" find={(direction) => neighbor(track?.entries.get(state), direction)}>
          <select aria-label="State" value={state} onChange={({ target }) => setChosenState(target.value)}>
            {states.map((each) => (
              <option key={each} value={each}>
                {each} ({track?.entries.get(each)?.length}×)
              </option>
            ))}
          </select>
        </Jumps>
      )}
      {faults > 0 && (
        <Jumps what="fault" find={nearestFault}>
          <b id="faults">{faults === 1 ? "1 fault" : `${faults} faults`}</b>
        </Jumps>
      )}
      <label className="flag" title="The picture goes where the agent is">
        <input type="checkbox" checked={follows} onChange={({ target }) => update({ follows: target.checked })} />
        Follow
      </label>
      {mode === "sandbox" && <button onClick={() => void saveAsTest()}>Save as test</button>}
    </div>
  );
}
