// The page of `bhv view`, which has a program or a recording in it, and no server.
import { readAddress } from "../model/address";
import { type EmbeddedFile, showEmbedded, unpack } from "../model/embedded";
import { show, showAddress } from "../model/project";
import { getState, setState } from "../model/store";
import type { Places, Recording } from "./format";
import { update } from "./playback";
import { Track } from "./track";

interface PageData {
  title: string;
  keywords: string[];
  programs: EmbeddedFile[][];
  places: Places[];
  recording: Recording | null;
}

const mostOpenTracks = 8;

function trackOpener(recording: Recording): (index: number) => Track | Promise<Track> {
  // The least recently used comes first.
  const open = new Map<number, Track | Promise<Track>>();
  const load = async (index: number): Promise<Track> => {
    const track = new Track(recording).append(await unpack(`track${index}`));
    if (open.has(index)) open.set(index, track);
    return track;
  };
  return (index) => {
    const track = open.get(index) ?? load(index);
    open.delete(index);
    open.set(index, track);
    for (const oldest of [...open.keys()].slice(0, -mostOpenTracks)) open.delete(oldest);
    return track;
  };
}

export async function openEmbedded(): Promise<void> {
  const { title, keywords, programs, places, recording } = JSON.parse(
    new TextDecoder().decode(await unpack("data")),
  ) as PageData;
  document.title = `${title} – bhv view`;
  setState({ title, keywords: new Set(keywords) });
  let shown = -1;
  const onProgram = (program: number): void => {
    if (program === shown) return;
    const files = programs[(shown = program)];
    const { sheet, file } = getState();
    showEmbedded(files);
    setState({
      files: new Map(files.map((each) => [each.path, each])),
      file: files.some(({ path }) => path === file) ? file : (files.at(0)?.path ?? ""),
      sheet: undefined,
    });
    if (sheet) void show({ file: sheet.file, id: sheet.node.id });
  };
  const address = readAddress();
  const indexIn = (key: string, list: unknown[]): number | undefined =>
    list[Number(address.get(key) ?? NaN)] ? Number(address.get(key)) : undefined;
  const frame = indexIn("frame", recording?.frames ?? []) ?? 0;
  onProgram(recording?.frames[frame].program ?? 0);
  await showAddress();
  if (recording) {
    const agent = indexIn("agent", recording.tracks) ?? recording.tracks.findIndex(({ number }) => number > 0);
    update({
      recording,
      places,
      openTrack: trackOpener(recording),
      onProgram,
      frame,
      agent,
      follows: address.get("follow") !== "false",
    });
  }
  setState(({ pending }) => ({ pending: pending - 1 }));
}
