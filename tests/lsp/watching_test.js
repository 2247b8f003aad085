// How the server learns of the workspace, and of changes on the disk.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lsp = require('vscode-languageserver-protocol/node');
const { Editor } = require('./editor');

const OUTSIDE = {
  'bhv.toml': 'import-paths = ["../common"]\n',
  '../common/b.bhv': 'const B = nothing\n',
};

/** @type {(editor: Editor) => lsp.FileSystemWatcher[]} */
const watchers = (editor) => editor.registrations.flatMap((each) => each.registerOptions.watchers);

/** Waits until just these folders have a watcher of their own. @param {Editor} editor @param {string[]} wanted */
async function expectWatched(editor, wanted) {
  const signal = AbortSignal.timeout(15_000);
  const watched = () =>
    watchers(editor).flatMap(({ globPattern }) =>
      typeof globPattern === 'object' && typeof globPattern.baseUri === 'string'
        ? [editor.nameOf(globPattern.baseUri)]
        : [],
    );
  while (watched().join() !== wanted.join())
    await once(editor.events, 'registered', { signal }).catch(() => assert.deepEqual(watched(), wanted));
}

/** @type {(editor: Editor, name: string, type: lsp.FileChangeType) => Promise<void>} */
const report = (editor, name, type) =>
  editor.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, {
    changes: [{ uri: editor.uri(name), type }],
  });

test('the folders of imports outside the workspace are watched', async (t) => {
  const editor = await Editor.start(t, OUTSIDE);
  await editor.type('a.bhv', 'import "b.bhv"\n');
  await editor.problems('a.bhv', ['unknown-name']);
  await expectWatched(editor, ['../common']);
  editor.write('../common/b.bhv', 'import "../more/c.bhv"\n');
  await report(editor, '../common/b.bhv', lsp.FileChangeType.Changed);

  // A folder that is missing is awaited from the one above it.
  await expectWatched(editor, ['..', '../common']);
  editor.write('../more/c.bhv', 'const C = nothing\n');
  await report(editor, '../more', lsp.FileChangeType.Created);
  await editor.problems('a.bhv', ['unknown-name']);
  await expectWatched(editor, ['../common', '../more']);
});

test('if the editor watches only its workspace, a save reads the other folders again', async (t) => {
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const editor = await Editor.start(t, OUTSIDE, { capabilities });
  await editor.type('a.bhv', 'import "b.bhv"\nconst A = B\nagent X { log(A) }\ntest "t" { spawn X }\n');
  await editor.problems('a.bhv', ['unknown-name']);
  editor.write('../common/b.bhv', 'const B = 1\n');
  await editor.connection.sendNotification(lsp.DidSaveTextDocumentNotification.type, editor.document('a.bhv'));
  await editor.problems('a.bhv', []);
});

test('a renamed folder is noticed, although the editor reports no file in it', async (t) => {
  const editor = await Editor.start(t, { 'lib/b.bhv': 'const B = nothing\n' });
  await editor.type('a.bhv', 'import "lib/b.bhv"\n');
  await editor.problems('a.bhv', ['unknown-name']);
  assert.deepEqual(watchers(editor).at(-1), { globPattern: '**/*', kind: lsp.WatchKind.Create | lsp.WatchKind.Delete });
  fs.renameSync(path.join(editor.folder, 'lib'), path.join(editor.folder, 'old'));
  await report(editor, 'lib', lsp.FileChangeType.Deleted);
  await editor.problems('a.bhv', ['import-not-found']);
  fs.renameSync(path.join(editor.folder, 'old'), path.join(editor.folder, 'lib'));
  await report(editor, 'lib', lsp.FileChangeType.Created);
  await editor.problems('a.bhv', ['unknown-name']);
});

test('rootUri counts when the list of folders is empty, and the editor may pass its process id', async (t) => {
  const settings = { workspaceFolders: /** @type {[]} */ ([]), options: [`--clientProcessId=${process.pid}`] };
  const editor = await Editor.start(t, { 'a.bhv': 'const FOUND = 1\n' }, settings);
  const symbols = await editor.connection.sendRequest(lsp.WorkspaceSymbolRequest.type, { query: 'found' });
  assert.equal(symbols?.[0]?.name, 'FOUND');
});
