// The page of `bhv view`, used as a person would.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { bhv, launch, open, scratch, settle } = require("./browser.js");

/** @typedef {import("playwright-core").Page} Page */

const watch = path.join(__dirname, "watch.bhv");
/** @type {Awaited<ReturnType<typeof launch>>} */
let chromium;

before(async () => {
  bhv(["run", watch, "--record", "watch.bhvr"]);
  chromium = await launch();
});
after(() => chromium.browser.close());

/**
 * @param {string} title
 * @param {() => void} prepare writes page.html
 * @param {(page: Page) => Promise<void>} use
 */
function pageTest(title, prepare, use) {
  test(title, async () => {
    prepare();
    await open(chromium.page, "page.html");
    await use(chromium.page);
    assert.deepEqual(chromium.problems.splice(0), []);
  });
}

/** @param {string[]} words */
function view(...words) {
  return () => void bhv(["view", ...words, "-o", "page.html"]);
}

/** @type {(page: Page, selector: string) => Promise<void>} */
async function click(page, selector) {
  await page.click(selector);
  await settle(page);
}

/** @type {(page: Page, tick: number) => Promise<void>} */
async function goTo(page, tick) {
  await page.fill("#tick", String(tick));
  await page.press("#tick", "Enter");
  await settle(page);
}

/** @type {(page: Page, selector: string, expected: string[]) => Promise<void>} */
async function expectTexts(page, selector, expected) {
  const texts = await page.locator(selector).allInnerTexts();
  assert.deepEqual(
    texts.map((text) => text.replace(/\s+/g, " ").trim()),
    expected,
  );
}

/** @type {(page: Page, style: string, expected: string[]) => Promise<void>} */
async function expectLit(page, style, expected) {
  const ids = await page.locator(`#sheet .${style}`).evaluateAll((all) => all.map((each) => each.dataset.id));
  assert.deepEqual(ids, expected);
}

/** @type {(page: Page, tick: number) => Promise<void>} */
async function expectTick(page, tick) {
  assert.equal(await page.inputValue("#tick"), String(tick));
}

pageTest("a program is browsed", view(watch), async (page) => {
  await click(page, '#sheet [data-id="behavior/Sentry"] text');
  await expectTexts(page, "#sheet-title, #about p", [
    "behavior Sentry(sight)",
    "Walks the wall, and fights what comes near.",
  ]);
  await click(page, '#sheet text:text("after 2s")');
  await expectTexts(page, "#source .selected", ["after 2s -> Patrol"]);
  await click(page, '#sheet text:text("Engage()")');
  await expectTexts(page, "#source .selected", ["behavior Engage() = atomic shoot(target)"]);
  await click(page, '#about button:text("Morale.Low")');
  assert.match((await page.textContent("#sheet")) ?? "", /duck\(\)/);
  await page.goBack();
  await page.waitForSelector('#sheet text:text("atomic shoot(target)")');

  await click(page, '#contents button:has-text("Cook")');
  await expectTexts(page, '[data-id="personality/Cook/cell/high/low"]', ["70%eat() 30%doze()"]);
  await click(page, '#source .line:has-text("node tower")');
  await expectTexts(page, "#sheet-title", ["network Camp"]);
  assert.equal(await page.locator("#sheet svg .node").count(), 3);
  assert.equal(await page.isVisible("#play"), false);
});

pageTest("a tick is explained", view("watch.bhvr"), async (page) => {
  await goTo(page, 9);
  await expectTexts(page, "#why .step", [
    "no urgent when fear >= 100 fear = 30",
    "no interrupt on Shot(from) there is no Shot for it",
    "fired when distance < sight and rounds > 0 distance = 12.5 sight = 20 rounds = 2",
    "cancel walk_to",
    "state Sentry.Fight",
    "no urgent when fear >= 100 fear = 30",
    "no after 2s its time has not come",
    "variant Engage (default)",
    "start shoot(Helper#3)",
  ]);
  await expectLit(page, "active", ["behavior/Sentry/default/state/Fight"]);
  await expectLit(page, "fired", ["behavior/Sentry/default/state/Patrol/rule/2"]);
  await expectTexts(page, "#agent .activity > button", ["Sentry", "Fight", "Engage", "atomic", "shoot(Helper#3)"]);
  await expectTexts(page, "#agent > .changed", ["distance 12.5"]);
  await click(page, "#forward");
  await expectTexts(page, "#why .step >> nth=1", ["no after 2s an `atomic` holds it off"]);

  await goTo(page, 5);
  await expectTexts(page, "#agent .suspended", ["suspended wait"]);
  await expectTexts(page, "#agent .message", ["5 mail Shot(Helper#3) from Helper#3"]);
  await click(page, "#agent .message >> text=Helper#3");
  await expectLit(page, "active", ["script/Errand/node/tower"]);
  await goTo(page, 9);
  await expectTexts(page, "#why .step", [
    "list from personality Cook, cell hunger high, fear low chosen in tick 8",
    "task 30% doze() rolled 81.38%",
  ]);
  await expectLit(page, "active", ["personality/Cook/cell/high/low"]);
  await expectLit(page, "fired", ["personality/Cook/cell/high/low/task/2"]);

  await click(page, "#names >> text=Guard#2");
  await expectTexts(page, "#why .variant", ["variant Engage as Morale.Low"]);
  await expectTexts(page, "#why .fired .values span >> nth=0", ["distance = 0.1"]);
  await click(page, '#tabs >> text="Boards"');
  await expectTexts(page, "#shared .fact, #shared .member", ["alarms 2", "posts[gate] Guard#1", "Guard#1", "Guard#2"]);
  await click(page, "#back");
  await expectTexts(page, "#shared .fact >> nth=0", ["alarms 0"]);
  await click(page, "#last");
  await expectTexts(page, "#why", ["The agent is not in the recording at this tick."]);
});

