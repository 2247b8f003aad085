// Times recording, `bhv view` and its page with 100 agents over 10,000 ticks, and prints JSON.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { bhv, launch, open, scratch } = require("./browser.js");
const { response } = require("./response.js");

/** @param {() => unknown} work */
async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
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
      step: await response(page, 40, () => page.click("[aria-label='One tick on']")),
      scrub: await response(page, 40, (round) =>
        page.click(".ruler canvas", { position: { x: (round * 397) % 400, y: 10 } }),
      ),
      anotherAgent: await response(page, 20, async (round) => {
        await page.fill("#timeline input", `#${round + 20}`);
        await page.click("#agents [role=option]");
      }),
    }),
  );
  await browser.close();
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

void main();
