// Errors and lint as the text changes, their fixes, and formatting.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const lsp = require('vscode-languageserver-protocol/node');
const { Editor, applyEdits } = require('./editor');

/**
 * The text after each action, by its title.
 * @type {(editor: Editor, name: string, range: lsp.Range, only?: string[]) => Promise<Record<string, string>>}
 */
async function actions(editor, name, range, only = ['quickfix']) {
  const params = { ...editor.document(name), range, context: { diagnostics: [], only } };
  const found = (await editor.connection.sendRequest(lsp.CodeActionRequest.type, params)) ?? [];
  return Object.fromEntries(
    found.map((action) => {
      assert.ok(lsp.CodeAction.is(action));
      return [action.title, applyEdits(editor.text(name), action.edit?.changes?.[editor.uri(name)] ?? [])];
    }),
  );
}

test('positions count UTF-16 units, with any line end', async (t) => {
  const editor = await Editor.start(t);
  for (const end of ['\n', '\r\n', '\r']) {
    const text = `input größe = 1${end}fn f() { log("🙂é𐐀", gröse) }${end}`;
    await editor.type('a.bhv', text);
    const [problem] = await editor.problems('a.bhv', ['unknown-name']);
    assert.deepEqual(problem.range, lsp.Range.create(1, 22, 1, 27));
    assert.equal(problem.message, 'unknown name `gröse`\nhelp: did you mean `größe`?');
    assert.deepEqual(await actions(editor, 'a.bhv', problem.range), {
      'Replace `gröse` with `größe`': text.replace('gröse', 'größe'),
    });
  }
  await editor.type('a.bhv', '\uFEFFconst A = b');
  assert.deepEqual((await editor.problems('a.bhv', ['unknown-name']))[0].range, lsp.Range.create(0, 11, 0, 12));
  await editor.type('a.bhv', 'fn f() { log("\uD83D \\\\uD83D") }; const A = b');
  assert.deepEqual((await editor.problems('a.bhv', ['unknown-name']))[0].range, lsp.Range.create(0, 39, 0, 40));
});

test('an import is read from its buffer while that is open, even if it was never saved', async (t) => {
  const editor = await Editor.start(t, { 'sub dir/é.bhv': 'action go()\n' });
  await editor.type('a.bhv', 'import "sub dir/é.bhv"\nagent A { do go() }\n');
  await editor.problems('a.bhv', []);
  await editor.type('sub dir/é.bhv', 'action go(speed: int)\n');
  const [problem] = await editor.problems('a.bhv', ['argument-count']);
  assert.equal(editor.describe(problem.relatedInformation?.[0].location ?? assert.fail()), 'sub dir/é.bhv:1 go');
  await editor.close('sub dir/é.bhv');
  await editor.problems('a.bhv', []);

  await editor.type('a.bhv', 'import "new.bhv"\nagent A { do go() }\n');
  await editor.problems('a.bhv', ['import-not-found']);
  await editor.type('new.bhv', 'action go()\n');
  await editor.problems('a.bhv', []);
  await editor.close('new.bhv');
  await editor.problems('a.bhv', ['import-not-found']);
  await editor.close('a.bhv');
  await editor.problems('a.bhv', []);
});

test('an error behind an import is shown at it, and a change on the disk is noticed', async (t) => {
  for (const capabilities of [undefined, {}]) {
    const files = { 'b.bhv': 'import "c.bhv"\n', 'c.bhv': '\nconst A = nothing\nconst B = nothing\n' };
    const editor = await Editor.start(t, files, { capabilities });
    await editor.type('a.bhv', 'import "b.bhv"\nconst C = A\n');
    const [problem] = await editor.problems('a.bhv', ['unknown-name']);
    assert.equal(editor.describe({ uri: editor.uri('a.bhv'), range: problem.range }), 'a.bhv:1 "b.bhv"');
    assert.equal(problem.message, 'in c.bhv:2: unknown name `nothing`');

    editor.write('c.bhv', 'const A = 1\n');
    if (editor.registrations.length > 0) {
      const changes = [{ uri: editor.uri('c.bhv'), type: lsp.FileChangeType.Changed }];
      await editor.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes });
    } else {
      await editor.connection.sendNotification(lsp.DidSaveTextDocumentNotification.type, editor.document('a.bhv'));
    }
    await editor.problems('a.bhv', []);
    assert.equal(editor.registrations.length, capabilities === undefined ? 1 : 0);
  }
});

test('lint judges a file with the programs that import it', async (t) => {
  const editor = await Editor.start(t, {
    'lib.bhv': 'action go()\nbehavior Walk() = go()\nagent Idler {}\n',
    'main.bhv': 'import "lib.bhv"\nagent A { do Walk() }\n',
  });
  await editor.type('lib.bhv');
  await editor.problems('lib.bhv', []);
  await editor.type('main.bhv', 'import "lib.bhv"\nagent A { do go() }\n');
  const [problem] = await editor.problems('lib.bhv', ['unused-declaration']);
  assert.deepEqual([problem.severity, problem.tags], [2, [lsp.DiagnosticTag.Unnecessary]]);
});