pageTest("a recording is scrubbed, stepped and searched", view("watch.bhvr"), async (page) => {
  await click(page, '#sheet text:text-is("Fight")');
  for (const [button, tick] of [
    ["next-entry", 9],
    ["next-entry", 12],
    ["previous-entry", 9],
    ["previous-decision", 8],
  ]) {
    await click(page, `#${button}`);
    await expectTick(page, Number(tick));
  }
  await click(page, "#next-fault");
  await expectTexts(page, "#why-title, #why .fault", [
    "Why Helper#3 in tick 10",
    "fault divide-by-zero at watch.bhv:61:23",
  ]);
  await expectTexts(page, "#source .faulted", ["every 1s { hunger = 100 / (rounds - 2) }"]);
  assert.equal(await page.isDisabled("#next-fault"), true);

  const ruler = await page.locator("#ruler").boundingBox();
  assert.ok(ruler);
  /** @param {number} tick */
  const x = (tick) => ruler.x + ((tick - 0.5) / 30) * ruler.width;
  await page.mouse.move(x(25), ruler.y + 10);
  await page.mouse.down();
  await page.mouse.move(x(3), ruler.y + 10, { steps: 3 });
  await page.mouse.up();
  await expectTick(page, 3);
  await page.mouse.click(x(17), ruler.y + ruler.height + 30);
  await settle(page);
  await page.keyboard.press("ArrowLeft");
  await expectTexts(page, "#why-title", ["Why Guard#2 in tick 16"]);

  await page.fill("#filter", "help");
  await expectTexts(page, "#names button", ["Helper#3"]);
  await goTo(page, 27);
  await page.click("#play");
  await page.waitForSelector("#why-title:has-text('tick 30')");
  await expectTexts(page, "#play", ["Play"]);
});

function recordRules() {
  fs.writeFileSync(
    path.join(scratch, "rules.bhv"),
    `queued message Tip(size: int)
    var total = 0
    behavior Wait() {
      once when total == 0 -> Idle
      state Idle {
        on Tip(size) when size > 1 { total += size }
        on Tip(size) when size < 0 -> fail
        do until(total * 2 > 99 or now > 1min)
      }
    }
    agent Waiter { do Wait() }
    test "tips" { let w = spawn Waiter; tick; with w { for size in [2, 1, 3] { send Tip(size) to self } }; tick }`,
  );
  bhv(["run", "rules.bhv", "--record", "rules.bhvr"]);
  view("rules.bhvr")();
}

pageTest("once, messages and until are explained", recordRules, async (page) => {
  await expectTexts(page, "#why .held", ["held once when total == 0 total = 0"]);
  await click(page, "#forward");
  await expectTexts(page, "#why .step:not(.sent, .mail)", [
    "no once when total == 0 it has already held once",
    "held on Tip(size) when size > 1 size = 2 size = 1 size = 3 2 times",
    "no on Tip(size) when size < 0 size = 1 no Tip meets its condition",
    "tested total * 2 > 99 or now > 1min total * 2 = 10 now = 0.2s",
  ]);
});

function recordUnheard() {
  fs.writeFileSync(
    path.join(scratch, "unheard.bhv"),
    `message Knock(loudness: int)
    behavior Sleep() { state Asleep { on Knock(loudness) when loudness > 5 -> succeed } }
    agent Sleeper { do Sleep() }
    test "knock" { let s = spawn Sleeper; tick; send Knock(1) to s; tick }`,
  );
  bhv(["run", "unheard.bhv", "--record", "unheard.bhvr"]);
  view("unheard.bhvr")();
}

