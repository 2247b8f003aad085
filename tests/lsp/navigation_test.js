// Hover, definitions, variants, references, rename and symbols.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lsp = require('vscode-languageserver-protocol/node');
const { Editor, applyEdits, positionAt } = require('./editor');

const EVERYTHING = fs.readFileSync(path.join(__dirname, 'everything.bhv'), 'utf8');
const GAME = {
  'común.bhv': 'action shoot()\ndescriptor Mood { Calm, Mad }\nbehavior Fight() = shoot()\n',
  'mad.bhv': 'import "moods.bhv"\naction shoot()\nbehavior Fight() as Mood.Mad = loop shoot()\n',
  'moods.bhv': 'import "común.bhv"\n',
  'level one/a.bhv': 'import "../mad.bhv"\r\nagent A { /* 🙂 */ do Fight() }\r\n',
  'b.bhv': 'import "común.bhv"\nagent B { do sequence { Fight(), shoot() } }\n',
  'unrelated.bhv': 'action shoot()\nbehavior Fight() = shoot()\n',
};

/** @type {(editor: Editor, answer: unknown) => string[]} */
function places(editor, answer) {
  assert.ok(Array.isArray(answer) && answer.every(lsp.Location.is));
  return answer.map((each) => editor.describe(each));
}

/** @type {(editor: Editor, name: string, marked: string) => Promise<string[]>} */
const definition = async (editor, name, marked) =>
  places(editor, await editor.connection.sendRequest(lsp.DefinitionRequest.type, editor.at(name, marked)));

/** @type {(editor: Editor, place: lsp.TextDocumentPositionParams) => Promise<string | undefined>} */
async function hover(editor, place) {
  const answer = await editor.connection.sendRequest(lsp.HoverRequest.type, place);
  return answer !== null && lsp.MarkupContent.is(answer.contents) ? answer.contents.value : undefined;
}

/**
 * Gives the new texts, by file.
 * @type {(editor: Editor, place: lsp.TextDocumentPositionParams, newName: string) => Promise<Record<string, string>>}
 */
async function rename(editor, place, newName) {
  const edit = await editor.connection.sendRequest(lsp.RenameRequest.type, { ...place, newName });
  return Object.fromEntries(
    Object.entries(edit?.changes ?? {}).map(([uri, edits]) => {
      const name = editor.nameOf(uri);
      return [name, applyEdits(editor.text(name), edits)];
    }),
  );
}

test('hover shows types and documentation', async (t) => {
  const editor = await Editor.start(t, { 'a.bhv': EVERYTHING });
  await editor.type('a.bhv');
  for (const [marked, code, documentation] of [
    ['urge = ‸fear', 'drive fear: float = 10', 'How scared it is.'],
    ['= FAR‸)', 'const FAR: float = SIGHT * 2'],
    ['margin * ‸count', 'var count: int'],
    ['when ‸foe', 'foe: entity'],
    ['Intel.‸last_seen', 'Intel.last_seen: vec3', 'Where the enemy was.'],
    ['-> ‸Go', 'state Visit.Go', 'On its way.'],
    ['walk_to(‸tower)', 'node Camp.tower at (SIGHT, 0)'],
    ['else: ‸Fight', 'behavior Fight()\nbehavior Fight() as Role.Leader, Morale.Low', 'Deals with an enemy.'],
    ['as ‸Morale', 'descriptor Morale\n  Morale.Low\n  Morale.High'],
    ['= ‸wait(wait)', 'wait(d: duration)', 'Succeeds in the first tick at which `d` has passed.'],
    ['= wait(‸wait)', 'wait: duration'],
    ['!= ‸sender', 'sender: entity', 'Who sent the message that is being handled; `none` if the game did.'],
  ]) {
    const expected = '```bhv\n' + code + '\n```' + (documentation ? `\n\n${documentation}` : '');
    assert.equal(await hover(editor, editor.at('a.bhv', marked)), expected);
  }
  assert.equal(await hover(editor, editor.at('a.bhv', 'use ‸parent')), undefined);
});

