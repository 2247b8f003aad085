// Whole characters, made from an empty folder with the mouse and the forms alone.
"use strict";
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { bhv } = require("../view/browser.js");
const { editorTests } = require("./editor.js");

const editorTest = editorTests(test);

async function begin(editor, file) {
  await editor.press("Begin with an empty file");
  await editor.answer(file);
}

async function tick(editor, count = 1) {
  for (let left = count; left > 0; --left) await editor.press("One tick on");
}

async function finish(editor, file, title) {
  await editor.press("Save as test");
  await editor.answer(title);
  await editor.save();
  bhv(["test", `${editor.folder}/${file}`]);
  bhv(["fmt", "--check", editor.folder]);
  return editor.read(file);
}

editorTest("a polymorphic guard", {}, async (editor) => {
  const { page } = editor;
  await begin(editor, "guard");
  await editor.create("Input", "distance");
  await editor.fill("Value", "100");
  await editor.create("Descriptor", "Morale");
  await editor.press("Add value", "#middle");
  await editor.answer("Low");

  await editor.create("Behavior", "Watch");
  await editor.select("state Start");
  await editor.fill("Name", "Patrol");
  await editor.dragFromPalette("patrol", editor.card("Patrol"));
  await editor.press("Declare as action");
  await editor.choose("Wrap in", "loop: again and again");

  // An arrow that ends nowhere makes a state there.
  const box = await editor.card("Patrol").boundingBox();
  await editor.drag(editor.card("Patrol").locator(".new"), { x: box.x + 60, y: box.y + 170 });
  await editor.answer("Fight");
  await editor.pick("Value to test", "distance");
  await editor.fill("Compared with", "30");
  await editor.dragFromPalette("Engage", editor.card("Fight"));
  await editor.press("Declare as behavior");
  await editor.drag(editor.card("Fight").locator(".new"), editor.card("Patrol"));

  await page.locator("#sheet .chip", { hasText: "Engage()" }).dblclick();
  await editor.see(".trail", /Watch.*Engage/);
  await editor.dragFromPalette("attack", page.locator("#sheet .chip").first());
  await editor.press("Declare as action");
  await editor.choose("Specialize for", "Morale.Low");
  await page.locator("#sheet .chip", { hasText: "attack()" }).click();
  await editor.fill("Activity", "flee");
  await editor.press("Declare as action");

  await editor.create("Agent", "Guard");
  await editor.dragFromPalette("Watch", page.locator("#sheet .page"));
  await editor.visit("Watch");
  await editor.press("Try it");
  await tick(editor);
  await editor.see(".card.active", "Patrol");
  await editor.fill("distance", "10", "#controls");
  await tick(editor);
  await editor.see(".card.active", "Fight");
  await editor.fill("distance", "80", "#controls");
  await editor.press("Let attack succeed");
  await editor.fill("Morale", "Low", "#controls");
  await tick(editor);
  await editor.fill("distance", "10", "#controls");
  await tick(editor);
  await editor.see("#why .variant", "Engage as Morale.Low");

  const text = await finish(editor, "guard.bhv", "a coward flees");
  assert.match(text, /when distance < 30 -> Fight/);
  assert.match(text, /behavior Engage\(\) as Morale.Low \{[^}]*do flee\(\)/);
  assert.match(text, /doing attack[^]*become Morale.Low[^]*doing flee/);
});

const route = ["home", "near_bank", "far_bank", "trees", "shed"];
const scripts = {
  GetWood: { home: "walk_to near_bank", near_bank: "swim_to far_bank", far_bank: "walk_to trees", trees: "chop" },
  GoHome: { trees: "walk_to far_bank", far_bank: "swim_to near_bank", near_bank: "walk_to home", home: "drop" },
  GetWeapon: { near_bank: "swim_to far_bank", far_bank: "walk_to shed", shed: "arm" },
};
const handlers = { GotWood: "GoHome", Dropped: "GetWood", Attacked: "GetWeapon", Armed: "none" };

async function addScript(editor, name, lists) {
  await editor.create("Parent script", name);
  for (const [node, task] of Object.entries(lists)) {
    const [action, goal] = task.split(" ");
    await editor.dragFromPalette(action, editor.page.locator(`[data-place="${node}"]`));
    await (goal ? editor.pick("goal", goal) : editor.press("Declare as action"));
  }
}

editorTest("Lidén's woodcutter", {}, async (editor) => {
  const { page } = editor;
  await begin(editor, "woodcutter");
  for (const name of ["walk_to", "swim_to"]) {
    await editor.create("Action", name);
    await editor.press("Add parameter", "#middle");
    await editor.answer("goal");
    await editor.pick("Type", "node");
  }
  await editor.create("Network", "Forest");
  await editor.select("node start");
  await editor.fill("Name", route[0]);
  for (const [index, name] of route.slice(1).entries()) {
    const box = await page.locator("#sheet").boundingBox();
    await page.mouse.dblclick(box.x + 90 + 170 * index, box.y + box.height - 180);
    await editor.answer(name);
    await editor.drag(editor.card(name === "shed" ? "far_bank" : route[index]).locator(".new"), editor.card(name));
  }
  for (const [name, lists] of Object.entries(scripts)) await addScript(editor, name, lists);

  await editor.create("Input", "health");
  await editor.fill("Value", "100");
  await editor.create("Drive", "aggression");
  await editor.create("Personality", "Fighter");
  await editor.dragFromPalette("attack", page.locator("#entries .chip").last());
  await editor.press("Declare as action");
  await editor.dragFromPalette("flee", page.getByLabel("health low, aggression low", { exact: true }));
  await editor.press("Declare as action");

  for (const name of Object.keys(handlers)) await editor.create("Message", name);
  await editor.create("Agent", "Woodcutter");
  await editor.choose("Add to Woodcutter", "Use a personality", "#middle");
  await editor.choose("Add to Woodcutter", "Use a parent script", "#middle");
  for (const [message, script] of Object.entries(handlers)) {
    await editor.choose("Add to Woodcutter", "On a message", "#middle");
    await editor.pick("On", message);
    await editor.choose("Add", "Use a parent script", "#inspector");
    await editor.pick("Use", script);
  }

  await editor.press("Try it");
  const send = async (message) => {
    await editor.fill("Message", message, "#controls");
    await editor.press("Send");
  };
  const arrive = async (action, node) => {
    await tick(editor, 2);
    await editor.press(`Let ${action} succeed`);
    await editor.fill("Place", `Forest.${node}`, "#controls");
  };
  await editor.fill("Place", "Forest.home", "#controls");
  await arrive("walk_to", "near_bank");
  await arrive("swim_to", "far_bank");
  await send("Attacked");
  await arrive("walk_to", "shed");
  await arrive("arm", "shed");
  await send("Armed");
  await tick(editor, 2);
  await editor.see("#why", "Fighter");

  const text = await finish(editor, "woodcutter.bhv", "he fetches a weapon and fights");
  assert.match(text, /far_bank -- shed/);
  assert.match(text, /health low, aggression low: \{ 50% attack\(\); 50% flee\(\) \}/);
  assert.match(text, /doing swim_to[^]*send Attacked[^]*doing arm[^]*doing attack/);
});