pageTest("a message that nobody takes is shown with the reason", recordUnheard, async (page) => {
  await click(page, "#forward");
  await expectTexts(page, "#why .unheard", ["unheard Knock (the condition is false)"]);
});

// `bhv run` cannot reload, so this joins two recordings as a reload would.
function recordReload() {
  fs.writeFileSync(path.join(scratch, "edited.bhv"), `\n${fs.readFileSync(watch, "utf8").replace(">= 100", ">= 99")}`);
  bhv(["run", "edited.bhv", "--record", "edited.bhvr"]);
  const [fileHeader, chunkHeader, afterReload] = [8, 9, 8];
  const second = fs.readFileSync(path.join(scratch, "edited.bhvr")).subarray(fileHeader);
  const frame = second.subarray(chunkHeader + second.readUInt32LE(1));
  frame[chunkHeader] |= afterReload;
  const content = frame.subarray(chunkHeader, chunkHeader + frame.readUInt32LE(1));
  frame.writeInt32LE(
    content.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261),
    5,
  );
  const first = fs.readFileSync(path.join(scratch, "watch.bhvr")).subarray(0, -chunkHeader);
  fs.writeFileSync(path.join(scratch, "reload.bhvr"), Buffer.concat([first, second]));
  view("reload.bhvr")();
}

pageTest("each tick is shown with the program that ran it", recordReload, async (page) => {
  await goTo(page, 30);
  await expectTexts(page, "#source .checked >> nth=0", ["urgent when fear >= 100 -> fail"]);
  await click(page, "#forward");
  await expectTick(page, 1);
  await expectTexts(page, "#why .note", ["The game reloaded the program just before this."]);
  await expectTexts(page, "#source .checked >> nth=0", ["urgent when fear >= 99 -> fail"]);
  await expectLit(page, "active", ["behavior/Sentry/default/state/Patrol"]);
});

const hostile = "</script></svg><img src=x onerror='document.title=1'> & ]]> \\\\N -->";

pageTest(
  "text stays text",
  () => {
    fs.writeFileSync(
      path.join(scratch, "<b>&.bhv"),
      `
    action say(text: string)
    /// ${hostile}
    behavior Talk() {
      state Loud { enter { log("${hostile}") }; do say("${hostile}"); when "${hostile}" == "" -> fail }
    }
    agent Talker { do Talk() }
    test "talk" { stub say runs; spawn Talker; tick }`,
    );
    bhv(["run", "<b>&.bhv", "--record", "<i>.bhvr"]);
    view("<i>.bhvr")();
  },
  async (page) => {
    for (const panel of ["#about", "#sheet", "#source", "#why", "#agent"])
      assert.match((await page.textContent(panel)) ?? "", /<\/script><\/svg><img/, panel);
    assert.equal(await page.locator("img, i").count(), 0);
    assert.equal(await page.title(), "<i>.bhvr – bhv view");
  },
);

pageTest(
  "a cut recording of version 1 opens without its source",
  () => {
    const bytes = fs.readFileSync(path.join(__dirname, "../compatibility/version1/watch.bhvr"));
    fs.writeFileSync(path.join(scratch, "cut.bhvr"), bytes.subarray(0, -20));
    view("cut.bhvr")();
  },
  async (page) => {
    assert.match(await page.innerText("#notice"), /^The recording is cut short after byte \d+, and ends at tick 29\.$/);
    assert.match(await page.innerText("#sheet"), /^The source was not found/);
    await click(page, "#next-entry");
    await expectTexts(page, "#why .fired", [
      "fired when distance < sight and rounds > 0 distance = 12.5 sight = 20 rounds = 2",
    ]);
  },
);

pageTest(
  "a stripped program's states are lit, and without Graphviz they are cards",
  () => {
    bhv(["build", watch, "--strip", "--with-tests", "-o", "watch.bhc"]);
    bhv(["run", "watch.bhc", "--record", "stripped.bhvr"]);
    assert.match(bhv(["view", "stripped.bhvr", "--source", watch, "-o", "page.html"], { PATH: scratch }), /Graphviz/);
  },
  async (page) => {
    await click(page, "#next-entry");
    await expectTick(page, 9);
    await expectLit(page, "card.active", ["behavior/Sentry/default/state/Fight"]);
    assert.match(await page.innerText("#why"), /built with --strip[^]*shoot\(Helper#3\)/);
  },
);
