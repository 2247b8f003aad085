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
/** @type {Awaited<ReturnType<typeof launch>>} */
let chromium;
/** @type {Awaited<ReturnType<typeof play>>} */
let expected;

/** @param {string} name */
const inScratch = (name) => path.join(scratch, name);

/** @param {string[]} words */
const view = (...words) => assert.equal(bhv(["view", ...words, "-o", "page.html"]), "");

/** Steps the first agents through the first ticks of page.html, and gives what it shows at each. */
async function play() {
  await open(chromium.page, "page.html");
  const shown = await chromium.page.evaluate(async () => {
    /** @type {(selector: string) => HTMLElement[]} */
    const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
    /** @param {HTMLElement} button */
    const click = async (button) => {
      button.click();
      while (document.body.ariaBusy !== "false") await new Promise((resolve) => setTimeout(resolve));
    };
    const structure = [];
    const texts = [];
    for (let agent = 0; agent < 3; ++agent) {
      await click(all("#names button").filter((each) => each.textContent?.includes("#"))[agent]);
      await click(all("#first")[0]);
      for (let tick = 0; tick < 30; ++tick) {
        structure.push(
          ...all("#why-title, #sheet-title, #state option, #why h4, #why .verb").map((each) => each.textContent),
          ...["active", "passed", "fired", "checked", "faulted"].flatMap((style) => [
            ...all(`#sheet .${style}`).map((each) => `${style} ${each.dataset.id}`),
            ...all(`#source .${style}`).map((each) => `${style} ${each.textContent?.trim()}`),
          ]),
          all("#agent")[0].innerHTML,
        );
        // The compiler of version 1 had other words for a missing message.
        texts.push(all("#why")[0].innerHTML.replace(/there is no (\w+) for it/g, "the mailbox has no $1"));
        await click(all("#forward")[0]);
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
    "active behavior/Sentry/default/state/Fight",
    "fired behavior/Sentry/default/state/Patrol/rule/2",
    "active personality/Cook/cell/high/low",
    "fired personality/Cook/cell/high/low/task/2",
    "active script/Errand/node/tower",
    "faulted every 1s { hunger = 100 / (rounds - 2) }",
  ])
    assert.ok(expected.structure.includes(line), line);
});

/**
 * Overwrites the texts in a program chunk, apart from those that quote the source: `bhv view` compares these to
 * find out whether the source has changed.
 * @param {Buffer} content
 */
function overwritePointTexts(content) {
  const quotingKinds = [3, 4, 6];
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
    assert.equal(data.recording.programs[0].sourceIds, null, "the checker's ids need no mapping");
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