test('an import counts wherever it stands', async (t) => {
  const editor = await Editor.start(t, { 'b.bhv': 'const B = nothing\n' });
  for (const before of ['', 'const A = 1\n  ', 'const A = 1; ', '/* one\ntwo */ ']) {
    await editor.type('a.bhv', `${before}import "b.bhv" // import it\nconst importance = 1\n`);
    await editor.problems('a.bhv', ['unknown-name']);
  }
});

test('files that import each other are checked', async (t) => {
  const editor = await Editor.start(t, {
    'a.bhv': 'import "b.bhv"\nconst A = 1\n',
    'b.bhv': 'import "a.bhv"\nconst B = A\n',
  });
  await editor.type('b.bhv');
  await editor.type('a.bhv', 'import "b.bhv"\n');
  await editor.problems('b.bhv', ['unknown-name']);
});

test('bhv.toml and -I count, and a mistake in bhv.toml is shown', async (t) => {
  const text = 'import "one.bhv"\nimport "two.bhv"\nagent A { do tasks { 100% one(); 0% two() } }\n';
  const files = {
    'x/bhv.toml': 'import-paths = ["../lib"]\n[levels]\nzero-share = "error"\n',
    'y/bhv.toml': 'colour = 1\n',
    'lib/one.bhv': 'action one()\n',
    'more/two.bhv': 'action two()\n',
  };
  const editor = await Editor.start(t, files, { options: ['--stdio', '-I', 'more'] });
  await editor.type('x/a.bhv', text);
  assert.equal((await editor.problems('x/a.bhv', ['zero-share']))[0].severity, 1);
  await editor.type('y/a.bhv', '');
  assert.match((await editor.problems('y/a.bhv'))[0].message, /y\/bhv\.toml:1:1: .*colour/);
});

test('a buffer that is no file is checked', async (t) => {
  const editor = await Editor.start(t);
  await editor.type('untitled:Untitled-1', 'import std.flow\nconst A = 1\nconst A = 2\n');
  const [problem] = await editor.problems('untitled:Untitled-1', ['duplicate']);
  assert.equal(problem.relatedInformation?.[0].location.uri, 'untitled:Untitled-1');
});

test('each fix of a finding removes it', async (t) => {
  const editor = await Editor.start(t);
  const text = [
    'action go()',
    'behavior B() {',
    '  /// The start.',
    '  state One {',
    '    do go()',
    '    on failure -> Two',
    '  }',
    '  state Two { after 1s -> One }',
    '}',
    'agent A { do B() }',
    '',
  ].join('\r\n');
  await editor.type('a.bhv', text);
  const [{ range }] = await editor.problems('a.bhv', ['implicit-end']);
  const added = text.replace('-> Two', '-> Two\r\n    on success -> succeed');
  const allowed = text.replace('  ///', '  // bhv: allow(implicit-end)\r\n  ///');
  assert.deepEqual(await actions(editor, 'a.bhv', range), {
    'Add `on success -> succeed`': added,
    'Allow `implicit-end` here': allowed,
  });
  const elsewhere = lsp.Range.create(0, 0, 0, 0);
  assert.deepEqual(await actions(editor, 'a.bhv', elsewhere), {});
  assert.deepEqual(await actions(editor, 'a.bhv', elsewhere, ['source']), { 'Make every safe fix': added });
  for (const fixed of [added, allowed]) {
    await editor.type('a.bhv', fixed);
    await editor.problems('a.bhv', []);
  }
});

test('formatting edits only the lines that change, and keeps their ends', async (t) => {
  const editor = await Editor.start(t);
  /** @type {(text: string) => Promise<lsp.TextEdit[]>} */
  const format = async (text) => {
    await editor.type('a.bhv', text);
    const params = { ...editor.document('a.bhv'), options: { tabSize: 8, insertSpaces: false } };
    return (await editor.connection.sendRequest(lsp.DocumentFormattingRequest.type, params)) ?? [];
  };
  assert.deepEqual(await format('// 🙂\r\nconst   A=1\r\nconst B = 2\r\n'), [
    { range: lsp.Range.create(1, 0, 2, 0), newText: 'const A = 1\r\n' },
  ]);
  for (const text of ['const É=1', '\n\nconst É = 1\n', 'const É = 1\n\n\n', ' const É = 1\n'])
    assert.equal(applyEdits(text, await format(text)), 'const É = 1\n');
  assert.deepEqual(await format('const A = 1\n'), []);
  assert.deepEqual(await format('const   A = \n'), []);
});
