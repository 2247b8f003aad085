// The page finds what to light by element ids. It does so whatever the trace points say, and whichever version
// made the recording.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { after, before, test } = require("node:test");
const { bhv, launch, open, scratch } = require("./browser.js");

const version1 = path.join(__dirname, "../compatibility/version1");
let chromium;
let expected;

const inScratch = (name) => path.join(scratch, name);

const view = (...words) => assert.equal(bhv(["view", ...words, "-o", "page.html"]), "");

/** Steps the first agents through the first ticks of page.html, and gives what it shows at each. */
async function play() {
  await open(chromium.page, "page.html");
  const shown = await chromium.page.evaluate(async () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const click = async (button) => {
      button.click();
      do await new Promise((resolve) => setTimeout(resolve));
      while (document.body.ariaBusy !== "false");
    };
    const structure = [];
    const texts = [];
    for (let agent = 0; agent < 3; ++agent) {
      await click(all("#agents [role=option]")[agent]);
      await click(all("[aria-label='To the start']")[0]);
      for (let tick = 0; tick < 30; ++tick) {
        // A picture is drawn once it knows its size.
        while (all(".react-flow").length > 0 && all(".react-flow__node").length === 0)
          await new Promise(requestAnimationFrame);
        // Version 1 did not record the handlers of an agent.
        const why = all("#why")[0].cloneNode(true);
        for (const heading of [...why.querySelectorAll("h4")].filter(({ textContent }) =>
          textContent.startsWith("Handlers"),
        )) {
          heading.nextElementSibling.remove();
          heading.remove();
        }
        structure.push(
          ...[...all("#why-title, #sheet-title, #transport option"), ...why.querySelectorAll("h4, .verb")].map(
            (each) => each.textContent,
          ),
          ...["active", "passed", "fired", "checked"].flatMap((style) =>
            all(`#sheet .chip.${style}:not([data-sort=activity])`).map((each) => `${style} ${each.dataset.node}`),
          ),
          all("#agent")[0].innerHTML,
        );
        // The compiler of version 1 had other words for a missing message.
        texts.push(why.innerHTML.replace(/there is no (\w+) for it/g, "the mailbox has no $1"));
        await click(all("[aria-label='One tick on']")[0]);
      }
    }
    return { structure, texts };
  });
  assert.deepEqual(chromium.problems.splice(0), []);
  return shown;
}

before(async () => {
  fs.copyFileSync(path.join(version1, "watch.bhv"), inScratch("watch.bhv"));
  bhv(["run", "watch.bhv", "--record", "watch.bhvr"]);
  view("watch.bhvr");
  chromium = await launch();
  expected = await play();
});
after(() => chromium.browser.close());

test("the recording lights each sort of element", () => {
  for (const line of [
    "active behavior Sentry/state Fight",
    "fired behavior Sentry/state Patrol/rule 2",
    "active personality Cook/entry 1",
    "fired personality Cook/entry 1/task 2",
    "active parent script Errand/entry 1",
  ])
    assert.ok(expected.structure.includes(line), line);
});

/**
 * Overwrites the texts in a program chunk, apart from those that quote the source: `bhv view` compares these to
 * find out whether the source has changed.
 */
function overwritePointTexts(content) {
  const quotingKinds = [3, 4, 6, 11];
  let at = 0;
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (content[at] & 127) << shift;
      if (content[at++] < 128) return value;
    }
  };
  const text = (size = number()) => content.subarray(at, (at += size));
  number();
  text();
  for (let files = number(); files > 0; --files) text();
  for (let points = number(); points > 0; --points) {
    const kind = number();
    const words = text();
    for (let field = 0; field < 5; ++field) number();
    text();
    text().fill("?");
    if (!quotingKinds.includes(kind)) words.fill("?");
  }
  assert.equal(at, content.length);
}

test("the same is lit if every trace text is replaced", async () => {
  const [fileHeader, chunkHeader, programChunk] = [8, 9, 1];
  const bytes = fs.readFileSync(inScratch("watch.bhvr"));
  const fault = /divide-by-zero at watch\.bhv:\d+:\d+/.exec(bytes.toString("latin1"));
  assert.ok(fault);
  bytes.fill("?", fault.index, fault.index + fault[0].length);
  for (let at = fileHeader; at < bytes.length;) {
    const content = bytes.subarray(at + chunkHeader, at + chunkHeader + bytes.readUInt32LE(at + 1));
    if (bytes[at] === programChunk) overwritePointTexts(content);
    bytes.writeInt32LE(
      content.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261 | 0),
      at + 5,
    );
    at += chunkHeader + content.length;
  }
  fs.writeFileSync(inScratch("replaced.bhvr"), bytes);
  view("replaced.bhvr");

  // The quotes are replaced in the page.
  const page = fs.readFileSync(inScratch("page.html"), "utf8").replace(/(?<=id="data">)[^<]+/, (packed) => {
    const data = JSON.parse(zlib.inflateSync(Buffer.from(packed, "base64")).toString());
    for (const point of data.recording.programs[0].points) point.text = "?";
    return zlib.deflateSync(JSON.stringify(data)).toString("base64");
  });
  fs.writeFileSync(inScratch("page.html"), page);
  const { structure, texts } = await play();
  assert.deepEqual(structure, expected.structure);
  assert.match(expected.texts.join(), /distance &lt; sight[^]*personality Cook[^]*divide-by-zero/);
  assert.doesNotMatch(texts.join(), /distance &lt; sight|personality Cook|divide-by-zero/);
});

test("an edit that only shifts the ids changes nothing", async () => {
  const source = fs.readFileSync(inScratch("watch.bhv"), "utf8");
  fs.writeFileSync(inScratch("longer.bhv"), `${source}\nconst unused = 1\n`);
  view("watch.bhvr", "--source", "longer.bhv");
  assert.deepEqual(await play(), expected);
});

test("a recording of version 1 looks like a current one", async () => {
  view(path.join(version1, "watch.bhvr"));
  assert.deepEqual(await play(), expected);
});

test("a recording of bytecode of version 1 looks like one of its source", async () => {
  const source = path.join(version1, "village.bhv");
  const shown = [];
  for (const program of [source, path.join(version1, "village.bhc")]) {
    bhv(["run", program, "--spawn", "Villager:2", "--spawn", "Chief:1", "--ticks", "30", "--record", "village.bhvr"]);
    view("village.bhvr", "--source", source);
    shown.push(await play());
  }
  assert.ok(shown[0].structure.some((line) => line?.startsWith("active ")));
  assert.deepEqual(shown[1], shown[0]);
});
