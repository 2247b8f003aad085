// A row for each agent, and for the chosen one a row for each level of its stack. Only what is in view is
// drawn, and at most one span for each pixel.
import { FrameFlag, agentName, lastUpTo } from "./data.js";
import { byId, fill, makeButton, onClick, typedById } from "./dom.js";

/** @import { Recording } from "./data.js" */
/** @import { Series } from "./track.js" */

/** @typedef {{track: number, isLane: boolean, starts: number[], label: (span: number) => string}} TimelineRow */

const rowHeight = 18;
const fewestFrames = 20;
const hues = [214, 32, 145, 275, 188, 52, 335, 95, 240, 14, 168, 305];

/** @param {HTMLCanvasElement} canvas */
function blankContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw the timeline");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

export class Timeline {
  #recording;
  #seek;
  #scroller = byId("timeline");
  #canvas = typedById("rows", HTMLCanvasElement);
  #ruler = typedById("ruler", HTMLCanvasElement);
  #filter = typedById("filter", HTMLInputElement);
  /** @type {TimelineRow[]} */
  #rows = [];
  /** @type {Series<string>[]} */
  #lanes = [];
  /** @type {Map<string, string>} */
  #colors = new Map([
    ["idle", "#e9ecf0"],
    ["stopped", "#c9ced6"],
    ["paused", "#dde1e7"],
  ]);
  /** @type {number[]} */
  #jumps = [];
  #track = -1;
  #frame = 0;
  #first = 0;
  #count;

  /**
   * @param {Recording} recording
   * @param {(frame: number, track?: number) => void} seek
   */
  constructor(recording, seek) {
    this.#recording = recording;
    this.#seek = seek;
    this.#count = recording.frames.length;
    for (const label of recording.labels) this.#color(label);
    for (const [index, { flags }] of recording.frames.entries()) {
      if (flags & (FrameFlag.afterLoad | FrameFlag.afterReload)) this.#jumps.push(index);
    }
    this.#listen(this.#ruler);
    this.#listen(this.#canvas);
    this.#listenToDivider(byId("divider"));
    onClick("zoom-in", () => this.#zoom(1 / 3, this.#frame + 0.5));
    onClick("zoom-out", () => this.#zoom(3, this.#frame + 0.5));
    this.#filter.addEventListener("input", () => this.#listRows());
    this.#scroller.addEventListener("scroll", () => this.#drawAll());
    new ResizeObserver(() => this.#drawAll()).observe(this.#scroller);
  }

  /**
   * @param {number} track
   * @param {Series<string>[]} lanes
   */
  setTrack(track, lanes) {
    this.#track = track;
    this.#lanes = lanes;
    this.#listRows();
    const top = this.#rows.findIndex((row) => row.track === track) * rowHeight;
    const lowest = top + Math.max(lanes.length, 1) * rowHeight - this.#scroller.clientHeight;
    if (top >= 0) this.#scroller.scrollTop = Math.min(Math.max(this.#scroller.scrollTop, lowest), top);
  }

  /** @param {number} frame */
  setFrame(frame) {
    this.#frame = frame;
    if (frame < this.#first || frame + 1 > this.#first + this.#count)
      this.#setView(frame - this.#count / 2, this.#count);
    else this.#draw();
  }

  // ---- Input

  /** @param {HTMLCanvasElement} canvas */
  #listen(canvas) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#seek(this.#frameInView(event), canvas === this.#canvas ? this.#rowAt(event)?.track : undefined);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) return this.#seek(this.#frameInView(event));
      if (canvas !== this.#canvas) return;
      const row = this.#rowAt(event);
      const span = row ? lastUpTo(row.starts, this.#frameAt(event)) : -1;
      canvas.title = row && span >= 0 ? row.label(span) : "";
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
        if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY))
          this.#setView(this.#first + sideways / this.#pixelsPerFrame(), this.#count);
        else if (canvas === this.#ruler || event.ctrlKey) this.#zoom(1.003 ** event.deltaY, this.#frameAt(event));
        else return;
        event.preventDefault();
      },
      { passive: false },
    );
  }

  /** @param {HTMLElement} divider */
  #listenToDivider(divider) {
    divider.addEventListener("pointerdown", ({ pointerId }) => divider.setPointerCapture(pointerId));
    divider.addEventListener("pointermove", ({ pointerId, clientY }) => {
      if (divider.hasPointerCapture(pointerId))
        divider.parentElement?.style.setProperty("height", `${innerHeight - clientY}px`);
    });
  }

  #pixelsPerFrame() {
    return Math.max(this.#ruler.clientWidth, 1) / this.#count;
  }

  /** @param {MouseEvent} event */
  #frameAt(event) {
    return this.#first + event.offsetX / this.#pixelsPerFrame();
  }

  /** @param {MouseEvent} event */
  #frameInView(event) {
    const last = Math.floor(this.#first + this.#count) - 1;
    return Math.min(Math.max(Math.floor(this.#frameAt(event)), Math.ceil(this.#first)), last);
  }

  /** @param {MouseEvent} event */
  #rowAt(event) {
    return this.#rows.at(Math.floor((event.offsetY + this.#scroller.scrollTop) / rowHeight));
  }

  /**
   * @param {number} factor
   * @param {number} frame which keeps its place
   */
  #zoom(factor, frame) {
    const total = this.#recording.frames.length;
    const count = Math.min(Math.max(this.#count * factor, fewestFrames), total);
    this.#setView(frame - ((frame - this.#first) * count) / this.#count, count);
  }

  /**
   * @param {number} first
   * @param {number} count
   */
  #setView(first, count) {
    this.#first = Math.max(0, Math.min(first, this.#recording.frames.length - count));
    this.#count = count;
    this.#draw();
  }

  #listRows() {
    const { tracks, labels } = this.#recording;
    const wanted = this.#filter.value.trim().toLowerCase();
    const shown = [...tracks.keys()].filter(
      (track) => tracks[track].number > 0 && agentName(tracks[track]).toLowerCase().includes(wanted),
    );
    /** @type {(track: number) => TimelineRow[]} */
    const rowsOf = (track) => {
      const { starts, labels: numbers } = tracks[track];
      if (track !== this.#track || this.#lanes.length === 0)
        return [{ track, isLane: false, starts, label: (span) => labels[numbers[span]] ?? "" }];
      return this.#lanes.map(({ frames, items }, level) => ({
        track,
        isLane: level > 0,
        starts: frames,
        label: (span) => items[span],
      }));
    };
    this.#rows = shown.sort((a, b) => tracks[a].number - tracks[b].number).flatMap(rowsOf);
    byId("timeline-size").style.height = `${this.#rows.length * rowHeight}px`;
    this.#drawAll();
  }

  // ---- Drawing

  /** @param {number} frame */
  #x(frame) {
    return (frame - this.#first) * this.#pixelsPerFrame();
  }

  /** An action has one color, whatever its arguments. @param {string} label */
  #color(label) {
    const key = label.split("(", 1)[0];
    const count = this.#colors.size - 3;
    const color =
      this.#colors.get(key) ??
      `hsl(${hues[count % hues.length]} 56% ${[82, 89, 75][Math.floor(count / hues.length) % 3]}%)`;
    this.#colors.set(key, color);
    return color;
  }

  /** @returns {[row: TimelineRow, top: number][]} */
  #rowsInView() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.floor(scrollTop / rowHeight);
    return this.#rows
      .slice(first, first + Math.ceil(clientHeight / rowHeight) + 1)
      .map((row, index) => [row, (first + index) * rowHeight - scrollTop]);
  }

  #drawAll() {
    byId("timeline-view").style.height = `${this.#scroller.clientHeight}px`;
    fill(
      byId("names"),
      this.#rowsInView().map(([{ track, isLane }, top]) => {
        const name = makeButton(
          "",
          () => this.#seek(this.#frame, track),
          isLane ? "" : agentName(this.#recording.tracks[track]),
        );
        name.ariaCurrent = String(track === this.#track);
        name.disabled = isLane;
        name.style.top = `${top}px`;
        return name;
      }),
    );
    this.#draw();
  }

  #draw() {
    this.#canvas.style.width = `${this.#ruler.clientWidth}px`;
    const context = blankContext(this.#canvas);
    const rows = this.#rowsInView();
    for (const [row, top] of rows) this.#drawRow(context, row, top);
    const tops = new Map(rows.filter(([row]) => !row.isLane).map(([row, top]) => [row.track, top]));
    context.fillStyle = "#d92d20";
    for (const { frame, track } of this.#recording.faults) {
      const top = tops.get(track);
      if (top !== undefined) context.fillRect(this.#x(frame + 0.5) - 2, top, 4, rowHeight);
    }
    this.#drawPlayhead(context);
    this.#drawRuler();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {TimelineRow} row
   * @param {number} top
   */
  #drawRow(context, row, top) {
    const width = this.#ruler.clientWidth;
    const scale = this.#pixelsPerFrame();
    if (row.track === this.#track) {
      context.fillStyle = "#eef3fc";
      context.fillRect(0, top, width, rowHeight);
    }
    for (let left = 0; left < width;) {
      const span = lastUpTo(row.starts, this.#first + (left + 0.5) / scale);
      const end = this.#x(row.starts[span + 1] ?? this.#recording.frames.length);
      const right = Math.min(Math.max(Math.round(end), left + 1), width);
      const label = span >= 0 ? row.label(span) : "";
      if (label !== "") {
        context.fillStyle = this.#color(label);
        context.fillRect(left, top + 1, right - left - (right - left > 5 ? 1 : 0), rowHeight - 2);
      }
      if (right - left > 24) this.#drawLabel(context, label, left + 4, top + rowHeight / 2, right - left - 7);
      left = right;
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} label
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  #drawLabel(context, label, x, y, room) {
    const name = label.split("(", 1)[0];
    const text = [label, name, name.slice(name.indexOf(".") + 1)].find(
      (each) => context.measureText(each).width <= room,
    );
    context.fillStyle = "#1f2933";
    if (text) context.fillText(text, x, y + 0.5);
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawPlayhead(context) {
    const height = context.canvas.clientHeight;
    context.fillStyle = "#7a4fc0";
    for (const frame of this.#jumps) {
      if (this.#jumps.length < this.#ruler.clientWidth / 8 || this.#pixelsPerFrame() > 4)
        context.fillRect(this.#x(frame), 0, 1, height);
    }
    context.fillStyle = "#1f293326";
    context.fillRect(this.#x(this.#frame), 0, this.#pixelsPerFrame(), height);
    context.fillStyle = "#1f2933";
    context.fillRect(Math.min(Math.max(this.#x(this.#frame + 0.5) - 1, 0), this.#ruler.clientWidth - 2), 0, 2, height);
  }

  #drawRuler() {
    const context = blankContext(this.#ruler);
    const { frames, faults } = this.#recording;
    const height = this.#ruler.clientHeight;
    const least = 70 / this.#pixelsPerFrame();
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
    // This puts the marks on round ticks, up to the first jump in time.
    const offset = frames[0].tick % step;
    context.fillStyle = "#66717e";
    for (
      let frame = Math.ceil((this.#first + offset) / step) * step - offset;
      frame < this.#first + this.#count;
      frame += step
    ) {
      context.fillRect(this.#x(frame + 0.5), height - 8, 1, 8);
      context.fillText(String(frames[frame]?.tick ?? ""), this.#x(frame + 0.5) + 4, height - 10);
    }
    context.fillStyle = "#d92d20";
    for (const { frame } of faults) context.fillRect(this.#x(frame + 0.5) - 2, height - 6, 4, 6);
    this.#drawPlayhead(context);
  }
}
