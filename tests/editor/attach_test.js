// The editor on a running example game.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { editorTests, start } = require("./editor.js");

const editorTest = editorTests(test);
const village = path.join(__dirname, "../../examples/village");
const sources = fs.readdirSync(village).filter((name) => name.endsWith(".bhv"));
const project = Object.fromEntries(sources.map((name) => [name, fs.readFileSync(path.join(village, name), "utf8")]));
const token = "a token for tests";

async function startGame(editor, port) {
  const words = ["--headless", "--debug", "--port", port, "--program", `${editor.folder}/village.bhv`];
  const game = await start(process.env.VILLAGE, words, { BHV_TOKEN: token });
  return { ...game, address: /--attach (\S+)/.exec(game.line)[1] };
}

async function attach(editor, address, typedToken) {
  await editor.press("Attach");
  await editor.page.getByLabel("Address").fill(address);
  await editor.page.getByLabel("Token").fill(typedToken);
  await editor.press("Attach", "dialog");
}

editorTest("a game is stopped at a rule, changed and reloaded without a restart", project, async (editor, context) => {
  const { page } = editor;
  const game = await startGame(editor, "0");
  context.after(() => game.stop());
  await attach(editor, game.address, token);
  await editor.see("#game-status", "Running");
  await page.getByLabel("Find an agent").fill("wolf");
  await page.locator("#game-agents .item", { hasText: /wolf/i }).first().click();
  await editor.see("#why-title", "Wolf#");

  await editor.press("Pause");
  await editor.fill("File", "wolves.bhv", "#sidebar");
  await editor.visit("Prowl");
  await editor.choose("Add to Prowl", "Rule", "#middle");
  await editor.fill("Value to test", "fear > 7 and fear < 9");
  await editor.see(".banner", "The source differs from what the game runs");
  await editor.save();
  await editor.see("#toast", "The game has been reloaded");
  await editor.press("Break here");
  await editor.fill("hunger", "100", "#agent");
  await editor.fill("fear", "30", "#agent");
  await editor.see("#agent .fact:has(input[value='30'])", "fear");
  await editor.press("Play");
  await editor.see("#game-status", "Stopped at a breakpoint");
  await editor.see("#why .fired", "fear > 7 and fear < 9");
  await editor.press("Next step");
  await editor.see("#why .step[aria-current=true]", "");

  // A file with an error leaves the game as it is.
  const text = editor.read("wolves.bhv");
  editor.write("wolves.bhv", text.replace("agent Wolf {", "agent Wolf { do Nothing()"));
  await editor.see(".banner", "The game goes on with the program that it had");
  editor.write("wolves.bhv", text.replace("  every tick {", '  every tick {\n    log("a new line")'));
  await page.locator(".banner").waitFor({ state: "detached" });
  await editor.press("One tick on");
  await editor.see("#why .log", "a new line");

  await editor.tab("Crowd");
  await editor.press("Play");
  await editor.see("#crowd .tally", "");
  assert.ok(game.isRunning());
});

editorTest("the editor outlasts a game that quits and starts again", project, async (editor, context) => {
  const first = await startGame(editor, "0");
  context.after(() => first.stop());
  await attach(editor, first.address, "the wrong token");
  await editor.see("#game-status", "Refused");
  await editor.press("Detach");
  await attach(editor, first.address, token);
  await editor.tab("Breakpoints");
  await editor.fill("Which", "walk_to", "#breakpoints");
  await editor.see("#game-status", "Stopped at a breakpoint");

  await first.stop("SIGKILL");
  await editor.see("#game-status", "Waiting for a game");
  const second = await startGame(editor, first.address.split(":")[1]);
  context.after(() => second.stop());
  await editor.see("#game-status", "Stopped at a breakpoint");
  await editor.see("#why .start", "walk_to");
});
