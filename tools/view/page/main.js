// Opens the page.
import { Atlas } from "./atlas.js";
import { unpack } from "./data.js";
import { byId, notify } from "./dom.js";
import { Player } from "./player.js";

try {
  /** @type {import("./data.js").PageData} */
  const { title, programs, recording } = JSON.parse(new TextDecoder().decode(await unpack("data")));
  document.title = `${title} – bhv view`;
  byId("title").textContent = title;
  if (recording?.cut) notify(`${recording.cut[0].toUpperCase()}${recording.cut.slice(1)}.`);
  const atlas = new Atlas();
  if (recording && recording.tracks.length > 0) {
    document.body.classList.add("recording");
    new Player(recording, programs, atlas);
  } else {
    if (recording && !recording.cut) notify("The recording holds no tick.");
    atlas.setProgram(programs[0]);
    document.body.ariaBusy = "false";
  }
} catch (error) {
  notify(`This page cannot be opened: ${error}`);
}
