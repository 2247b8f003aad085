// Starts `bhv edit` on a scratch folder, and uses its page as a person would.
"use strict";
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { createInterface } = require("node:readline");
const { launch, scratch, settle } = require("../view/browser.js");

const children = new Set();
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

// Gives the program's first line of output, and a function that ends the program.
async function start(program, words, env = {}) {
  const child = spawn(program, words, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] });
  children.add(child);
  const exit = once(child, "exit");
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exit]);
  assert.equal(typeof line, "string", `${program} has ended at once`);
  const stop = async (signal = "SIGTERM") => {
    child.kill(signal);
    await exit;
  };
  return { line, stop, isRunning: () => child.exitCode === null && child.signalCode === null };
}

function makeFolder(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, "project-"));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

async function serve(folder, ...words) {
  const { line, stop } = await start(process.env.BHV, ["edit", folder, "--no-open", ...words]);
  return { address: new URL(line), stop };
}

class Editor {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  async open(...words) {
    this.server = await serve(this.folder, ...words);
    await this.page.goto(this.server.address.href);
    await this.settle();
    return this;
  }

  async close(signal) {
    await this.page.goto("about:blank");
    await this.server.stop(signal);
  }

  // One gesture can lead to another, in the next frame.
  async settle() {
    await settle(this.page);
    await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    await settle(this.page);
  }

  async press(name, within = "body") {
    await this.page.locator(within).getByRole("button", { name, exact: true }).first().click();
    await this.settle();
  }

  async tab(name) {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async choose(menu, item, within = "body") {
    await this.page.locator(within).getByRole("button", { name: menu, exact: true }).click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
    await this.settle();
  }

  async answer(text) {
    await this.page.locator("dialog input").fill(text);
    await this.press("OK", "dialog");
  }

  async create(what, name) {
    await this.tab("Project");
    await this.choose("New", what);
    await this.answer(name);
  }

  async visit(name) {
    await this.tab("Project");
    await this.page.locator("#contents .item span").getByText(name, { exact: true }).first().click();
    await this.settle();
  }

  node(id) {
    return this.page.locator(`#sheet [data-node$="${id}"]`).first();
  }

  async select(id) {
    await this.node(id).click();
    await this.settle();
  }

  async fill(label, text, within = "#inspector") {
    const field = this.page.locator(within).getByLabel(label, { exact: true }).first();
    if ((await field.evaluate(({ tagName }) => tagName)) === "SELECT") {
      await field.selectOption(text);
    } else {
      await field.fill(text);
      await field.press("Enter");
    }
    await this.settle();
  }

  // From the list that the field offers.
  async pick(label, option) {
    await this.page.locator("#inspector").getByLabel(label, { exact: true }).first().click();
    await this.page.getByRole("listbox").getByRole("option", { name: option, exact: true }).click();
    await this.settle();
  }

  async dragFromPalette(name, target) {
    await this.tab("Palette");
    await this.page.getByLabel("Find an activity").fill(name);
    await this.page
      .locator("#palette .offer", { has: this.page.locator("code", { hasText: new RegExp(`^${name}\\b`) }) })
      .first()
      .dragTo(target);
    await this.settle();
  }

  async drag(from, to) {
    await from.hover();
    await this.page.mouse.down();
    const box = to.boundingBox ? await to.boundingBox() : { ...to, width: 0, height: 0 };
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
    await this.page.mouse.up();
    await this.settle();
  }

  card(state) {
    return this.page.locator(`.react-flow__node[data-id="${state}"]`);
  }

  async save() {
    await this.press("Save", "header");
  }

  read(file) {
    return fs.readFileSync(path.join(this.folder, file), "utf8");
  }

  write(file, text) {
    fs.writeFileSync(path.join(this.folder, file), text);
  }

  see(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }
}

// Gives a function that declares a test with an open editor on these files. All share one browser.
function editorTests(test) {
  let chromium;
  test.before(async () => (chromium = await launch({ offline: false })));
  test.after(() => chromium.browser.close());
  return (title, files, use) =>
    test(title, async (context) => {
      const editor = await new Editor(chromium.page, makeFolder(files)).open();
      context.after(() => editor.close());
      try {
        await use(editor, context);
      } catch (error) {
        const shown = await chromium.page.locator("#toast, .banner, .problem").allInnerTexts();
        context.diagnostic(shown.join("\n"));
        if (process.env.SCREENSHOTS)
          await chromium.page.screenshot({ path: `${process.env.SCREENSHOTS}/${title.replace(/\W+/g, "-")}.png` });
        throw error;
      }
      assert.deepEqual(chromium.problems.splice(0), []);
    });
}

module.exports = { Editor, editorTests, makeFolder, serve, start };
