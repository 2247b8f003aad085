// The extension's custom editor and its lenses, against a stand-in for VS Code's API and the real bhv.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const registered = {};
const vscode = {
  CodeLens: class {
    constructor(range, command) {
      Object.assign(this, { range, command });
    }
  },
  commands: { registerCommand: () => undefined },
  debug: { registerDebugAdapterDescriptorFactory: () => undefined },
  languages: { registerCodeLensProvider: (_, provider) => (registered.lenses = provider) },
  window: { registerCustomEditorProvider: (_, provider) => (registered.editor = provider) },
  workspace: { isTrusted: true, getWorkspaceFolder: () => undefined },
};
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
require("../../editors/vscode/pictures").registerPictures(() => process.env.BHV);
require("../../editors/vscode/debugging").registerDebugging(() => process.env.BHV);

test("a webview gets the page and its answers, but only in a trusted workspace", async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bhv-pictures-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const uri = { fsPath: path.join(folder, 'a"b.bhv') };
  fs.writeFileSync(uri.fsPath, "action wave()\n");
  const posted = [];
  const webview = {
    onDidReceiveMessage: (listener) => (webview.send = listener),
    postMessage: (message) => posted.push(message),
  };
  const panel = { webview, onDidDispose: (listener) => t.after(listener) };
  await registered.editor.resolveCustomEditor({ uri }, panel);
  assert.ok(webview.html.includes('<body data-file="a&#34;b.bhv">\n<noscript>'));
  await webview.send({ id: 7, body: '{"operation":"sync"}' });
  assert.equal(posted[0].id, 7);
  assert.ok(JSON.parse(posted[0].body).files.some(({ text }) => text === "action wave()\n"));

  vscode.workspace.isTrusted = false;
  await assert.rejects(registered.editor.resolveCustomEditor({ uri }, panel), /trust/);
});

test("each test gets its lenses", () => {
  const text = '// test "no"\ntest "it says \\"hi\\"" {}\n';
  const document = { getText: () => text, positionAt: (offset) => offset, lineAt: (range) => ({ range }) };
  assert.deepEqual(
    registered.lenses
      .provideCodeLenses(document)
      .map(({ range, command }) => [range, command.title, ...command.arguments.slice(1)]),
    [
      [13, "Run", 'it says "hi"', true],
      [13, "Debug", 'it says "hi"', false],
    ],
  );
});
