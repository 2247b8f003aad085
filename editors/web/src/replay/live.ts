// What is running: the sandbox or a game. See tools/serve/running.cpp.
import { create } from "zustand";
import { bytesOf } from "../model/embedded";
import { complain, getState, notify, useStore, whileBusy } from "../model/store";
import { makeQueue, request, sleep } from "../model/transport";
import type { Places, Recording, Subject } from "./format";
import { closed, update, usePlayback } from "./playback";
import { Track } from "./track";

export interface Breakpoint {
  kind: "node" | "action" | "message" | "variable" | "fault";
  file: string;
  subject: string;
  /** Its number, or 0 for any. */
  agent: number;
  condition: string;
  problem?: string;
}

export interface Change {
  kind: string;
  name?: string;
  key?: string;
  value?: string;
}

interface Live {
  mode: "none" | "sandbox" | "game";
  reloads: number;
  reloadProblem: string;
  resets: string[];

  mainFile: string;
  kinds: { name: string; hasParameters: boolean }[];
  actions: { name: string; ticks: number }[];
  /** Of the agent that is shown. */
  inputs: { name: string; value: string; control: "float" | "int" | "bool" | "text" }[];
  doing: string[];

  address: string;
  isConnected: boolean;
  isStopped: boolean;
  isRejected: boolean;
  problem: string;
  /** It rises when the game asks for `calledAgent` to be shown. */
  calls: number;
  calledAgent: number;
  hit: number;
  names: [agent: number, name: string][];
  breakpoints: Breakpoint[];
}

/** What the recording has gained. */
interface Feed extends Omit<Recording, "tracks"> {
  tracks: (Subject & { entries: string })[];
  epoch: number;
  forgotten: number;
  placesVersion: number;
  places?: Places[];
}

type Answer = Partial<Live> & { feed?: Feed; rows?: string[]; test?: string };

const nothing: Live = {
  mode: "none",
  reloads: 0,
  reloadProblem: "",
  resets: [],
  mainFile: "",
  kinds: [],
  actions: [],
  inputs: [],
  doing: [],
  address: "",
  isConnected: false,
  isStopped: false,
  isRejected: false,
  problem: "",
  calls: 0,
  calledAgent: 0,
  hit: -1,
  names: [],
  breakpoints: [],
};
const pollTime = 100;

export const useLive = create<Live>(() => nothing);

const enqueue = makeQueue();
let held = { epoch: 0, forgotten: 0, placesVersion: 0, tracks: [] as Track[] };
/** The number of the agent to show, as soon as the recording has it. */
let wanted = 0;

export function shownAgent(): number {
  const { recording, agent } = usePlayback.getState();
  return recording?.tracks[agent]?.number ?? 0;
}

export function isAtPresent(): boolean {
  const { recording, frame } = usePlayback.getState();
  return frame >= (recording?.frames.length ?? 0) - 1;
}

function takeFeed(feed: Feed, jumps: boolean): void {
  const old = usePlayback.getState();
  const goesOn = feed.epoch === held.epoch && old.recording !== undefined;
  if (goesOn && !jumps && !feed.places && feed.frames.length === 0) return;
  const number = wanted || shownAgent();
  const staysAtPresent = jumps || isAtPresent();
  // The tracks keep reading the same arrays.
  const recording: Recording =
    goesOn && old.recording
      ? { ...old.recording, labels: feed.labels }
      : { ...feed, programs: [], frames: [], tracks: [], faults: [] };
  const tracks = goesOn ? held.tracks : [];
  recording.programs.push(...feed.programs);
  for (const frame of feed.frames) recording.frames.push(frame);
  for (const fault of feed.faults) recording.faults.push(fault);
  for (const [index, { entries, starts, labels, ...subject }] of feed.tracks.entries()) {
    const known = (recording.tracks[index] ??= { ...subject, starts: [], labels: [] });
    known.starts.push(...starts);
    known.labels.push(...labels);
    (tracks[index] ??= new Track(recording)).append(bytesOf(entries));
  }
  const last = Math.max(recording.frames.length - 1, 0);
  const frame = staysAtPresent ? last : Math.min(Math.max(old.frame - (feed.forgotten - held.forgotten), 0), last);
  held = { epoch: feed.epoch, forgotten: feed.forgotten, placesVersion: feed.placesVersion, tracks };
  const found = recording.tracks.findLastIndex((each) => each.number === number && number > 0);
  const follows = old.follows || (found >= 0 && wanted !== 0);
  if (found >= 0) wanted = 0;
  const agent = found >= 0 ? found : recording.tracks.findIndex((each) => each.number > 0);
  update({
    recording,
    places: feed.places ?? old.places,
    openTrack: (index) => tracks[index],
    frame,
    agent,
    follows,
    step: frame === old.frame ? old.step : -1,
  });
}

