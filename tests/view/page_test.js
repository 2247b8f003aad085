// The page of `bhv view`, used as a person would.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { isDeepStrictEqual } = require("node:util");
const { bhv, launch, open, scratch, settle } = require("./browser.js");

const watch = path.join(__dirname, "watch.bhv");
let chromium;

before(async () => {
  bhv(["run", watch, "--record", "watch.bhvr"]);
  chromium = await launch();
});
after(() => chromium.browser.close());

/**
 * @param {() => void} prepare writes page.html
 */
function pageTest(title, prepare, use) {
  test(title, async () => {
    prepare();
    await open(chromium.page, "page.html");
    await use(chromium.page);
    assert.deepEqual(chromium.problems.splice(0), []);
  });
}

function view(...words) {
  return () => void bhv(["view", ...words, "-o", "page.html"]);
}

async function click(page, selector) {
  await page.click(selector);
  await settle(page);
}

async function goTo(page, tick) {
  await page.fill("#tick", String(tick));
  await page.press("#tick", "Enter");
  await page.locator("#tick").blur();
  await settle(page);
}

// React may draw a panel a moment after the page has settled.
async function expectTexts(page, selector, expected) {
  const read = async () =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  for (let tries = 0; tries < 100 && !isDeepStrictEqual(await read(), expected); tries++) await page.waitForTimeout(50);
  assert.deepEqual(await read(), expected);
}

async function expectLit(page, style, expected) {
  const lit = page.locator(`#sheet .chip.${style}:not([data-sort=activity])`);
  await lit.first().waitFor();
  assert.deepEqual([...new Set(await lit.evaluateAll((all) => all.map((each) => each.dataset.node)))], expected);
}

async function expectTick(page, tick) {
  assert.equal(await page.inputValue("#tick"), String(tick));
}

// Clicks just after the text.
async function clickCode(page, text) {
  await page.locator("#code .cm-scroller").evaluate((scroller, wanted) => {
    const line = [...scroller.querySelectorAll(".cm-line")].find(({ textContent }) => textContent.includes(wanted));
    line.scrollIntoView({ block: "center" });
  }, text);
  const line = page.locator("#code .cm-line", { hasText: text }).first();
  const x = await line.evaluate((element, wanted) => {
    const column = element.textContent.indexOf(wanted) + wanted.length;
    const range = document.createRange();
    range.selectNodeContents(element);
    return 6 + (range.getBoundingClientRect().width * column) / element.textContent.length;
  }, text);
  await line.click({ position: { x, y: 8 } });
  await settle(page);
}

pageTest("a program is browsed", view(watch), async (page) => {
  await click(page, "#sheet button:text-is('Sentry')");
  await expectTexts(page, "#sheet-title, #about", [
    "behavior Sentry(sight: float)",
    "Walks the wall, and fights what comes near.",
  ]);
  await click(page, "#sheet >> text=after 2s");
  await expectTexts(page, "#code .cm-line:has(.selected)", ["after 2s -> Patrol"]);
  await page.dblclick("#sheet >> text=Engage()");
  await click(page, "[aria-label=Variants] >> text=Morale.Low");
  await expectTexts(page, "#sheet .chip", ["duck()"]);
  await page.goBack();
  await page.waitForSelector("#sheet >> text=shoot(target)");
  assert.equal(await page.isVisible("#play"), false);
});

