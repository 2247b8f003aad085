// The panels below the picture, while there is a recording or a running world.
import { type ReactNode, useState } from "react";
import { Tabs } from "../shell/dialogs";
import { Breakpoints } from "./Breakpoints";
import { Controls } from "./Controls";
import { AgentDetails, Boards } from "./Details";
import { Agents, Crowd } from "./GamePanels";
import { useLive } from "./live";
import { usePlayback } from "./playback";
import { Timeline } from "./Timeline";
import { Transport } from "./Transport";
import { Why } from "./Why";

type Panel = [title: string, content: ReactNode];

function Panels({ panels }: { panels: Panel[] }): ReactNode {
  const [chosen, setChosen] = useState(panels[0][0]);
  return (
    <section>
      {panels.length > 1 && (
        <Tabs names={panels.map(([title]) => [title, title])} chosen={chosen} onChoose={setChosen} />
      )}
      <div className="scroller" role="tabpanel" aria-label={chosen}>
        {panels.find(([title]) => title === chosen)?.[1]}
      </div>
    </section>
  );
}

export function Dock(): ReactNode {
  const recording = usePlayback((state) => state.recording);
  const mode = useLive((state) => state.mode);
  if (!recording) return null;
  const timeline: Panel = ["Timeline", <Timeline key="timeline" recording={recording} />];
  const agent: Panel = ["Agent", <AgentDetails key="agent" />];
  const boards: Panel = ["Boards", <Boards key="boards" recording={recording} />];
  const controls: Panel = ["Controls", <Controls key="controls" />];
  const details: Record<typeof mode, Panel[]> = {
    none: [agent, boards],
    sandbox: [controls, agent, boards],
    game: [agent, controls, boards, ["Breakpoints", <Breakpoints key="breakpoints" />]],
  };
  return (
    <footer id="dock">
      <Transport />
      <div key={mode} className="panels">
        <Panels
          panels={
            mode === "game"
              ? [["Agents", <Agents key="agents" />], timeline, ["Crowd", <Crowd key="crowd" />]]
              : [timeline]
          }
        />
        <Why recording={recording} />
        <Panels panels={details[mode]} />
      </div>
    </footer>
  );
}