test('a field, a parameter and a member are found where they are named, also in copied code', async (t) => {
  const text = `struct Seen { age: int }
enum Order { Walk(to: int), Stop }
fn oldest(all: [Seen]) -> int { return all[0].age }
trait Unit { var seen = [Seen(age: len(orders))] }
var orders: [Order; 2]
agent A with Unit { match orders[0] { Walk(goal): log(goal, oldest(all: seen)); else: {} } }
agent B with Unit {}
`;
  const editor = await Editor.start(t, { 'a.bhv': text });
  await editor.type('a.bhv');
  for (const [marked, code] of [
    ['Seen(‸age', 'Seen.age: int'],
    ['{ ‸Walk(goal', 'Order.Walk(to: int)'],
    ['log(‸goal', 'goal: int'],
    ['return ‸all', 'all: [Seen]'],
    ['all: ‸seen', 'var seen: [Seen; 1]'],
  ])
    assert.equal(await hover(editor, editor.at('a.bhv', marked)), '```bhv\n' + code + '\n```');
  const renamed = await rename(editor, editor.at('a.bhv', 'oldest(‸all: seen'), 'list');
  assert.equal(renamed['a.bhv'], text.replaceAll('all', 'list'));
});

test('names keep their meaning in a broken file, even on the broken line', async (t) => {
  const editor = await Editor.start(t);
  await editor.type(
    'a.bhv',
    'input ammo = 6\nfn broken( {\nbehavior B() {\n  var shots = 1.5\n  state S {\n' +
      '    when ammo > shots + -> T\n    when shots > 2 -> T\n  }\n  state T {\n',
  );
  assert.match((await hover(editor, editor.at('a.bhv', 'when ‸shots'))) ?? '', /var shots: float/);
  assert.deepEqual(await definition(editor, 'a.bhv', 'when ‸ammo'), ['a.bhv:1 ammo']);
  assert.deepEqual(await definition(editor, 'a.bhv', '> shots‸ +'), ['a.bhv:4 shots']);
  assert.deepEqual(await definition(editor, 'a.bhv', '+ -> ‸T'), ['a.bhv:9 T']);
  const symbols = await editor.connection.sendRequest(lsp.DocumentSymbolRequest.type, editor.document('a.bhv'));
  assert.deepEqual(
    symbols?.map((each) => each.name),
    ['ammo', 'broken', 'B'],
  );
});

test('definitions, variants and references are found in files that are not open', async (t) => {
  const editor = await Editor.start(t, GAME);
  await editor.type('b.bhv');
  const fight = editor.at('b.bhv', 'Fi‸ght');
  assert.deepEqual(await definition(editor, 'b.bhv', 'Fi‸ght'), ['común.bhv:3 Fight']);
  assert.deepEqual(await definition(editor, 'b.bhv', 'com‸ún'), ['común.bhv:1 ']);
  assert.deepEqual(await definition(editor, 'mad.bhv', '‸Fight'), ['común.bhv:3 Fight']);
  const variants = await editor.connection.sendRequest(lsp.ImplementationRequest.type, fight);
  assert.deepEqual(places(editor, variants), ['común.bhv:3 Fight', 'mad.bhv:3 Fight']);
  const context = { includeDeclaration: false };
  const uses = await editor.connection.sendRequest(lsp.ReferencesRequest.type, { ...fight, context });
  assert.deepEqual(places(editor, uses), ['b.bhv:2 Fight', 'level one/a.bhv:2 Fight']);
  const highlights = await editor.connection.sendRequest(lsp.DocumentHighlightRequest.type, fight);
  assert.deepEqual(highlights, [{ range: lsp.Range.create(1, 24, 1, 29) }]);
});

test('a variant finds a default that only its importer has', async (t) => {
  const editor = await Editor.start(t, {
    'variant.bhv': 'descriptor Mood { Mad }\nbehavior Idle() as Mood.Mad = wait(1s)\n',
    'main.bhv': 'import "variant.bhv"\nbehavior Idle() = wait(2s)\n',
  });
  await editor.type('variant.bhv');
  await editor.problems('variant.bhv', []);
  assert.deepEqual(await definition(editor, 'variant.bhv', '‸Idle'), ['main.bhv:2 Idle']);
});

