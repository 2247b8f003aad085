// Browsing a program: its contents, the open picture, and the source.
import { byId, fill, make, makeButton } from "./dom.js";
import { SheetView } from "./sheet.js";
import { SourceView } from "./source.js";

/** @import { Part, Place, Program, Sheet } from "./data.js" */

const headings = new Map([
  ["agent", "Agents"],
  ["behavior", "Behaviors"],
  ["tasks", "Task lists"],
  ["personality", "Personalities"],
  ["script", "Scripts"],
  ["network", "Networks"],
  ["descriptor", "Descriptors"],
]);

export class Atlas {
  /** @type {Sheet | undefined} */
  sheet;
  picture = new SheetView((part) => this.#click(part));
  source = new SourceView((file, line) => this.#visitLine(file, line));
  /** Is told when the user opens a sheet. */
  onVisit = () => {};
  /** @type {(part: Part) => void} */
  onPart = () => {};

  /** @type {Program | null | undefined} */
  #program;
  /** @type {Map<string, Sheet[]>} */
  #declarations = new Map();
  /** By element id. @type {Map<number, Sheet>} */
  #homes = new Map();
  /** @type {[number, number][] | null} */
  #idPairs = null;
  /** From the recording's element ids to the source's, if they differ. @type {Map<number, number> | null} */
  #sourceIds = null;
  /** @type {Map<string, HTMLElement>} */
  #links = new Map();

  constructor() {
    addEventListener("popstate", () => {
      const sheet = this.#sheetInAddress() ?? this.sheets[0];
      if (sheet) this.show(sheet, sheet.place);
      this.onVisit();
    });
  }

  get sheets() {
    return this.#program?.sheets ?? [];
  }

  /**
   * @param {Program | null} program null if its source was not found
   * @param {[number, number][] | null} sourceIds of the recorded program
   */
  setProgram(program, sourceIds = null) {
    if (sourceIds !== this.#idPairs) this.#sourceIds = sourceIds && new Map(sourceIds);
    this.#idPairs = sourceIds;
    if (program === this.#program) return;
    const openId = this.sheet?.id;
    this.#program = program;
    this.sheet = undefined;
    this.#index();
    this.#listContents();
    this.source.setFiles(program?.files ?? []);
    document.body.classList.toggle("sourceless", !program);
    const sheet = this.sheets.find(({ id }) => id === openId) ?? this.#sheetInAddress() ?? this.sheets[0];
    if (sheet) return this.show(sheet, sheet.place);
    fill(byId("sheet-title"), []);
    fill(byId("about"), []);
    this.picture.showNothing("The source was not found. To get its pictures and text, run bhv view with --source.");
  }

  /**
   * @param {Sheet} sheet
   * @param {Place} [place] to select in the source
   */
  show(sheet, place) {
    if (place) this.source.select(place);
    if (sheet === this.sheet) return;
    this.sheet = sheet;
    for (const [declaration, link] of this.#links) link.ariaCurrent = String(declaration === sheet.declaration);
    const [, sort, name] = /^(?:calls of )?(\S+ (?:script |in )?)(.*)$/.exec(sheet.title) ?? [];
    fill(byId("sheet-title"), [make("small", "", sort), name]);
    fill(byId("about"), this.#about(sheet));
    this.picture.show(sheet);
  }

  /**
   * As `show`, for the user, who can go back.
   * @param {Sheet} sheet
   * @param {Place | undefined} place
   */
  visit(sheet, place = sheet.place) {
    if (sheet !== this.sheet) history.pushState(null, "", `#${encodeURI(sheet.id)}`);
    this.show(sheet, place);
    this.onVisit();
  }

  /** The id that the pictures have for an element, or 0. @param {number} recordedId */
  idInSource(recordedId) {
    return this.#sourceIds ? (this.#sourceIds.get(recordedId) ?? 0) : recordedId;
  }

  /** The sheet that draws an element. @param {number} recordedId */
  homeOf(recordedId) {
    return this.#homes.get(this.idInSource(recordedId));
  }

  /** @param {Sheet} sheet */
  isFromLibrary(sheet) {
    return (
      sheet.place !== undefined &&
      /^std\.\w+$/.test(this.#program?.files[sheet.place[0]].name ?? "") &&
      sheet.place[0] > 0
    );
  }

  #sheetInAddress() {
    return this.sheets.find(({ id }) => `#${encodeURI(id)}` === location.hash);
  }

  #index() {
    this.#declarations.clear();
    this.#homes.clear();
    for (const sheet of this.sheets) {
      this.#declarations.set(sheet.declaration, [...(this.#declarations.get(sheet.declaration) ?? []), sheet]);
      // The others only mention what is declared elsewhere, as a script does with a named list.
      if (sheet.sort === "calls" || sheet.sort === "agent" || sheet.sort === "descriptor") continue;
      for (const { element } of sheet.elements) {
        if (element && (sheet.sort === "tasks" || !this.#homes.has(element))) this.#homes.set(element, sheet);
      }
    }
    for (const sheet of this.sheets) {
      if (sheet.element) this.#homes.set(sheet.element, sheet);
    }
  }

  #listContents() {
    const firsts = [...this.#declarations.values()].map((sheets) => sheets[0]);
    this.#links.clear();
    /** @param {Sheet} sheet */
    const link = (sheet) => {
      const count = this.#declarations.get(sheet.declaration)?.length ?? 0;
      const badge = count > 1 ? make("small", "", `${count} variants`) : null;
      const button = makeButton("", () => this.visit(sheet), make("span", "", sheet.name), badge);
      this.#links.set(sheet.declaration, button);
      return button;
    };
    /** @type {(heading: string, sheets: Sheet[]) => HTMLElement[]} */
    const section = (heading, sheets) => (sheets.length > 0 ? [make("h3", "", heading), ...sheets.map(link)] : []);
    const sorted = firsts.toSorted((a, b) => a.name.localeCompare(b.name));
    const own = sorted.filter((sheet) => !this.isFromLibrary(sheet));
    fill(byId("contents"), [
      ...firsts.slice(0, 1).map(link),
      ...[...headings].flatMap(([sort, heading]) =>
        section(
          heading,
          own.filter((sheet) => sheet.sort === sort),
        ),
      ),
      ...section(
        "Standard library",
        sorted.filter((sheet) => this.isFromLibrary(sheet)),
      ),
    ]);
  }

  /** @param {Sheet} sheet */
  #about(sheet) {
    /** @type {(heading: string, sheets: Sheet[], name: (each: Sheet) => string) => HTMLElement | null} */
    const chips = (heading, sheets, name) => {
      const row = make("div", "chips");
      fill(row, [
        make("span", "", heading),
        ...sheets.map((each) => {
          const chip = makeButton("chip", () => this.visit(each), name(each));
          chip.ariaCurrent = String(each === sheet);
          return chip;
        }),
      ]);
      return sheets.length > 0 ? row : null;
    };
    const variants = this.#declarations.get(sheet.declaration) ?? [];
    const callees = sheet.callees
      .filter((id) => id !== sheet.declaration)
      .flatMap((id) => this.#declarations.get(id)?.slice(0, 1) ?? []);
    const callers = this.sheets.filter((each) => each !== sheet && each.callees.includes(sheet.declaration));
    return [
      sheet.documentation ? make("p", "", sheet.documentation) : null,
      chips("Variants", variants.length > 1 ? variants : [], ({ variant }) => variant || "default"),
      chips("Uses", callees, ({ name }) => name),
      chips("Used by", callers, ({ name, variant }) => (variant ? `${name} as ${variant}` : name)),
    ];
  }

  /** @param {Part} part */
  #click(part) {
    const sheets = this.#declarations.get(part.opens) ?? [];
    const home = this.#homes.get(part.element);
    const target = sheets.find((sheet) => sheet === home) ?? sheets.at(0);
    if (target) return this.visit(target);
    if (part.place) this.source.select(part.place);
    this.onPart(part);
  }

  /**
   * Declarations do not nest, so the line is in the last one that starts no later.
   * @param {number} file
   * @param {number} line
   */
  #visitLine(file, line) {
    const earlier = this.sheets.filter(({ place }) => place && place[0] === file && place[1] <= line);
    const sheet = earlier.sort((a, b) => (a.place?.[1] ?? 0) - (b.place?.[1] ?? 0)).at(-1);
    if (sheet) this.visit(sheet, [file, line, 1, line]);
  }
}
