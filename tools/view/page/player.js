// Moving through a recording, and keeping every panel on the chosen agent and frame.
import { FrameFlag, agentName, lastUpTo, unpack } from "./data.js";
import { agentDetails, sharedDetails } from "./details.js";
import { byId, fill, make, makeButton, notify, onClick, reveal, typedById } from "./dom.js";
import { focusOf, lightingOf, locate, marksOf } from "./lighting.js";
import { momentOf } from "./story.js";
import { Timeline } from "./timeline.js";
import { Track } from "./track.js";
import { whyOf } from "./why.js";

/** @import { Atlas } from "./atlas.js" */
/** @import { Program, Recording } from "./data.js" */
/** @import { Guide } from "./why.js" */

const mostOpenTracks = 8;

/**
 * The index of the nearest number after `frame`, or with a `direction` of -1 before it. It may be out of range.
 * @param {number[]} frames
 * @param {number} frame
 * @param {number} direction
 */
function neighbor(frames, frame, direction) {
  return direction > 0 ? lastUpTo(frames, frame) + 1 : lastUpTo(frames, frame - 1);
}

export class Player {
  #recording;
  #programs;
  #atlas;
  #timeline;
  #follow = typedById("follow", HTMLInputElement);
  #states = typedById("state", HTMLSelectElement);
  #tick = typedById("tick", HTMLInputElement);
  /** @type {Map<string, number>} */
  #tracksByName;
  /** The least recently used comes first. @type {Map<number, Promise<Track>>} */
  #open = new Map();
  #frame = 0;
  #chosen;
  /** @type {Track | undefined} */
  #track;
  #panel = "agent";
  /** @type {number | undefined} */
  #animation;