function takeAnswer({ feed, ...answer }: Answer, jumps: boolean): void {
  const old = useLive.getState();
  const live = { ...nothing, ...answer };
  // What is unchanged stays the same object, so that its panel is not drawn again.
  useLive.setState(
    Object.fromEntries(
      Object.entries(live).filter(
        ([key, value]) => key in nothing && JSON.stringify(value) !== JSON.stringify(old[key as keyof Live]),
      ),
    ),
  );
  if (live.mode !== old.mode) usePlayback.setState(closed);
  if (live.mode === old.mode && live.reloads > old.reloads && (live.mode === "game" || live.resets.length > 0))
    notify({
      text: `The ${live.mode} has been reloaded. ${live.resets.length > 0 ? "This was reset:" : "Nothing was reset."}`,
      lines: live.resets.slice(0, 8),
    });
  const isCalled = live.calls > 0 && live.calls !== old.calls;
  if (isCalled) wanted = live.calledAgent;
  if (feed) takeFeed(feed, jumps || isCalled);
}

function ask(verb: string, fields: object): Promise<Answer> {
  return enqueue(async () => {
    const { recording } = usePlayback.getState();
    const sizes = held.tracks.map(({ size }) => size);
    const known = recording
      ? { ...held, tracks: undefined, sizes, frames: recording.frames.length, programs: recording.programs.length }
      : {};
    const answer = await request<Answer>("run", { verb, known, shownAgent: wanted || shownAgent(), ...fields });
    takeAnswer(answer, !["poll", "list", "survey", "breakpoints"].includes(verb));
    return answer;
  });
}

/** Gives nothing after it has told the user why. */
export function run(verb: string, fields: object = {}): Promise<Answer | undefined> {
  if (getState().notice?.isError) notify(undefined);
  return whileBusy(ask(verb, fields)).catch((error: unknown) => void complain(error));
}

/** For what the page asks again and again by itself. */
export async function askRows(verb: string, fields: object): Promise<string[]> {
  return (await ask(verb, fields).catch(() => undefined))?.rows ?? [];
}

export function change(what: Change): void {
  void run("change", { agent: shownAgent(), ...what });
}

export async function spawn(name: string, value: string): Promise<void> {
  wanted = Math.max(0, ...(usePlayback.getState().recording?.tracks.map(({ number }) => number) ?? [])) + 1;
  if (!(await run("change", { kind: "spawn", name, value }))) wanted = 0;
}

/** With one agent to begin with. */
export async function openSandbox(file: string): Promise<void> {
  const kinds = (await run("try", { file }))?.kinds?.filter(({ hasParameters }) => !hasParameters) ?? [];
  const { sheet } = getState();
  const kind = kinds.find(({ name }) => name === sheet?.node.name) ?? kinds.at(0);
  if (kind) await spawn(kind.name, "");
}

export function watch(agent: number): void {
  wanted = agent;
  void run("watch", { agent });
}

export function useHasBreakpoint(id: string): boolean {
  const shown = useStore((state) => state.file);
  return useLive(({ breakpoints }) => breakpoints.some(({ file, subject }) => file === shown && subject === id));
}

/** Takes up what the server is already running, and keeps up with it. */
export async function joinRunning(): Promise<void> {
  for (let seen = ""; ; await sleep(pollTime)) {
    const { mode } = useLive.getState();
    const now = `${getState().revision} ${shownAgent()}`;
    const ticks = mode === "sandbox" && usePlayback.getState().isPlaying;
    if (ticks && !(await ask("tick", { count: 1 }).catch(complain))) usePlayback.setState({ isPlaying: false });
    else if (!ticks && (seen === "" || mode === "game" || (mode === "sandbox" && now !== seen)))
      await ask("poll", {}).catch(() => undefined);
    seen = now;
  }
}
