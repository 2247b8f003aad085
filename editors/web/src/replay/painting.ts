// Draws the timeline. Only what is in view is drawn, and at most one span for each pixel.
import { FrameFlag, type Recording, lastUpTo } from "./format";

export const rowHeight = 20;

export interface TimelineRow {
  track: number;
  /** A deeper level of the chosen agent's stack. */
  isLane: boolean;
  starts: number[];
  label: (span: number) => string;
}

/** The frames that are in view. */
export interface View {
  first: number;
  count: number;
}

const hues = [214, 32, 145, 275, 188, 52, 335, 95, 240, 14, 168, 305];
const plainLabels = ["idle", "stopped", "paused"];
const faultColor = "#e5484d";
const colors = new Map<string, string>();

// An action has one color, whatever its arguments. The colors are translucent, so they suit light and dark.
function colorOf(label: string): string {
  const key = label.split("(", 1)[0];
  if (plainLabels.includes(key)) return "#8882";
  if (!colors.has(key))
    colors.set(
      key,
      `hsl(${hues[colors.size % hues.length]} 65% 52% / ${[0.36, 0.22, 0.5][Math.floor(colors.size / hues.length) % 3]})`,
    );
  return colors.get(key) ?? "";
}

export class Painter {
  readonly #context: CanvasRenderingContext2D;
  readonly #recording: Recording;
  readonly #view: View;
  readonly #width: number;
  readonly #height: number;
  readonly #ink: string;

  constructor(canvas: HTMLCanvasElement, recording: Recording, view: View) {
    this.#recording = recording;
    this.#view = view;
    this.#width = Math.max(canvas.clientWidth, 1);
    this.#height = canvas.clientHeight;
    this.#ink = getComputedStyle(canvas).color;
    canvas.width = this.#width * devicePixelRatio;
    canvas.height = this.#height * devicePixelRatio;
    const context = canvas.getContext("2d");
    if (!context) throw new Error("the browser cannot draw the timeline");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.textBaseline = "middle";
    this.#context = context;
  }

  row(row: TimelineRow, top: number): void {
    const { first, count } = this.#view;
    const width = Math.min(this.#width, Math.round(this.#x(this.#recording.frames.length)));
    for (let left = 0; left < width;) {
      const span = lastUpTo(row.starts, first + ((left + 0.5) * count) / this.#width);
      const right = Math.min(Math.max(Math.round(this.#x(row.starts[span + 1] ?? Infinity)), left + 1), width);
      const label = span >= 0 ? row.label(span) : "";
      if (label !== "")
        this.#fill(colorOf(label), left, top + 1, right - left - (right - left > 5 ? 1 : 0), rowHeight - 2);
      if (right - left > 24) this.#label(label, left + 4, top + rowHeight / 2, right - left - 7);
      left = right;
    }
    for (const { frame, track } of row.isLane ? [] : this.#recording.faults) {
      if (track === row.track) this.#fill(faultColor, this.#x(frame + 0.5) - 2, top, 4, rowHeight);
    }
  }

  ruler(): void {
    const { frames, faults } = this.#recording;
    const { first, count } = this.#view;
    const least = (60 * count) / this.#width;
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
    // This puts the marks on round ticks, up to the first jump in time.
    const offset = (frames.at(0)?.tick ?? 0) % step;
    for (
      let frame = Math.ceil((first + offset) / step) * step - offset;
      frame < Math.min(first + count, frames.length);
      frame += step
    ) {
      this.#fill(this.#ink, this.#x(frame + 0.5), this.#height - 8, 1, 8);
      this.#context.fillText(String(frames[frame].tick), this.#x(frame + 0.5) + 4, this.#height - 10);
    }
    for (const { frame } of faults) this.#fill(faultColor, this.#x(frame + 0.5) - 2, this.#height - 6, 4, 6);
  }

  playhead(shown: number): void {
    const { first, count } = this.#view;
    const { frames } = this.#recording;
    // A rollback game jumps in nearly every frame, and so many marks would hide all else.
    for (let frame = Math.floor(first), free = 0; frame < Math.min(first + count, frames.length); ++frame) {
      if (!(frames[frame].flags & FrameFlag.afterJump) || this.#x(frame) < free) continue;
      this.#fill("#9468dd", this.#x(frame), 0, 1, this.#height);
      free = this.#x(frame) + 8;
    }
    this.#fill(this.#ink, Math.min(Math.max(this.#x(shown + 0.5) - 1, 0), this.#width - 2), 0, 2, this.#height);
  }

  #x(frame: number): number {
    return ((frame - this.#view.first) * this.#width) / this.#view.count;
  }

  #fill(color: string, x: number, y: number, width: number, height: number): void {
    this.#context.fillStyle = color;
    this.#context.fillRect(x, y, width, height);
  }

  #label(label: string, x: number, y: number, room: number): void {
    const name = label.split("(", 1)[0];
    const text = [label, name, name.slice(name.indexOf(".") + 1)].find(
      (each) => this.#context.measureText(each).width <= room,
    );
    this.#context.fillStyle = this.#ink;
    if (text) this.#context.fillText(text, x, y + 0.5);
  }
}
