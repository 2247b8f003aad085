// Times recording, `bhv view` and its page with 100 agents over 10,000 ticks, and prints JSON.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { bhv, launch, open, scratch } = require("./browser.js");

/** @param {() => unknown} work */
async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

/**
 * From each click until the page has been updated and laid out again, in milliseconds.
 * @param {import("playwright-core").Page} page
 * @param {number} count
 * @param {(round: number) => Promise<void>} click
 */
async function response(page, count, click) {
  /** @type {number[]} */
  const times = [];
  for (let round = 0; round < count; ++round) {
    const watch = await page.evaluateHandle(() => ({
      /** @type {Promise<number>} */
      time: new Promise((resolve) => {
        let start = 0;
        addEventListener("pointerdown", () => (start = performance.now()), { capture: true, once: true });
        addEventListener("click", () => (start = performance.now()), { capture: true, once: true });
        new MutationObserver((_, observer) => {
          if (document.body.ariaBusy !== "false") return;
          observer.disconnect();
          document.body.getBoundingClientRect();
          resolve(performance.now() - start);
        }).observe(document.body, { attributes: true });
      }),
    }));
    await click(round);
    times.push(Math.round(await watch.evaluate(({ time }) => time)));
  }
  times.sort((a, b) => a - b);
  return { median: times[count >> 1], worst: times[count - 1] };
}

async function main() {
  const run = [
    "run",
    path.join(__dirname, "crowd.bhv"),
    "--spawn",
    "Soldier:100",
    "--ticks",
    "10000",
    "--show",
    "none",
  ];
  /** @param {string} file */
  const megabytes = (file) => Math.round(fs.statSync(path.join(scratch, file)).size / 1e5) / 10;
  console.log(
    JSON.stringify({
      run: await milliseconds(() => bhv(run)),
      record: await milliseconds(() => bhv([...run, "--record", "crowd.bhvr"])),
      view: await milliseconds(() => bhv(["view", "crowd.bhvr", "-o", "crowd.html"])),
      recordingMegabytes: megabytes("crowd.bhvr"),
      pageMegabytes: megabytes("crowd.html"),
    }),
  );

  const { browser, page, problems } = await launch();
  console.log(
    JSON.stringify({
      open: await milliseconds(() => open(page, "crowd.html")),
      step: await response(page, 40, () => page.click("#forward")),
      scrub: await response(page, 40, (round) =>
        page.click("#ruler", { position: { x: (round * 397) % 1200, y: 10 } }),
      ),
      anotherAgent: await response(page, 20, async (round) => {
        await page.fill("#filter", `#${round + 20}`);
        await page.click("#names button");
      }),
    }),
  );
  await browser.close();
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

void main();
