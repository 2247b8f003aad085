// The page: the project on the left, the picture in the middle, its form and its code on the right, and below them
// whatever is running.
import { type CSSProperties, type ReactNode, useState } from "react";
import { CodePane } from "../code/CodePane";
import { Inspector } from "../forms/Inspector";
import { useStore } from "../model/store";
import { Dock } from "../replay/Dock";
import { usePlayback } from "../replay/playback";
import { SheetView } from "../sheets/SheetView";
import { QuestionDialog } from "./dialogs";
import { Header } from "./Header";
import { Banners, Toast } from "./Notices";
import { Search } from "./Search";
import { Sidebar } from "./Sidebar";

function Divider({
  label,
  isUpright,
  size,
  onSize,
}: {
  label: string;
  isUpright: boolean;
  size: () => number;
  onSize: (pixels: number) => void;
}): ReactNode {
  return (
    <div
      className={`divider ${isUpright ? "upright" : "level"}`}
      role="separator"
      aria-label={label}
      aria-orientation={isUpright ? "vertical" : "horizontal"}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          onSize(isUpright ? innerWidth - clientX : innerHeight - clientY);
      }}
      onKeyDown={(event) => {
        const step = { ArrowLeft: 24, ArrowUp: 24, ArrowRight: -24, ArrowDown: -24 }[event.key];
        if (!step) return;
        event.stopPropagation();
        onSize(size() + step);
      }}
    />
  );
}

export function App(): ReactNode {
  const hasServer = useStore((state) => state.hasServer);
  const hasDock = usePlayback(({ recording }) => recording !== undefined);
  const [hasSidebar, setHasSidebar] = useState(innerWidth >= 1000);
  const [right, setRight] = useState<number>();
  const [dock, setDock] = useState<number>();
  const style = { "--right": right && `${right}px`, "--dock": dock && `${dock}px` } as CSSProperties;
  const sizeOf = (id: string): DOMRect => document.getElementById(id)?.getBoundingClientRect() ?? new DOMRect();
  return (
    <div className="app" style={style}>
      <Header hasSidebar={hasSidebar} onSidebar={setHasSidebar} />
      <Banners />
      <main>
        {hasSidebar && <Sidebar />}
        <SheetView />
        <Divider
          label="Width of the form and the code"
          isUpright
          size={() => sizeOf("right").width}
          onSize={setRight}
        />
        <aside id="right">
          {hasServer && <Inspector />}
          <CodePane />
        </aside>
      </main>
      {hasDock && (
        <Divider
          label="Height of the lower panels"
          isUpright={false}
          size={() => sizeOf("dock").height}
          onSize={setDock}
        />
      )}
      {hasDock && <Dock />}
      <Toast />
      <Search />
      <QuestionDialog />
    </div>
  );
}
