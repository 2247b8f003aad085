// pictures.js FOLDER: takes the pictures of the editor and the viewer that the docs show.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { bhv, launch, open } = require("../view/browser.js");
const { Editor, makeFolder, start } = require("./editor.js");

const examples = path.join(__dirname, "../../examples");

function copyOf(folder, names) {
  return makeFolder(Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")])));
}

async function main() {
  const { browser, page } = await launch({ offline: false });
  await page.setViewportSize({ width: 1280, height: 760 });
  const take = async (name) => {
    await page.mouse.move(500, 10);
    await page.waitForTimeout(700);
    await page.screenshot({ path: path.join(process.argv[2], `${name}.png`) });
  };

  const editor = await new Editor(page, makeFolder()).open();
  await editor.press("Begin with the starter");
  await editor.create("Input", "health");
  await editor.fill("Value", "100");
  await editor.visit("Watch");
  const box = await editor.card("Fight").boundingBox();
  await editor.drag(editor.card("Fight").locator(".new"), { x: box.x - 90, y: box.y + 190 });
  await editor.answer("Escape");
  await editor.pick("Value to test", "health");
  await editor.fill("Compared with", "30");
  await editor.dragFromPalette("run_away", editor.card("Escape"));
  await editor.press("Declare as action");
  await editor.choose("Wrap in", "loop: again and again");
  await editor.page.getByLabel("Find an activity").fill("");
  await editor.select("state Fight/rule 2");
  await take("editor");
  await editor.press("Try it");
  for (const [input, value] of [
    ["health", "100"],
    ["enemy_distance", "10"],
    ["health", "20"],
  ]) {
    for (let tick = 0; tick < 4; ++tick) await editor.press("One tick on");
    await editor.fill(input, value, "#controls");
  }
  await editor.press("One tick on");
  await take("sandbox");
  await editor.close();

  const village = path.join(examples, "village");
  const folder = copyOf(
    village,
    fs.readdirSync(village).filter((name) => name.endsWith(".bhv")),
  );
  const game = await start(process.env.VILLAGE, [
    "--headless",
    "--debug",
    "--port",
    "0",
    "--program",
    `${folder}/village.bhv`,
  ]);
  const attached = await new Editor(page, folder).open(...game.line.split(" ").slice(2));
  await attached.see("#game-status", "Running");
  await attached.visit("GetWood");
  await page.locator(".entries .chip", { hasText: /^near_bank$/ }).click();
  await attached.press("Break here");
  await attached.see("#game-status", "Stopped at a breakpoint");
  await take("attach");
  await attached.close();
  await game.stop();

  bhv(["run", path.join(__dirname, "../view/watch.bhv"), "--record", "night.bhvr"]);
  bhv(["view", "night.bhvr", "-o", "night.html"]);
  await open(page, "night.html");
  await page.fill("#tick", "9");
  await page.press("#tick", "Enter");
  await take("viewer");
  await browser.close();
}

void main();
