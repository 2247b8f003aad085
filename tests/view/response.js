// How long a page takes to answer, for the benchmarks.
"use strict";

// From the last press of a key or button in `act` until the page has nothing pending and has drawn a frame, in
// milliseconds.
async function response(page, count, act) {
  await page.evaluate(() => {
    const watch = async ({ timeStamp }) => {
      do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (document.body.ariaBusy !== "false");
      return performance.now() - timeStamp;
    };
    globalThis.measure ??= (event) => (globalThis.answered = watch(event));
    for (const type of ["pointerup", "keydown"]) addEventListener(type, globalThis.measure, true);
  });
  const times = [];
  for (let round = 0; round < count; ++round) {
    await act(round);
    times.push(Math.round(await page.evaluate(() => globalThis.answered)));
    await page.waitForTimeout(400);
  }
  times.sort((a, b) => a - b);
  return { median: times[count >> 1], worst: times[count - 1] };
}

module.exports = { response };
