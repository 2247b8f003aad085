// What the editor's page promises: nothing is lost, and all of it can be reached.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { editorTests } = require("./editor.js");

const editorTest = editorTests(test);
const guard = `input distance: float = 100
action patrol()
action attack()

behavior Watch() {
  // The usual.
  state Patrol {
    do loop patrol()
    when distance < 30 -> Fight
    after 5s -> Fight
  }
  state Fight {
    do attack()
    on success -> Patrol
  }
}

tasks Chores { 50% patrol(); 30% attack(); 20% wait(1s) }

personality Temper(distance, anger) {
  else: patrol()
}

drive anger = 0

agent Guard { do Watch() }
`;
const project = { "guard.bhv": guard };

async function setRange(editor, range) {
  await editor.select("state Patrol/rule 1");
  await editor.fill("Compared with", range);
}

editorTest("the code and the picture follow each other", project, async (editor) => {
  const { page } = editor;
  await editor.select("state Patrol/rule 2");
  assert.equal((await page.locator("#code .selected").allInnerTexts()).join(""), "after 5s -> Fight");
  await page.locator("#code .cm-line", { hasText: "on success" }).click({ position: { x: 60, y: 6 } });
  await editor.see("#sheet [aria-pressed=true]", "on success");
  await page.keyboard.press("End");
  await page.keyboard.type("\n    when dist");
  await editor.see(".cm-tooltip-autocomplete", "distance");
  // What has a syntax error is still shown.
  await editor.see("#problems", "error");
  assert.equal(await editor.card("Patrol").count(), 1);
  await page.keyboard.type("ance > 50 -> Patrol");
  await editor.see("#sheet .chip", "when distance > 50");
});

editorTest("the keyboard alone edits a behavior", project, async (editor) => {
  const { page } = editor;
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
      await editor.settle();
    }
  };
  await press("Control+k");
  await page.keyboard.type("Fight");
  await press("Enter", "ArrowUp", "Alt+ArrowUp");
  await editor.see("#code .cm-content", /after 5s -> Fight\s*when distance < 30/);
  await press("Control+c", "Control+v", "F2", "Tab");
  await page.keyboard.type("9s");
  await press("Enter", "Escape", "ArrowDown", "Delete", "Control+s");
  assert.equal(
    editor.read("guard.bhv"),
    guard.replace("when distance < 30 -> Fight\n    after 5s", "after 5s -> Fight\n    after 9s"),
  );
  await press("Control+z", "Control+z", "Control+z", "Control+z", "Control+s");
  assert.equal(editor.read("guard.bhv"), guard);
});

editorTest("a dragged state goes into the side file, and an edit moves no other", project, async (editor) => {
  const box = await editor.card("Fight").boundingBox();
  await editor.drag(editor.card("Fight").locator(".card-head"), { x: box.x, y: box.y + 200 });
  const place = () => editor.card("Patrol").evaluate(({ style }) => style.transform);
  const before = await place();
  await editor.save();
  assert.equal(editor.read("guard.bhv"), guard);
  assert.match(editor.read("guard.bhv.layout"), /Fight/);
  await editor.choose("Add to Watch", "State", "#middle");
  await editor.answer("Rest");
  assert.equal(await place(), before);
});

editorTest("shares keep their total, and bands can be moved", project, async (editor) => {
  await editor.visit("Chores");
  await editor.page.getByLabel("Share of patrol()").press("PageUp");
  await editor.see("#code .cm-content", "60% patrol(); 24% attack(); 16% wait(1s)");
  await editor.visit("Temper");
  await editor.page.getByLabel("anger: where high begins").press("PageUp");
  await editor.see("#code .cm-content", "33..77");
});

editorTest("the disk and unsaved work never overwrite each other", project, async (editor) => {
  editor.write("guard.bhv", guard.replace("5s", "6s"));
  await editor.see("#sheet .chip", "after 6s");
  await setRange(editor, "20");
  const theirs = guard.replace("5s", "7s");
  editor.write("guard.bhv", theirs);
  await editor.see(".banner", "has changed on the disk");
  await editor.save();
  assert.equal(editor.read("guard.bhv"), theirs);

  await editor.close("SIGKILL");
  await editor.open();
  await editor.see("#sheet .chip", "distance < 20");
  await editor.press("Keep mine");
  await editor.save();
  assert.equal(editor.read("guard.bhv"), guard.replace("5s", "6s").replace("30", "20"));
  assert.deepEqual(fs.readdirSync(editor.folder), ["guard.bhv"]);
});

editorTest("the sandbox takes edits, and steps back", project, async (editor) => {
  await editor.press("Try it");
  await editor.fill("distance", "40", "#controls");
  await editor.press("One tick on");
  await editor.see(".card.active", "Patrol");
  await setRange(editor, "45");
  await editor.press("One tick on");
  await editor.see(".card.active", "Fight");
  await editor.see("#why .fired", "distance < 45");
  await editor.press("One tick back");
  await editor.see(".card.active", "Patrol");
  await editor.press("Play");
  await editor.see(".card.active", "Fight");
});

editorTest("all fits a window of 800 by 600, in light and dark", project, async (editor) => {
  const { page } = editor;
  await page.setViewportSize({ width: 800, height: 600 });
  await page.reload();
  await editor.settle();
  await editor.press("Try it");
  for (const panel of [
    "header .save",
    "#sheet",
    "#inspector",
    "#code",
    "#transport",
    "#timeline",
    "#why",
    "[aria-label=Controls]",
  ]) {
    const { x, y, width, height } = await page.locator(panel).boundingBox();
    assert.ok(x >= 0 && x + width <= 800.5 && y + height <= 600.5 && height >= 20, panel);
  }
  const background = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  };
  assert.notEqual(await background("dark"), await background("light"));
  await page.setViewportSize({ width: 1440, height: 860 });
});

editorTest(
  "another program in the folder is kept apart",
  { ...project, "other.bhv": "descriptor Mood { Sad }\nbehavior Watch() as Mood.Sad = wait(1s)\n" },
  async (editor) => {
    await editor.fill("File", "guard.bhv", "#sidebar");
    assert.deepEqual(await editor.page.locator(".calls .link").allInnerTexts(), ["Guard", "Watch", "Chores", "Temper"]);
  },
);

const hostile = "</script><img src=x onerror=alert(1)>";

editorTest(
  "text stays text",
  { "<i>.bhv": `action say(text: string)\n/// ${hostile}\nbehavior Talk() = say("${hostile}")\n` },
  async (editor) => {
    await editor.tab("Palette");
    await editor.select("activity 1");
    for (const panel of ["#about", "#sheet", "#code", "#palette"]) await editor.see(panel, hostile);
    assert.equal(await editor.page.locator("img, i").count(), 0);
  },
);
