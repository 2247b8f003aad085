// `bhv dap`, through the client with which VS Code's own adapters are tested.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");
const { start } = require("../editor/editor.js");

const watch = path.join(__dirname, "../view/watch.bhv");

function lineOf(file, text) {
  return (
    fs
      .readFileSync(file, "utf8")
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  );
}

// `act` makes the adapter stop. Gives why and where, and the values there by their names.
async function stopAfter(client, act) {
  const [{ body }] = await Promise.all([client.waitForEvent("stopped"), act()]);
  const { stackFrames } = (await client.stackTraceRequest({ threadId: body.threadId })).body;
  const values = {};
  const references = {};
  for (const { name: scope, variablesReference } of (await client.scopesRequest({ frameId: stackFrames[0].id })).body
    .scopes) {
    references[scope] = variablesReference;
    for (const { name, value } of (await client.variablesRequest({ variablesReference })).body.variables)
      values[name] = value;
  }
  return { ...body, line: stackFrames[0].line, names: stackFrames.map(({ name }) => name), values, references };
}

async function begin(context, request, settings, file, breakpoints) {
  const client = new DebugClient(process.env.BHV, "dap", "bhv");
  client.defaultTimeout = 30_000;
  await client.start();
  context.after(() => client.stop());
  await client.initializeRequest();
  await Promise.all([client.waitForEvent("initialized"), client.send(request, settings)]);
  const set = await client.setBreakpointsRequest({ source: { path: file }, breakpoints });
  return [client, set.body.breakpoints.map(({ verified }) => verified)];
}

test("a test stops at a line with a condition, steps, and stops at its fault", async (context) => {
  const rule = lineOf(watch, "when distance < sight");
  const [client, verified] = await begin(context, "launch", { program: watch, test: "a night" }, watch, [
    { line: rule, condition: "distance < 1" },
    { line: 1 },
  ]);
  assert.deepEqual(verified, [true, false]);
  await client.setExceptionBreakpointsRequest({ filters: ["fault"] });
  const hit = await stopAfter(client, () => client.configurationDoneRequest());
  assert.deepEqual(
    [hit.reason, hit.threadId, hit.line, hit.values.distance, hit.values.rounds],
    ["breakpoint", 2, rule, "0.1", "2"],
  );
  assert.ok(
    hit.names.some((name) => name.includes("Sentry")),
    hit.names.join(),
  );
  assert.deepEqual(
    (await client.threadsRequest()).body.threads.map(({ name }) => name),
    ["Guard#1", "Guard#2", "Helper#3"],
  );

  const next = await stopAfter(client, () => client.nextRequest({ threadId: 2 }));
  assert.deepEqual([next.reason, next.line === rule], ["step", false]);
  assert.equal((await stopAfter(client, () => client.stepBackRequest({ threadId: 2 }))).line, rule);
  await client.setBreakpointsRequest({ source: { path: watch }, breakpoints: [] });
  const fault = await stopAfter(client, () => client.continueRequest({ threadId: 2 }));
  assert.deepEqual([fault.reason, fault.threadId, fault.line], ["exception", 3, lineOf(watch, "100 / (rounds")]);
});

test("a test that is only run gives its result", async (context) => {
  const [client] = await begin(context, "launch", { program: watch, noDebug: true }, watch, [
    { line: lineOf(watch, "when distance") },
  ]);
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.configurationDoneRequest()]);
  assert.equal(exited.body.exitCode, 0);
  await assert.rejects(client.launchRequest({ program: watch, test: "a day" }), /a day/);
});

test("a game stops at a line, takes a value, and may quit", async (context) => {
  const village = path.join(__dirname, "../../examples/village");
  const game = await start(process.env.VILLAGE, ["--headless", "--debug", "--port", "0"]);
  context.after(() => game.stop());
  const [, address, token] = /--attach (\S+) --token (\S+)/.exec(game.line);
  const file = path.join(village, "folk.bhv");
  const line = lineOf(file, "square: walk_to(near_bank)");
  const [client, verified] = await begin(
    context,
    "attach",
    { program: path.join(village, "village.bhv"), address, token },
    file,
    [{ line }],
  );
  assert.deepEqual(verified, [true]);
  const hit = await stopAfter(client, () => client.configurationDoneRequest());
  assert.deepEqual([hit.reason, hit.line, hit.values.has_spear], ["breakpoint", line, "false"]);
  await client.setVariableRequest({ variablesReference: hit.references.Variables, name: "has_spear", value: "true" });
  assert.equal(
    (await stopAfter(client, () => client.stepOutRequest({ threadId: hit.threadId }))).values.has_spear,
    "true",
  );
  await Promise.all([client.waitForEvent("terminated"), game.stop()]);
});
