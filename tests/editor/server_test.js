// The server of `bhv edit` answers only its own page, and keeps to its folder.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { makeFolder, serve } = require("./editor.js");

const outside = makeFolder({ "secret.bhv": "action hidden()\n" });
const folder = makeFolder({ "a.bhv": "action act()\n", "locked.bhv": "action rest()\n" });
let server;

before(async () => {
  fs.symlinkSync(outside, path.join(folder, "linked"));
  fs.symlinkSync(path.join(outside, "secret.bhv"), path.join(folder, "link.bhv"));
  fs.chmodSync(path.join(folder, "locked.bhv"), 0o444);
  server = await serve(folder);
});
after(() => server.stop());

function send(target, headers, body) {
  return new Promise((resolve, reject) => {
    const request = http.request(
      new URL(target, server.address),
      { method: body ? "POST" : "GET", headers, agent: false },
      async (response) =>
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() }),
    );
    request.on("error", reject).end(body);
  });
}

async function ask(operation, fields = {}) {
  const headers = { "X-Token": server.address.searchParams.get("token") };
  return JSON.parse((await send("/api", headers, JSON.stringify({ operation, revision: 0, ...fields }))).text);
}

test("it needs its token, its own Host and its own Origin", async () => {
  const { hostname, search, searchParams, port } = server.address;
  const hello = '{"operation":"hello"}';
  const token = { "X-Token": searchParams.get("token") };
  assert.equal(hostname, "127.0.0.1");
  assert.equal((await send(search, {})).status, 200);
  assert.equal((await send("/api", token, hello)).status, 200);
  for (const [target, headers, body] of [
    ["/", {}],
    ["/?token=wrong", {}],
    [search, { Host: `example.test:${port}` }],
    ["/api", {}, hello],
    [`/api${search}`, {}, hello],
    ["/api", { ...token, Origin: "http://example.test" }, hello],
    ["/api", { ...token, Origin: "null" }, hello],
  ]) {
    assert.equal((await send(target, headers, body)).status, 403, `${target} ${JSON.stringify(headers)}`);
  }
});

test("it touches nothing outside its folder", async () => {
  const escape = `../${path.basename(outside)}`;
  for (const file of [
    `${escape}/new.bhv`,
    path.join(outside, "new.bhv"),
    "linked/new.bhv",
    "link.bhv",
    ".git/x.bhv",
    "notes.txt",
  ])
    assert.ok((await ask("create", { file, isStarter: true })).error, file);
  await ask("gesture", {
    verb: "paste",
    file: "a.bhv",
    nodes: [],
    values: { text: `import "${escape}/secret.bhv"` },
    revision: (await ask("sync")).revision,
  });
  await ask("save");
  const { revision, files } = await ask("sync");
  assert.deepEqual(
    files.map((file) => file.path).filter((name) => name.endsWith(".bhv")),
    ["a.bhv", "locked.bhv"],
  );
  assert.match((await ask("problems", { revision, file: "a.bhv" })).problems[0].text, /outside/);
  assert.deepEqual(fs.readdirSync(outside), ["secret.bhv"]);
});

test("a read-only file stays so", async () => {
  const { revision } = await ask("sync");
  assert.match(
    (await ask("gesture", { verb: "remove", file: "locked.bhv", nodes: ["action rest"], values: {}, revision })).error,
    /read-only/,
  );
});

test("a malformed request gets a message", async () => {
  const headers = { "X-Token": server.address.searchParams.get("token") };
  for (const body of ["{", "[]", '{"operation":"gesture"}', '{"operation":"run"}', "[".repeat(100_000)])
    assert.ok(JSON.parse((await send("/api", headers, body)).text).error, body.slice(0, 30));
});