test('the standard library opens as read-only files, which lead further', async (t) => {
  const editor = await Editor.start(t, { 'a.bhv': EVERYTHING });
  const [found] = await definition(editor, 'a.bhv', '‸Retry');
  assert.match(found, /^\.\.\/cache\/bhv\/std-\w+\/flow\.bhv:\d+ Retry$/);
  const copy = found.split(':')[0];
  assert.equal(editor.text(copy), fs.readFileSync(path.join(__dirname, '../../stdlib/flow.bhv'), 'utf8'));
  assert.equal(fs.statSync(path.join(editor.folder, copy)).mode & 0o222, 0);

  await editor.type(copy);
  await editor.problems(copy, []);
  const place = editor.at(copy, '\nbehavior ‸Retry(');
  const context = { includeDeclaration: false };
  const uses = await editor.connection.sendRequest(lsp.ReferencesRequest.type, { ...place, context });
  assert.ok(places(editor, uses).includes('a.bhv:57 Retry'));
  await assert.rejects(rename(editor, place, 'Again'), /standard library/);
});

test('rename follows repeats and variants through every program, and leaves namesakes', async (t) => {
  const editor = await Editor.start(t, GAME);
  await editor.type('b.bhv', `// unsaved\n${GAME['b.bhv']}`);
  for (const [name, files] of Object.entries({
    shoot: ['b.bhv', 'común.bhv', 'mad.bhv'],
    Fight: ['b.bhv', 'común.bhv', 'level one/a.bhv', 'mad.bhv'],
  })) {
    const expected = Object.fromEntries(files.map((file) => [file, editor.text(file).replaceAll(name, 'größer')]));
    assert.deepEqual(await rename(editor, editor.at('b.bhv', name), 'größer'), expected);
  }
});

test('each name can be renamed from each of its places, and the result has no error', async (t) => {
  const editor = await Editor.start(t);
  await editor.type('a.bhv', EVERYTHING);
  const results = new Set();
  const refused = new Set();
  for (const word of EVERYTHING.replaceAll(/\/\/.*|".*"/g, (text) => ' '.repeat(text.length)).matchAll(
    /\b[a-z]\w*/gi,
  )) {
    const place = { ...editor.document('a.bhv'), position: positionAt(EVERYTHING, word.index) };
    const isDeclared = await editor.connection.sendRequest(lsp.PrepareRenameRequest.type, place).catch(() => null);
    if (isDeclared) results.add((await rename(editor, place, 'fresh'))['a.bhv']);
    else refused.add(word[0]);
  }
  assert.deepEqual(
    [...refused].filter((word) => /^[A-Z]/.test(word)),
    ['Retry'],
  );
  assert.ok(results.size > 60, `only ${results.size} names`);
  for (const text of results) {
    await editor.type('a.bhv', text);
    assert.deepEqual(
      (await editor.problems('a.bhv')).filter((each) => each.severity === 1),
      [],
    );
  }
});

test('a rename offers to keep the old name for saves', async (t) => {
  const capabilities = { workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } } };
  const editor = await Editor.start(t, {}, { capabilities });
  const text = 'var gold was money = 0\nagent Miner { gold = 1 }\nfn f(n: int) {}\n';
  await editor.type('a.bhv', text);
  /** @type {(word: string, newName: string) => Promise<lsp.WorkspaceEdit | null>} */
  const ask = (word, newName) =>
    editor.connection.sendRequest(lsp.RenameRequest.type, { ...editor.at('a.bhv', word), newName });

  const edit = await ask('gold = 1', 'coins');
  const change = edit?.documentChanges?.[0];
  assert.ok(lsp.TextDocumentEdit.is(change));
  assert.deepEqual(edit?.changeAnnotations, { was: { label: 'Keep saves: add `was gold`', needsConfirmation: true } });
  assert.equal(applyEdits(text, change.edits), text.replaceAll('gold', 'coins').replace('money', 'money or gold'));
  assert.equal((await ask('n: int', 'count'))?.changeAnnotations, undefined, 'no save holds a parameter of a function');

  // The user has declined, and changes their mind.
  await editor.type('a.bhv', text.replaceAll('gold', 'coins'));
  const { textDocument, position } = editor.at('a.bhv', 'coins');
  const actions = await editor.connection.sendRequest(lsp.CodeActionRequest.type, {
    textDocument,
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  assert.ok(actions?.some((action) => action.title === 'Keep saves: add `was gold`'));
});