  /**
   * @param {Recording} recording with at least one frame and one track
   * @param {(Program | null)[]} programs
   * @param {Atlas} atlas
   */
  constructor(recording, programs, atlas) {
    this.#recording = recording;
    this.#programs = programs;
    this.#atlas = atlas;
    this.#tracksByName = new Map(recording.tracks.map((track, index) => [agentName(track), index]));
    this.#chosen = Math.max(
      recording.tracks.findIndex(({ number }) => number > 0),
      0,
    );
    this.#timeline = new Timeline(recording, (frame, track) => this.seek(frame, track));
    const count = recording.faults.length;
    byId("faults").textContent = count === 1 ? "1 fault" : `${count || "No"} faults`;
    byId("faults").classList.toggle("alarming", count > 0);
    this.#listenToButtons();
    this.#listenToKeys();
    this.#showPanel("agent");
  }

  /**
   * @param {number} frame
   * @param {number} track
   */
  seek(frame, track = this.#chosen) {
    this.#frame = Math.min(Math.max(frame, 0), this.#recording.frames.length - 1);
    if (track !== this.#chosen) this.#follow.checked = true;
    this.#chosen = track;
    this.#refresh();
  }

  // ---- Input

  #listenToButtons() {
    onClick("first", () => this.seek(0));
    onClick("back", () => this.seek(this.#frame - 1));
    onClick("play", () => this.#togglePlaying());
    onClick("forward", () => this.seek(this.#frame + 1));
    onClick("last", () => this.seek(Infinity));
    for (const [id, find] of this.#jumps()) onClick(id, () => this.#jump(find()));
    this.#tick.addEventListener("change", () => this.seek(this.#frameOfTick(this.#tick.valueAsNumber)));
    this.#states.addEventListener("change", () => this.#refresh());
    this.#follow.addEventListener("change", () => this.#refresh());
    for (const tab of byId("tabs").querySelectorAll("button"))
      tab.addEventListener("click", () => this.#showPanel(tab.dataset.panel ?? ""));
    this.#atlas.onVisit = () => {
      this.#follow.checked = false;
      this.#refresh();
    };
    this.#atlas.onPart = ({ id }) => {
      const state = `${this.#atlas.sheet?.name}.${/\/state\/([^/]+)/.exec(id)?.[1]}`;
      if (this.#track?.entries.has(state)) this.#states.value = state;
      this.#enableButtons();
    };
  }

  #listenToKeys() {
    addEventListener("keydown", (event) => {
      const { target, key, shiftKey } = event;
      const isTyping =
        target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target !== this.#follow);
      if (isTyping || event.ctrlKey || event.altKey || event.metaKey) return;
      const id = new Map([
        ["ArrowLeft", shiftKey ? "previous-decision" : "back"],
        ["ArrowRight", shiftKey ? "next-decision" : "forward"],
        ["Home", "first"],
        ["End", "last"],
        [" ", target === document.body ? "play" : ""],
      ]).get(key);
      if (!id) return;
      event.preventDefault();
      byId(id).click();
    });
  }

  /** Where each button leads. @returns {[id: string, find: () => {frame: number, track?: number} | undefined][]} */
  #jumps() {
    return [-1, 1].flatMap((direction) => {
      const side = direction > 0 ? "next" : "previous";
      /** @param {number[]} frames */
      const among = (frames = []) => {
        const frame = frames[neighbor(frames, this.#frame, direction)];
        return frame === undefined ? undefined : { frame };
      };
      return [
        [`${side}-decision`, () => among(this.#track?.decisions)],
        [`${side}-entry`, () => among(this.#track?.entries.get(this.#states.value))],
        [`${side}-fault`, () => this.#nearestFault(direction)],
      ];
    });
  }

  /** Several agents may fault in one frame. @param {number} direction */
  #nearestFault(direction) {
    const { faults } = this.#recording;
    /** @param {Recording["faults"][number]} fault */
    const isCurrent = ({ frame, track }) => frame === this.#frame && track === this.#chosen;
    const current = direction > 0 ? faults.findLastIndex(isCurrent) : faults.findIndex(isCurrent);
    if (current >= 0) return faults[current + direction];
    return direction > 0
      ? faults.find(({ frame }) => frame >= this.#frame)
      : faults.findLast(({ frame }) => frame < this.#frame);
  }

  /** @param {{frame: number, track?: number} | undefined} target */
  #jump(target) {
    if (target) this.seek(target.frame, target.track);
  }

  /** After a load a tick may come twice, and then the nearer one counts. @param {number} wanted */
  #frameOfTick(wanted) {
    const { frames } = this.#recording;
    /** @param {number} frame */
    const distance = (frame) =>
      (Math.abs(frames[frame].tick - wanted) + (frames[frame].flags & FrameFlag.betweenTicks ? 0.5 : 0)) *
        2 *
        frames.length +
      Math.abs(frame - this.#frame);
    let best = this.#frame;
    for (const frame of frames.keys()) {
      if (distance(frame) < distance(best)) best = frame;
    }
    return best;
  }

  // It plays by the world's clock, but shows at least two frames a second.
  #togglePlaying() {
    const { frames } = this.#recording;
    const wasPlaying = this.#animation !== undefined;
    byId("play").textContent = wasPlaying ? "Play" : "Pause";
    cancelAnimationFrame(this.#animation ?? 0);
    this.#animation = undefined;
    if (wasPlaying) return;
    if (this.#frame === frames.length - 1) this.seek(0);
    let shownAt = performance.now();
    const advance = () => {
      let frame = this.#frame;
      for (; frame + 1 < frames.length; ++frame) {
        const wait = Math.min(Math.max((frames[frame + 1].now - frames[frame].now) / 1000, 1), 500);
        if (shownAt + wait > performance.now()) break;
        shownAt += wait;
      }
      if (frame !== this.#frame) this.seek(frame);
      if (frame + 1 < frames.length) this.#animation = requestAnimationFrame(advance);
      else this.#togglePlaying();
    };
    this.#animation = requestAnimationFrame(advance);
  }

  /** @param {string} panel */
  #showPanel(panel) {
    this.#panel = panel;
    for (const tab of byId("tabs").querySelectorAll("button")) {
      tab.ariaCurrent = String(tab.dataset.panel === panel);
      byId(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== panel;
    }
    this.#refresh();
  }

  // ---- Showing

  /** @param {number} index */
  #load(index) {
    const track = this.#open.get(index) ?? unpack(`track${index}`).then((bytes) => new Track(bytes, this.#recording));
    this.#open.delete(index);
    this.#open.set(index, track);
    for (const oldest of [...this.#open.keys()].slice(0, -mostOpenTracks)) this.#open.delete(oldest);
    return track;
  }

  #refresh() {
    const [chosen, frame] = [this.#chosen, this.#frame];
    const shared = this.#panel === "shared" ? this.#tracksByName.get("#0") : undefined;
    document.body.ariaBusy = "true";
    Promise.all([this.#load(chosen), shared === undefined ? undefined : this.#load(shared)])
      .then(([track, boards]) => {
        if (chosen !== this.#chosen || frame !== this.#frame) return;
        this.#show(track, boards);
        document.body.ariaBusy = "false";
      })
      .catch((error) => notify(`This page has failed: ${error}`));
  }

  /** @param {Track} track */
  #adopt(track) {
    this.#track = track;
    this.#timeline.setTrack(this.#chosen, track.lanes);
    const earlier = this.#states.value;
    const states = [...track.entries.keys()].sort();
    fill(
      this.#states,
      states.map((state) => new Option(`${state} (${track.entries.get(state)?.length}×)`, state)),
    );
    if (states.length === 0) this.#states.append(new Option("No states", ""));
    if (track.entries.has(earlier)) this.#states.value = earlier;
  }

  #enableButtons() {
    for (const [id, find] of this.#jumps()) typedById(id, HTMLButtonElement).disabled = find() === undefined;
  }

  /** @returns {Guide} */
  #guide() {
    return {
      point: ({ point, place }) => {
        const sheet = place && (this.#atlas.homeOf(point?.element ?? 0) ?? this.#atlas.sheet);
        if (sheet) this.#atlas.visit(sheet, place);
      },
      linked: (text) =>
        text.split(/([\p{L}\p{N}_]+#\d+)/u, 200).map((piece) => {
          const track = this.#tracksByName.get(piece);
          if (track === undefined || piece === "#0") return piece;
          const link = makeButton("link", () => this.seek(this.#frame, track), piece);
          link.addEventListener("click", (event) => event.stopPropagation());
          return link;
        }),
      tickLink: (frame) => makeButton("link", () => this.seek(frame), String(this.#recording.frames[frame].tick)),
    };
  }

  /**
   * @param {Track} track
   * @param {Track | undefined} boards
   */
  #show(track, boards) {
    const atlas = this.#atlas;
    const frame = this.#recording.frames[this.#frame];
    const { files, sourceIds } = this.#recording.programs[frame.program];
    const subject = this.#recording.tracks[this.#chosen];
    const moment = momentOf(track, this.#recording, this.#frame);
    const guide = this.#guide();
    const name = subject.number > 0 ? agentName(subject) : "No agent";

    if (track !== this.#track) this.#adopt(track);
    this.#timeline.setFrame(this.#frame);
    this.#tick.value = String(frame.tick);
    byId("time").textContent = `${(frame.now / 1e6).toFixed(2)} s`;
    this.#enableButtons();

    const when = `${frame.flags & FrameFlag.betweenTicks ? "after" : "in"} tick ${frame.tick}`;
    fill(byId("why-title"), ["Why ", make("small", "", `${name} ${when}`)]);
    fill(byId("why"), whyOf(guide, moment, frame, files.length === 0));
    const highlight = byId("why").querySelector(".fault") ?? byId("why").querySelector(".fired");
    if (highlight) reveal(byId("why"), highlight);
    if (boards) fill(byId("shared"), sharedDetails(guide, boards, this.#frame));
    const details = agentDetails(guide, track, this.#frame, moment, (activity) => {
      const found = locate(atlas, activity) ?? (activity.parent && locate(atlas, activity.parent));
      if (found) atlas.visit(found.sheet, found.node?.place);
    });
    fill(byId("agent"), [make("h2", "", name), ...details]);

    atlas.setProgram(this.#programs[frame.program], sourceIds);
    const focus = this.#follow.checked ? focusOf(atlas, moment, subject.kind) : undefined;
    if (focus?.sheet) atlas.show(focus.sheet, focus.place);
    const marks = marksOf(moment);
    atlas.source.mark(marks.map(({ place, style }) => [place, style]));
    if (atlas.sheet) atlas.picture.light(lightingOf(atlas, atlas.sheet, moment, marks));
  }
}
