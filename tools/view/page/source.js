// The source text beside the picture.
import { byId, fill, make, reveal, typedById } from "./dom.js";

/** @import { Place, SourceFile } from "./data.js" */

/** @param {SourceFile} file */
function linesOf(file) {
  const lines = [make("div", "line")];
  for (const [style, text] of file.pieces) {
    for (const [index, part] of text.split(/\r?\n/).entries()) {
      if (index > 0) lines.push(make("div", "line"));
      if (part !== "") lines[lines.length - 1].append(style ? make("span", style, part) : part);
    }
  }
  for (const [index, line] of lines.entries()) line.dataset.number = String(index + 1);
  return lines;
}

export class SourceView {
  #element = byId("source");
  #chooser = typedById("file", HTMLSelectElement);
  /** @type {SourceFile[]} */
  #files = [];
  /** @type {Map<SourceFile, HTMLElement[]>} */
  #drawn = new Map();
  /** @type {HTMLElement[]} */
  #lines = [];
  /** @type {[Place, string][]} */
  #marks = [];
  /** @type {Place | undefined} */
  #selected;
  /** @type {HTMLElement[]} */
  #painted = [];

  /** @param {(file: number, line: number) => void} onLine */
  constructor(onLine) {
    this.#chooser.addEventListener("change", () => this.#open(this.#chooser.selectedIndex));
    this.#element.addEventListener("click", ({ target }) => {
      const line = target instanceof Element ? target.closest(".line") : null;
      if (line instanceof HTMLElement && getSelection()?.isCollapsed)
        onLine(this.#chooser.selectedIndex, Number(line.dataset.number));
    });
  }

  /** @param {SourceFile[]} files */
  setFiles(files) {
    this.#files = files;
    this.#marks = [];
    this.#selected = undefined;
    fill(
      this.#chooser,
      files.map(({ name }) => make("option", "", name)),
    );
    this.#open(0);
  }

  /** @param {Place} place */
  select(place) {
    this.#selected = place;
    this.#open(place[0]);
    const line = this.#lines[place[1] - 1];
    if (line) reveal(this.#element, line);
  }

  /** @param {[Place, string][]} marks each with its class */
  mark(marks) {
    this.#marks = marks;
    this.#paint();
  }

  /** @param {number} index */
  #open(index) {
    const file = this.#files[index];
    const lines = file ? (this.#drawn.get(file) ?? linesOf(file)) : [];
    if (file) this.#drawn.set(file, lines);
    this.#chooser.selectedIndex = index;
    if (lines !== this.#lines) {
      fill(this.#element, lines);
      this.#element.scrollTo(0, 0);
    }
    this.#lines = lines;
    this.#paint();
  }

  #paint() {
    for (const line of this.#painted.splice(0)) line.className = "line";
    /** @type {[Place, string][]} */
    const marks = this.#selected ? [...this.#marks, [this.#selected, "selected"]] : this.#marks;
    for (const [[file, first, , last], style] of marks) {
      if (file !== this.#chooser.selectedIndex) continue;
      for (const line of this.#lines.slice(first - 1, last)) {
        line.classList.add(style);
        this.#painted.push(line);
      }
    }
  }
}