test('a rename that would break the program or change its meaning is refused', async (t) => {
  const editor = await Editor.start(t, { 'user.bhv': 'import "a.bhv"\nconst TAKEN = 1\n' });
  const text = 'const LIMIT = 3\nfn f(count: int) -> int { return min(count, LIMIT) }\n';
  await editor.type('a.bhv', text);
  const limit = editor.at('a.bhv', 'LIMIT');
  await assert.rejects(rename(editor, limit, 'count'), /one would hide the other/);
  await assert.rejects(rename(editor, limit, 'TAKEN'), /would cause an error at .*`TAKEN` is declared twice/);
  await assert.rejects(rename(editor, limit, 'for'), /reserved word/);
  for (const name of ['', '1st', 'two words', 'a\n', 'a//'])
    await assert.rejects(rename(editor, limit, name), /not a name/);
  await assert.rejects(rename(editor, editor.at('a.bhv', 'min'), 'least'), /built in/);
  await assert.rejects(rename(editor, editor.at('a.bhv', 'ret‸urn'), 'give'), /no declared name/);

  await editor.type('a.bhv', `${text}fn g() {\n  log(LIMIT +)\n}\n`);
  await assert.rejects(rename(editor, limit, 'MOST'), /an error hides what `LIMIT` means at .*a\.bhv:4/);
  assert.match((await rename(editor, editor.at('a.bhv', 'count'), 'n'))['a.bhv'], /f\(n: int\).*min\(n,/);
});

test('symbols nest in a document, and are searched in the workspace', async (t) => {
  const editor = await Editor.start(t, { ...GAME, 'all.bhv': EVERYTHING, '.hidden/x.bhv': 'action fright()' });
  const symbols = await editor.connection.sendRequest(lsp.DocumentSymbolRequest.type, editor.document('all.bhv'));
  /** @type {(symbol: unknown) => string} */
  const outline = (symbol) => {
    assert.ok(lsp.DocumentSymbol.is(symbol));
    const { name, range, selectionRange, children = [] } = symbol;
    assert.ok(range.start.line <= selectionRange.start.line && selectionRange.end.line <= range.end.line);
    return children.length > 0 ? `${name}(${children.map(outline).join(' ')})` : name;
  };
  const outlines = symbols?.map(outline) ?? [];
  const wanted = ['Role(Rescuer(Leader Follower) Defender)', 'Fight as Role.Leader, Morale.Low(Strike)', '"it fights"'];
  assert.deepEqual(
    outlines.filter((each) => wanted.includes(each)),
    wanted,
  );

  const found = await editor.connection.sendRequest(lsp.WorkspaceSymbolRequest.type, { query: 'fGhtm' });
  assert.deepEqual(
    places(
      editor,
      found?.map((each) => each.location),
    ),
    ['all.bhv:71 Fight', 'mad.bhv:3 Fight'],
  );
});

test('a client without abilities gets the plain forms', async (t) => {
  const editor = await Editor.start(t, { 'a.bhv': EVERYTHING }, { capabilities: {} });
  assert.equal(await hover(editor, editor.at('a.bhv', 'urge = ‸fear')), 'drive fear: float = 10\n\nHow scared it is.');
  const symbols = await editor.connection.sendRequest(lsp.DocumentSymbolRequest.type, editor.document('a.bhv'));
  assert.ok(symbols?.some((each) => 'containerName' in each && each.containerName === 'Visit' && each.name === 'Go'));
  const help = await editor.connection.sendRequest(lsp.SignatureHelpRequest.type, editor.at('a.bhv', 'Relay(‸hop'));
  assert.deepEqual(help?.signatures[0].parameters, [{ label: 'pass: activity(node)' }]);
  assert.deepEqual(editor.registrations, []);
});
