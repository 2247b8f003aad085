// A row for each agent, and for the chosen one a row for each level of its stack.
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type WheelEvent,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { type Recording, agentName, lastUpTo } from "./format";
import { useLive } from "./live";
import { Painter, type TimelineRow, type View, rowHeight } from "./painting";
import { seek, usePlayback } from "./playback";

const fewestFrames = 20;
// Of a world that is still running.
const usualFrames = 200;

function viewAround(frame: number, wanted: View | undefined, total: number, isLive: boolean): View {
  const count = Math.max(Math.min(wanted?.count ?? (isLive ? usualFrames : total), total), isLive ? fewestFrames : 1);
  const first = wanted && frame >= wanted.first && frame + 1 <= wanted.first + count ? wanted.first : frame - count / 2;
  return { first: Math.max(0, Math.min(first, total - count)), count };
}

export function Timeline({ recording }: { recording: Recording }): ReactNode {
  const frame = usePlayback((state) => state.frame);
  const agent = usePlayback((state) => state.agent);
  const lanes = usePlayback(({ track }) => track?.lanes);
  const isLive = useLive(({ mode }) => mode !== "none");
  const names = useLive((state) => state.names);
  const [query, setQuery] = useState("");
  const [wantedView, setView] = useState<View>();
  const [window, setWindow] = useState({ top: 0, height: 0, width: 0 });
  const scroller = useRef<HTMLDivElement>(null);
  const [ruler, canvas] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const view = viewAround(frame, wantedView, recording.frames.length, isLive);

  const titleOf = (track: number): string =>
    names.find(([number]) => number === recording.tracks[track].number)?.[1] || agentName(recording.tracks[track]);
  const agents = useMemo(() => {
    const { tracks } = recording;
    const wanted = query.trim().toLowerCase();
    const fits = (track: number): boolean =>
      tracks[track].number > 0 && `${agentName(tracks[track])} ${titleOf(track)}`.toLowerCase().includes(wanted);
    return [...tracks.keys()].filter(fits).sort((a, b) => tracks[a].number - tracks[b].number);
  }, [recording, query, names]);
  const rows = useMemo(() => {
    const rowsOf = (track: number): TimelineRow[] => {
      const { starts, labels } = recording.tracks[track];
      if (track !== agent || !lanes?.length)
        return [{ track, isLane: false, starts, label: (span) => recording.labels[labels[span]] ?? "" }];
      return lanes.map(({ frames, items }, level) => ({
        track,
        isLane: level > 0,
        starts: frames,
        label: (span) => items[span],
      }));
    };
    return agents.flatMap(rowsOf);
  }, [recording, agents, agent, lanes]);
  const firstShown = Math.floor(window.top / rowHeight);
  const shown = rows.slice(firstShown, firstShown + Math.ceil(window.height / rowHeight) + 1);

  const measure = (): void => {
    const element = scroller.current;
    if (element) setWindow({ top: element.scrollTop, height: element.clientHeight, width: element.clientWidth });
  };
  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  const top = rows.findIndex(({ track }) => track === agent) * rowHeight;
  useLayoutEffect(() => {
    const element = scroller.current;
    const lowest = top + (lanes?.length ?? 1) * rowHeight - (element?.clientHeight ?? 0);
    if (element && top >= 0) element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), top);
  }, [top, lanes]);
  useLayoutEffect(() => {
    if (!ruler.current || !canvas.current) return;
    const [above, below] = [new Painter(ruler.current, recording, view), new Painter(canvas.current, recording, view)];
    above.ruler();
    for (const [index, row] of shown.entries()) below.row(row, (firstShown + index) * rowHeight - window.top);
    for (const painter of [above, below]) painter.playhead(frame);
  });

  const frameAt = ({ currentTarget, clientX }: PointerEvent | WheelEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return view.first + Math.min(Math.max((clientX - left) / width, 0), 0.9999) * view.count;
  };
  const rowAt = ({ currentTarget, clientY }: PointerEvent): TimelineRow | undefined =>
    currentTarget === canvas.current
      ? rows.at(Math.floor((clientY - currentTarget.getBoundingClientRect().top + window.top) / rowHeight))
      : undefined;
  const zoom = (factor: number, fixed: number): void => {
    const count = Math.min(Math.max(view.count * factor, fewestFrames), recording.frames.length);
    setView({ first: fixed - ((fixed - view.first) * count) / view.count, count });
  };
  const pointing = {
    onPointerDown: (event: PointerEvent<HTMLElement>): void => {
      event.currentTarget.setPointerCapture(event.pointerId);
      setView(view);
      seek(Math.floor(frameAt(event)), rowAt(event)?.track);
    },
    onPointerMove: (event: PointerEvent<HTMLElement>): void => {
      if (event.currentTarget.hasPointerCapture(event.pointerId)) return seek(Math.floor(frameAt(event)));
      const row = rowAt(event);
      event.currentTarget.title = row?.label(lastUpTo(row.starts, frameAt(event))) ?? "";
    },
  };
  const moveAgent = (event: KeyboardEvent): void => {
    const page = Math.max(Math.floor(window.height / rowHeight) - 1, 1);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page }[event.key];
    if (!step || agents.length === 0) return;
    event.preventDefault();
    seek(frame, agents[Math.max(0, Math.min(agents.indexOf(agent) + step, agents.length - 1))]);
  };
  return (
    <div id="timeline">
      <div className="ruler" style={{ width: window.width }}>
        <input
          type="search"
          aria-label="Find an agent"
          placeholder="Find an agent"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={(event) =>
            event.key === "Enter" && agents.length > 0 ? seek(frame, agents[0]) : moveAgent(event)
          }
        />
        <canvas
          ref={ruler}
          title="The wheel zooms"
          {...pointing}
          onWheel={(event) => zoom(1.003 ** event.deltaY, frameAt(event))}
        />
      </div>
      <div
        ref={scroller}
        id="agents"
        role="listbox"
        aria-label="Agents"
        aria-activedescendant={`agent-${agent}`}
        tabIndex={0}
        onScroll={measure}
        onKeyDown={(event) =>
          "+-".includes(event.key) ? zoom(event.key === "+" ? 1 / 3 : 3, frame + 0.5) : moveAgent(event)
        }
      >
        <div style={{ height: rows.length * rowHeight }}>
          <div className="in-view" style={{ height: Math.min(window.height, rows.length * rowHeight) }}>
            <div className="names">
              {shown.map(
                ({ track, isLane }, index) =>
                  !isLane && (
                    <div
                      key={track}
                      id={`agent-${track}`}
                      role="option"
                      aria-selected={track === agent}
                      style={{ top: (firstShown + index) * rowHeight - window.top }}
                      onClick={() => seek(frame, track)}
                    >
                      {titleOf(track)}
                    </div>
                  ),
              )}
            </div>
            <canvas ref={canvas} {...pointing} />
          </div>
        </div>
        {agents.length === 0 && <p className="empty">{query ? "No agent matches." : "There is no agent here yet."}</p>}
      </div>
    </div>
  );
}