pageTest("a click in the source opens what is there", view(watch), async (page) => {
  await clickCode(page, "node tower");
  await expectTexts(page, "#sheet-title, #sheet [aria-pressed=true]", ["network Camp", "tower"]);
  await clickCode(page, "/// Walks");
  await expectTexts(page, "#sheet-title", ["behavior Sentry(sight: float)"]);
  await clickCode(page, "sequence { walk_to");
  await expectTexts(page, "#sheet [aria-pressed=true]", ["walk_to(Camp.tower)"]);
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
  await expectLit(page, "active", ["behavior Sentry/state Fight"]);
  await expectLit(page, "fired", ["behavior Sentry/state Patrol/rule 2"]);
  await expectTexts(page, "#agent .activity > button", ["Sentry", "Fight", "Engage", "atomic", "shoot(Helper#3)"]);
  await expectTexts(page, "#agent > .changed", ["distance 12.5"]);
  await click(page, "[aria-label='One tick on']");
  await expectTexts(page, "#why .step >> nth=1", ["no after 2s an `atomic` holds it off"]);

  await goTo(page, 5);
  await expectTexts(page, "#agent .suspended >> nth=0", ["wait suspended"]);
  await expectTexts(page, "#why .held", ["held on Shot"]);
  await expectTexts(page, "#agent .message", ["5 mail Shot(Helper#3) from Helper#3"]);
  await click(page, "#agent .message >> text=Helper#3");
  await expectLit(page, "active", ["parent script Errand/entry 1"]);
  await goTo(page, 9);
  await expectTexts(page, "#why .step", [
    "list from personality Cook, cell hunger high, fear low in tick 8",
    "task 30% doze() rolled 81.38%",
  ]);
  await expectLit(page, "active", ["personality Cook/entry 1"]);
  await expectLit(page, "fired", ["personality Cook/entry 1/task 2"]);

  await click(page, "#agents >> text=Guard#2");
  await expectTexts(page, "#why .variant", ["variant Engage as Morale.Low"]);
  await expectTexts(page, "#why .fired .values span >> nth=0", ["distance = 0.1"]);
  await click(page, "role=tab[name=Boards]");
  await expectTexts(page, "#shared .fact, #shared .member", ["alarms 2", "posts[gate] Guard#1", "Guard#1", "Guard#2"]);
  await click(page, "[aria-label='One tick back']");
  await expectTexts(page, "#shared .fact >> nth=0", ["alarms 0"]);
  await click(page, "[aria-label='To the end']");
  await expectTexts(page, "#why", ["The agent is not in the recording at this tick."]);
});

pageTest("a recording is scrubbed, stepped and searched", view("watch.bhvr"), async (page) => {
  await page.selectOption("[aria-label=State]", "Sentry.Fight");
  for (const [button, tick] of [
    ["Next entry", 9],
    ["Next entry", 12],
    ["Previous entry", 9],
    ["Previous decision", 8],
  ]) {
    await click(page, `[aria-label='${button}']`);
    await expectTick(page, Number(tick));
  }
  await click(page, "[aria-label='Next fault']");
  await expectTexts(page, "#why-title, #why .fault", [
    "Why Helper#3 in tick 10",
    "fault divide-by-zero at watch.bhv:61:23",
  ]);
  await expectTexts(page, "#code .faulted", ["every 1s { hunger = 100 / (rounds - 2) }"]);
  assert.equal(await page.isDisabled("[aria-label='Next fault']"), true);

  const ruler = await page.locator(".ruler canvas").boundingBox();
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

  await page.fill("#timeline input", "help");
  await expectTexts(page, "#agents [role=option]", ["Helper#3"]);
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
  await click(page, "[aria-label='One tick on']");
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
  await click(page, "[aria-label='One tick on']");
  await expectTexts(page, "#why .unheard", ["unheard Knock (the condition is false)"]);
});

const walker = `action walk(speed: float)
behavior Walk() {
  state Slow { do walk(1); after 300ms -> Fast }
  state Fast { do walk(5); after 300ms -> Slow }
}
agent Walker { do Walk() }
`;

function fromGame(recording) {
  return () => {
    fs.writeFileSync(path.join(scratch, "main.bhv"), walker);
    fs.writeFileSync(path.join(scratch, "after.bhv"), walker.replace("300ms -> Fast", "9s -> Fast"));
    execFileSync(process.env.RECORD, ["main.bhv", "after.bhv", "."], { cwd: scratch });
    view(recording)();
  };
}

pageTest("a recording holds a load", fromGame("load.bhvr"), async (page) => {
  await goTo(page, 6);
  await expectLit(page, "active", ["behavior Walk/state Fast"]);
  await click(page, "[aria-label='One tick on']");
  await expectTick(page, 3);
  await expectTexts(page, "#why .note", ["The game loaded a save or restored a checkpoint just before this."]);
  await expectLit(page, "active", ["behavior Walk/state Slow"]);
});

pageTest("a recording holds a reload", fromGame("reload.bhvr"), async (page) => {
  await expectTexts(page, "#banners", [""]);
  await goTo(page, 3);
  await expectTexts(page, "#why .note, #why .no code", ["The program was reloaded just before this.", "after 9s"]);
  assert.match(await page.innerText("#banners"), /The source that was recorded was not found/);
  await goTo(page, 2);
  await expectLit(page, "checked", ["behavior Walk/state Slow/rule 1"]);
});

