import "@xyflow/react/dist/base.css";
import "./style/base.css";
import "./style/shell.css";
import "./style/sheets.css";
import "./style/replay.css";
import { createRoot } from "react-dom/client";
import { hasEmbeddedData } from "./model/embedded";
import { connect } from "./model/project";
import { notify, useStore } from "./model/store";
import { joinRunning } from "./replay/live";
import { openEmbedded } from "./replay/viewer";
import { App } from "./shell/App";
import { listenToKeys } from "./shell/keys";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
// Outside React, which would draw the whole page again for it.
useStore.subscribe(({ pending }) => document.body.setAttribute("aria-busy", String(pending > 0)));
listenToKeys();
(hasEmbeddedData() ? openEmbedded() : connect().then(joinRunning)).catch((error: unknown) =>
  notify({ text: `This page cannot be opened: ${String(error)}`, isError: true }),
);
