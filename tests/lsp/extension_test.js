// Packs the VS Code extension, and runs what the package holds against a stand-in for VS Code's API.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { BHV } = require('./editor');

// Every member that it is not given is again something that can be called, constructed or disposed of.
const STAND_IN = `
const anything = (known = {}) => new Proxy(function () {}, {
  get: (target, key) => key in known ? known[key] : key === 'prototype' ? target.prototype
    : key === 'then' ? undefined : key === Symbol.toPrimitive ? () => '' : key === Symbol.iterator ? () => [].values()
    : anything(),
  apply: () => anything(),
  construct: () => anything(),
});
const report = (text) => { console.log(text); };
module.exports = anything({
  version: '1.82.0',
  env: { appName: 'test', language: 'en' },
  window: anything({ showErrorMessage: async (text) => report(text) }),
  languages: anything({ registerRenameProvider: ([{ language }]) => (report('serving ' + language), anything()) }),
  workspace: anything({
    get isTrusted() { return globalThis.isTrusted; },
    onDidGrantWorkspaceTrust: (listener) => ((globalThis.onTrust = listener), anything()),
    workspaceFolders: [{ name: 'game', uri: { scheme: 'file', fsPath: process.argv[1], toString: () => 'untitled:' } }],
    getConfiguration: () => ({ get: (key, otherwise) => (key === 'path' ? process.argv[2] : otherwise) }),
  }),
});`;

test('the package holds all that the extension needs, and starts the program of its setting', (t) => {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bhv-vsix-'));
  t.after(() => fs.rmSync(scratch, { recursive: true }));
  execFileSync(path.join(__dirname, '../../scripts/package-vscode'), ['bhv.vsix'], { cwd: scratch });
  execFileSync('cmake', ['-E', 'tar', 'xf', 'bhv.vsix'], { cwd: scratch });
  const extension = path.join(scratch, 'extension');
  const { version, contributes } = JSON.parse(fs.readFileSync(path.join(extension, 'package.json'), 'utf8'));
  assert.equal(`bhv ${version}\n`, execFileSync(BHV, ['--version'], { encoding: 'utf8' }));
  for (const file of [contributes.grammars[0].path, contributes.languages[0].configuration])
    assert.ok(fs.existsSync(path.join(extension, file)), file);

  fs.writeFileSync(path.join(extension, 'node_modules/vscode.js'), STAND_IN);
  fs.symlinkSync(BHV, path.join(scratch, 'my bhv'));
  const script = `const { activate, deactivate } = require('.');
    globalThis.isTrusted = process.argv[3] === 'trusted';
    activate({ subscriptions: [] }).then(() => {
      if (globalThis.isTrusted) return;
      console.log('granting trust');
      globalThis.isTrusted = true;
      return globalThis.onTrust();
    }).then(deactivate)`;
  /** @type {(setting: string, trust?: string) => string} */
  const run = (setting, trust = 'trusted') =>
    execFileSync(process.execPath, ['-e', script, scratch, setting, trust], {
      cwd: extension,
      env: { ...process.env, NODE_PATH: '' },
      encoding: 'utf8',
      timeout: 30_000,
    });
  assert.equal(run('./my bhv'), 'serving bhv\n');
  assert.equal(run('./my bhv', 'untrusted'), 'granting trust\nserving bhv\n');
  assert.match(run('./missing'), /Cannot start ".*\/missing lsp". Set bhv.path/);
});
