// The chosen agent and frame of a recording, and all that follows from them.
import { create } from "zustand";
import { writeAddress } from "../model/address";
import { onVisit, show } from "../model/project";
import { complain, getState, useStore, whileBusy } from "../model/store";
import { declarationId } from "../model/tree";
import type { Ref } from "../model/types";
import type { Places, Recording } from "./format";
import { type Light, type Lighting, focusOf, lightKey, lightingOf, refOf, unlit } from "./lighting";
import { type Moment, momentOf } from "./story";
import type { Track } from "./track";

export interface Playback extends Lighting {
  recording: Recording | undefined;
  /** For each of its programs. */
  places: Places[];
  openTrack: (index: number) => Track | Promise<Track>;
  /** Called before a frame is shown. */
  onProgram: (program: number) => void;

  frame: number;
  /** An index in the recording's tracks, or -1. */
  agent: number;
  /** The step of the turn that is shown, or -1 for the whole turn. */
  step: number;
  isPlaying: boolean;
  /** Whether the picture goes where the agent is. */
  follows: boolean;

  track: Track | undefined;
  moment: Moment | undefined;
  /** The node to keep in view. */
  focus: string | undefined;
}

const noPlaces: Places = { source: "missing", paths: [], byId: {} };

export const closed: Playback = {
  ...unlit,
  recording: undefined,
  places: [],
  openTrack: () => Promise.reject(new Error("nothing is running")),
  onProgram: () => undefined,
  frame: 0,
  agent: -1,
  step: -1,
  isPlaying: false,
  follows: true,
  track: undefined,
  moment: undefined,
  focus: undefined,
};

export const usePlayback = create<Playback>(() => closed);

export function placesAt({ recording, places, frame }: Playback): Places | undefined {
  return places[recording?.frames[frame]?.program ?? -1];
}

export function useLight(id: string): Light | undefined {
  const file = useStore((state) => state.file);
  return usePlayback(({ lights }) => lights.get(lightKey(file, id)));
}

function present(track: Track | undefined): void {
  const state = usePlayback.getState();
  const { recording, frame, step, follows } = state;
  if (recording?.frames[frame]) state.onProgram(recording.frames[frame].program);
  if (!recording || !track) return usePlayback.setState({ ...unlit, track, moment: undefined, focus: undefined });
  const places = placesAt(state) ?? noPlaces;
  const moment = momentOf(track, recording, frame);
  const steps = step < 0 ? moment.steps : moment.steps.slice(0, step + 1);
  const stepped = step < 0 ? undefined : refOf(places, steps.at(-1)?.happening.point?.element);
  const focus = stepped ?? (follows ? focusOf(moment, places) : undefined);
  usePlayback.setState({ ...lightingOf(moment, steps, places), track, moment, focus: focus?.id });
  if (focus) follow(focus);
}

let isOpeningSheet = false;

// A world may run faster than sheets open, so it opens one at a time.
function follow({ file, id }: Ref): void {
  const { sheet, hasServer } = getState();
  if (isOpeningSheet || (file === sheet?.file && declarationId(id) === sheet.node.id)) return;
  isOpeningSheet = hasServer;
  void show({ file, id: declarationId(id) }).then(() => (isOpeningSheet = false));
}

export function update(change: Partial<Playback>): void {
  usePlayback.setState(change);
  const { recording, agent, frame, follows, openTrack } = usePlayback.getState();
  if (recording && !getState().hasServer)
    writeAddress({ agent: String(agent), frame: String(frame), follow: String(follows) });
  const track = recording && agent >= 0 ? openTrack(agent) : undefined;
  if (!(track instanceof Promise)) return present(track);
  whileBusy(track.then((opened) => void (usePlayback.getState().agent === agent && present(opened)))).catch(complain);
}

export function seek(frame: number, agent = usePlayback.getState().agent): void {
  const old = usePlayback.getState();
  const last = (old.recording?.frames.length ?? 0) - 1;
  update({ frame: Math.max(Math.min(frame, last), 0), agent, step: -1, follows: old.follows || agent !== old.agent });
}

let animation = 0;

/** It plays by the world's clock, but shows at least two frames a second. */
export function setPlaying(isPlaying: boolean): void {
  const frames = usePlayback.getState().recording?.frames ?? [];
  cancelAnimationFrame(animation);
  usePlayback.setState({ isPlaying });
  if (!isPlaying) return;
  if (usePlayback.getState().frame === frames.length - 1) seek(0);
  let shownAt = performance.now();
  const advance = (): void => {
    const shown = usePlayback.getState().frame;
    let frame = shown;
    for (; frame + 1 < frames.length; ++frame) {
      const wait = Math.min(Math.max((frames[frame + 1].now - frames[frame].now) / 1000, 1), 500);
      if (shownAt + wait > performance.now()) break;
      shownAt += wait;
    }
    if (frame !== shown) seek(frame);
    if (frame + 1 < frames.length) animation = requestAnimationFrame(advance);
    else setPlaying(false);
  };
  animation = requestAnimationFrame(advance);
}

onVisit(() => usePlayback.getState().recording && update({ follows: false, step: -1 }));
