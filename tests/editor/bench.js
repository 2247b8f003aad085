// bench.js [SCALE]: times gestures in a project of 50,000 lines and in a behavior of 200 states, and prints JSON.
"use strict";
const { launch } = require("../view/browser.js");
const { response } = require("../view/response.js");
const { Editor, makeFolder } = require("./editor.js");

const scale = Number(process.argv[2] ?? 1);
const rounds = 11;

function behavior(name, count) {
  const states = Array.from(
    { length: count },
    (_, index) => `  state S${index} {
    do loop walk(${index})
    when health < ${index} -> S${(index + 1) % count}
    after 2s -> S${(index * 7 + 3) % count}
  }
`,
  );
  return `behavior ${name}() {\n${states.join("")}}\n`;
}

const head = "input health: float = 100\naction walk(speed: float)\n";
// Each has 52 lines.
const behaviors = (prefix, count) =>
  Array.from({ length: count }, (_, index) => behavior(`${prefix}${index}`, 10)).join("");
const parts = Array.from({ length: 50 * scale }, (_, index) => [
  `part${index}.bhv`,
  `import "base.bhv"\n${behaviors(`P${index}_`, 20)}`,
]);
const projects = {
  "many files": {
    "a.bhv": parts.map(([name]) => `import "${name}"\n`).join("") + behavior("Main", 10),
    "base.bhv": head,
    ...Object.fromEntries(parts),
  },
  "one file": { "a.bhv": head + behaviors("B", 1000 * scale) },
  "many states": { "a.bhv": head + behavior("Main", 200 * scale) },
};

async function main() {
  const { browser, page, problems } = await launch({ offline: false });
  for (const [project, files] of Object.entries(projects)) {
    const start = performance.now();
    const editor = await new Editor(page, makeFolder(files)).open();
    const open = Math.round(performance.now() - start);
    // The first check of the whole project runs by itself.
    await page.waitForTimeout(3000 * scale);
    const select = await response(page, rounds, (round) => editor.node(`S0/rule ${1 + (round % 2)}`).click());
    const reorder = await response(page, rounds + 1, (round) =>
      page.keyboard.press(round % 2 === 0 ? "Alt+ArrowDown" : "Alt+ArrowUp"),
    );
    const field = page.getByLabel("Compared with");
    const set = await response(page, rounds, async (round) => {
      await field.fill(String(round + 50));
      await field.press("Enter");
    });
    const undo = await response(page, rounds, () => page.getByRole("button", { name: "Undo" }).click());
    console.log(JSON.stringify({ project, open, select, reorder, set, undo }));
    await editor.close();
  }
  await browser.close();
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

void main();
