// One picture: Graphviz's SVG, a table, or cards where there is no layout.
import { byId, fill, make, onClick, reveal } from "./dom.js";

/** @import { Part, Sheet } from "./data.js" */

/** Its elements are in the order of the sheet's. @typedef {{root: Element, elements: (Element | null)[]}} Drawing */

const smallestFit = 0.72;
const largestFit = 1.35;

/**
 * @param {Sheet} sheet
 * @returns {Drawing}
 */
function drawSvg(sheet) {
  const root = document.importNode(new DOMParser().parseFromString(sheet.svg, "image/svg+xml").documentElement, true);
  for (const unwanted of root.querySelectorAll("title, .graph > polygon")) unwanted.remove();
  for (const link of root.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  const found = new Map([...root.querySelectorAll("[id]")].map((each) => [each.id.replace(/^a_/, ""), each]));
  for (const element of found.values()) element.removeAttribute("id");
  return { root, elements: sheet.elements.map((_, index) => found.get(`e${index}`) ?? null) };
}

/**
 * @param {Sheet} sheet
 * @returns {Drawing}
 */
function drawCards(sheet) {
  const root = make("div", sheet.columns > 0 ? "matrix" : "cards");
  const titles = new Map(sheet.elements.map(({ id, text }) => [id, text]));
  /** @type {Map<string | undefined, HTMLElement>} */
  const cards = new Map();
  let card = root;
  const elements = sheet.elements.map((part) => {
    if (part.sort === "row") {
      const row = make("div", part.weight ?? "", make("b", "", part.mark ?? ""), part.text);
      row.style.marginLeft = `${part.depth}em`;
      return card.appendChild(row);
    }
    if (part.sort === "edge") {
      const arrow = make("div", "", `${part.text} → ${titles.get(part.to ?? "") || "its handler"}`);
      return cards.get(part.from)?.appendChild(arrow) ?? null;
    }
    card = make("div", part.shade === 0 ? "heading" : `card shade${part.shade ?? 1}`, make("h3", "", part.text));
    cards.set(part.id, card);
    return root.appendChild(card);
  });
  return { root, elements };
}

export class SheetView {
  #element = byId("sheet");
  #onPart;
  /** @type {Map<Sheet, Drawing>} */
  #drawn = new Map();
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {[Element, string][]} */
  #lit = [];
  /** 0 fits the picture to its room. */
  #zoom = 0;

  /** @param {(part: Part) => void} onPart */
  constructor(onPart) {
    this.#onPart = onPart;
    onClick("smaller", () => this.#zoomBy(1 / 1.25));
    onClick("larger", () => this.#zoomBy(1.25));
    onClick("fit", () => this.#setZoom(this.#fittingScale()));
    this.#element.addEventListener("pointermove", (event) => this.#drag(event));
    this.#element.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        this.#zoomBy(0.998 ** event.deltaY);
      },
      { passive: false },
    );
    new ResizeObserver(() => this.#setZoom(this.#zoom)).observe(this.#element, { box: "border-box" });
  }

  /** @param {Sheet} sheet */
  show(sheet) {
    this.#drawing = this.#drawn.get(sheet) ?? this.#draw(sheet);
    this.#drawn.set(sheet, this.#drawing);
    fill(this.#element, [this.#drawing.root]);
    this.#setZoom(0);
  }

  /** @param {string} text */
  showNothing(text) {
    this.#drawing = undefined;
    fill(this.#element, [make("p", "empty", text)]);
  }

  /** @param {Map<number, string>} styles a class for some of the sheet's elements */
  light(styles) {
    for (const [element, style] of this.#lit.splice(0)) element.classList.remove(style);
    for (const [index, style] of styles) {
      const element = this.#drawing?.elements[index];
      if (!element) continue;
      element.classList.add(style);
      this.#lit.push([element, style]);
    }
    const active = this.#lit.find(([, style]) => style === "active");
    if (active) reveal(this.#element, active[0]);
  }

  /** @param {Sheet} sheet */
  #draw(sheet) {
    const drawing = sheet.svg ? drawSvg(sheet) : drawCards(sheet);
    for (const [index, element] of drawing.elements.entries()) {
      const part = sheet.elements[index];
      element?.classList.add(part.sort, part.opens ? "opens" : "stays");
      element?.setAttribute("data-id", part.id);
      element?.addEventListener("click", (event) => {
        // A row that says nothing of its own leaves the click to its node.
        if (part.opens || part.place) event.stopPropagation();
        this.#onPart(part);
      });
    }
    return drawing;
  }

  /** Capturing the pointer keeps the end of a drag from being a click. @param {PointerEvent} event */
  #drag(event) {
    if (event.buttons !== 1 || event.pointerType !== "mouse") return;
    if (Math.hypot(event.movementX, event.movementY) > 2) this.#element.setPointerCapture(event.pointerId);
    this.#element.scrollBy(-event.movementX, -event.movementY);
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.#setZoom(Math.min(Math.max(this.#scale() * factor, 0.05), 5));
  }

  #fittingScale() {
    const root = this.#drawing?.root;
    if (!(root instanceof SVGSVGElement)) return 1;
    const { width, height } = root.viewBox.baseVal;
    return Math.min((this.#element.offsetWidth - 24) / width, (this.#element.offsetHeight - 24) / height, largestFit);
  }

  // A large picture is scrolled, unless the user asks for all of it.
  #scale() {
    return this.#zoom || Math.max(this.#fittingScale(), smallestFit);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.#zoom = zoom;
    const root = this.#drawing?.root;
    if (root instanceof HTMLElement) root.style.zoom = String(this.#scale());
    if (!(root instanceof SVGSVGElement)) return;
    root.style.width = `${root.viewBox.baseVal.width * this.#scale()}px`;
    root.style.height = `${root.viewBox.baseVal.height * this.#scale()}px`;
  }
}
