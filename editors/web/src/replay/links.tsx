// Text from a recording, in which agents and ticks lead to themselves.
import type { ReactNode } from "react";
import { useLive, watch } from "./live";
import { seek, usePlayback } from "./playback";

function showAgent(number: number): void {
  const { recording, frame } = usePlayback.getState();
  const track = recording?.tracks.findIndex((each) => each.number === number) ?? -1;
  if (track >= 0) seek(frame, track);
  else if (useLive.getState().mode === "game") watch(number);
}

export function linked(text: string): ReactNode {
  return text.split(/([\p{L}\p{N}_]+#\d+)/u, 200).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <button key={index} className="link" onClick={() => showAgent(Number(piece.split("#")[1]))}>
        {piece}
      </button>
    ),
  );
}

export function TickLink({ frame }: { frame: number }): ReactNode {
  return (
    <button className="link" onClick={() => seek(frame)}>
      {usePlayback.getState().recording?.frames[frame].tick}
    </button>
  );
}