pageTest("a recording holds only the last ticks", fromGame("ring.bhvr"), async (page) => {
  assert.ok(Number(await page.inputValue("#tick")) > 900);
  await click(page, "[aria-label='To the end']");
  await expectTick(page, 1000);
  await expectLit(page, "active", ["behavior Walk/state Fast"]);
});

function recordCrowd() {
  bhv([
    "run",
    path.join(__dirname, "crowd.bhv"),
    "--spawn",
    "Soldier:60",
    "--ticks",
    "400",
    "--show",
    "none",
    "--record",
    "crowd.bhvr",
  ]);
  view("crowd.bhvr")();
}

pageTest("the controls work while it plays, and from the keyboard", recordCrowd, async (page) => {
  await click(page, "[aria-label='One tick on']");
  await page.keyboard.press("Space");
  await expectTexts(page, "#play", ["Pause"]);
  await page.click("#tick");
  await page.keyboard.type("300", { delay: 150 });
  await page.keyboard.press("Enter");
  await page.waitForSelector("#why-title:has-text('tick 3')");
  assert.equal(await page.inputValue("#tick"), "300");
  await page.click("#stack button", { delay: 250 });
  assert.equal(await page.getByLabel("Follow").isChecked(), false);
  await click(page, "#play");

  await page.press("#agents", "ArrowDown");
  await page.keyboard.press("PageDown");
  assert.ok(Number(/#(\d+)/.exec(await page.innerText("#agents [aria-selected=true]"))[1]) > 3);
  await page.fill("#timeline input", "#47");
  await page.keyboard.press("Enter");
  await settle(page);
  await page.fill("#timeline input", "nobody");
  await expectTexts(page, "#agents", ["No agent matches."]);
  const title = await page.innerText("#why-title");
  assert.match(title, /Soldier#47/);
  await page.waitForURL(/agent=4[67]/);
  await page.reload();
  await settle(page);
  assert.equal(await page.innerText("#why-title"), title);
});

const faulty = `var zero = 0
behavior Count() { state Counting { when now > 150ms and 1 / zero > 0 -> succeed } }
agent Counter { do Count() }
test "count" { let c = spawn Counter; tick 2; expect fault c "divide-by-zero" }
`;

function recordFault() {
  fs.writeFileSync(path.join(scratch, "faulty.bhv"), faulty);
  bhv(["run", "faulty.bhv", "--record", "faulty.bhvr"]);
  view("faulty.bhvr")();
}

pageTest("a rule whose condition faults is the fault, but only in the text that ran", recordFault, async (page) => {
  await click(page, "[aria-label='Next fault']");
  await expectLit(page, "faulted", ["behavior Count/state Counting/rule 1"]);
  await expectTexts(page, "#stack button", ["Count", "Counting"]);
  assert.equal(await page.locator("#code .faulted").count(), 1);

  fs.writeFileSync(path.join(scratch, "faulty.bhv"), faulty.replace("= 0", "= 1"));
  view("faulty.bhvr")();
  await page.reload();
  await settle(page);
  assert.match(await page.innerText("#banners"), /has been edited since/);
  assert.equal(await page.locator("#code .faulted").count(), 0);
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
    for (const panel of ["#about", "#sheet", "#code", "#why", "#agent"])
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
    assert.match(
      await page.innerText("#banners"),
      /^The recording is cut short after byte \d+, and ends at tick 29\.\s+The source that was recorded was not found/,
    );
    await click(page, "[aria-label='Next entry']");
    await expectTexts(page, "#why .fired", [
      "fired when distance < sight and rounds > 0 distance = 12.5 sight = 20 rounds = 2",
    ]);
  },
);

pageTest(
  "a stripped program's states are lit",
  () => {
    bhv(["build", watch, "--strip", "--with-tests", "-o", "watch.bhc"]);
    bhv(["run", "watch.bhc", "--record", "stripped.bhvr"]);
    view("stripped.bhvr", "--source", watch)();
  },
  async (page) => {
    await click(page, "[aria-label='Next entry']");
    await expectTick(page, 9);
    await expectLit(page, "active", ["behavior Sentry/state Fight"]);
    assert.match(await page.innerText("#why"), /built with --strip[^]*shoot\(Helper#3\)/);
  },
);
