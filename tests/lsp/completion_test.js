// Completion and signature help, nearly always in text that does not parse.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lsp = require('vscode-languageserver-protocol/node');
const { Editor, applyEdits } = require('./editor');

const FILES = { 'lib/all.bhv': fs.readFileSync(path.join(__dirname, 'everything.bhv'), 'utf8') };
const IMPORT = 'import "lib/all.bhv"\n';

/** @type {(item: string) => string} */
const inState = (item) =>
  `behavior B(limit: int, act: activity) {\n  var tries = 0\n  state One {\n    ${item}\n  }\n  state Two {}\n}\n`;
/** @type {(item: string) => string} */
const inFunction = (item) => `fn f(notes_of: Intel) {\n  ${item}\n}\n`;
/** @type {(item: string) => string} */
const inTest = (item) => `test "t" {\n  let g = spawn Guard\n  ${item}\n}\n`;
const DATA =
  'struct Seen { who: entity, at: vec3 }\nenum Order { Walk(to: vec3), Stop }\ncooldown Volley\ntrait Unit {}\n' +
  'var seen: [Seen; 4]\nvar orders: [Order; 4]\n';

/** @type {(editor: Editor, marked: string) => Promise<lsp.CompletionItem[]>} */
async function complete(editor, marked) {
  const items = await editor.connection.sendRequest(lsp.CompletionRequest.type, await editor.typeAt('a.bhv', marked));
  assert.ok(Array.isArray(items));
  return items;
}

// With a `+` first, the labels must be among those offered, and those after a `-` must not. Otherwise they are
// all, in order.
const CASES = [
  [inState('when true -> ‸'), 'One Two succeed fail'],
  [inState('on success -> T‸'), 'One Two succeed fail'],
  ['behavior B() {\n  state One {\n    else -> ‸\n\nagent A {}\n', 'One succeed fail'],
  [inState('on ‸'), 'Regroup Spotted success failure'],
  ['agent A {\n  on ‸\n}', 'Regroup Spotted'],
  [inFunction('send ‸'), 'Regroup Spotted'],
  [inFunction('let n = pending(‸)'), 'Regroup Spotted'],
  [inFunction('become Role.‸'), 'Rescuer Leader Follower Defender'],
  [inFunction('if self is ‸ {}'), '+Role Role.Leader Morale.Low -health'],
  ['behavior Fight() as Role.Defender, Morale.‸', 'Low High'],
  ['agent A as ‸ {}', '+Role.Rescuer Morale.High -Guard'],
  [inState('do walk_to(Camp.‸)'), 'gate tower store'],
  [inState('do walk_to(‸'), '+gate tower here tries limit -act -walk_to'],
  ['enum Other { gate }\n' + inState('do walk_to(‸)'), '+Camp.gate Other.gate tower -gate'],
  ['parent script S on Camp {\n  gate, ‸\n}', 'gate tower store all'],
  ['target script S on ‸', 'Camp'],
  ['network N {\n  node a at (0, 0)\n  a -- ‸\n  node b at (1, 0)\n}', 'a b'],
  ['personality P(health medium 1..2, fear) {\n  ‸\n}', 'health fear else'],
  ['personality P(health, fear) {\n  health ‸\n}', 'low medium high'],
  ['personality P(health, fear) {\n  health low: ‸\n}', '+flee Skirmish -health'],
  [inState('do ‸'), '+act walk_to Fight Skirmish wait sequence Retry -health -tries'],
  [inState('do sequence {\n      flee(),\n      ‸\n    }'), '+hop race -health'],
  [inState('do Visit(Camp, ‸'), '+hop -Skirmish -health'],
  ['behavior B(go: activity) = ‸', '+go flee loop -SIGHT'],
  ['tasks T {\n  50% ‸\n}', '+flee interruptible -fear'],
  [inState('‸'), '+do when interrupt -state -health'],
  [inState('on Spotted(foe, spot) when ‸'), '+foe spot tries health in_danger alive sender'],
  [inState('on Spotted(foe, spot) when spot.‸'), 'x y z'],
  [inState('on Spotted(foe) -> Two\n    when ‸'), '+tries -foe'],
  [inState('on Spotted(‸'), ''],
  [inState('do flee() ‸'), 'for within cooldown while'],
  [
    inFunction('if true { let inner = 1 }\n  let outer = 2\n  for e in targets { ‸ }\n  let later = 3'),
    '+e outer notes_of return -inner -later',
  ],
  [inFunction('notes_of.‸'), 'last_seen posts'],
  [inFunction('Intel.‸'), 'last_seen posts'],
  [inFunction('log(notes().last_seen.‸)'), 'x y z'],
  [inFunction('log(position_of(target).‸)'), 'x y z'],
  [inFunction('let held = Item.‸'), 'Wood Axe'],
  [inFunction('let held: ‸'), '+int Item Door Intel -health'],
  ['action act(a: int, b: [‸', '+node Item -activity'],
  ['fn g() -> ‸', '+bool Door -succeed'],
  [inFunction('use parent script ‸'), 'Rounds none'],
  [inFunction('use personality ‸'), 'Brute none'],
  [inFunction('‸'), '+let send return -expect -stub'],
  [inTest('‸'), '+let send expect stub -return'],
  ['private ‸', '+fn agent -import -test -extern'],
  [inTest('spawn ‸'), 'Guard'],
  [inTest('g.‸'), 'fear health'],
  [inTest('expect g in Visit.‸'), 'Next Go'],
  [inTest('expect g doing ‸'), 'flee hop open walk_to'],
  [inTest('stub ‸'), 'can_see flee hop open walk_to'],
  ['action go()\nbeh‸', '+behavior import -go'],
  [DATA + inFunction('log(seen[0].‸)'), 'who at'],
  [DATA + inFunction('log(seen[0].who.‸)'), 'health'],
  [DATA + inFunction('log(Seen(‸'), '+who: at: self'],
  [DATA + inFunction('log(Seen(who: ‸'), '+self -at: -flee'],
  [DATA + inFunction('match orders[0] {\n    ‸\n  }'), 'Walk Stop else'],
  [DATA + inFunction('match orders[0] { Walk(goal): log(‸) }'), '+goal -flee'],
  [DATA + inFunction('match orders[0] { Stop: { ‸ } }'), '+send push -flee'],
  [DATA + inFunction('log(remaining(‸))'), 'Volley'],
  [DATA + inFunction('if target is ‸ {}'), '+Guard Unit Role.Leader'],
  [DATA + inState('do match orders[0] { Stop: ‸ }'), '+flee if -health'],
  [DATA + inState('do for one in seen { if true { ‸ } }'), '+flee let -health'],
  [DATA + inState('do for one in seen { walk_to(‸) }'), '+one goal:'],
  [DATA + inState('do sequence { let near = ‸ }'), '+flee'],
  [DATA + inState('do try flee() catch ‸'), '+flee -health'],
  [DATA + 'behavior B() {\n  state One(foe: entity) { when ‸ }\n}', '+foe time_in_state'],
  [DATA + 'agent A(post: vec3) with ‸ {}', 'Unit'],
  [DATA + 'action go() -> int fails ‸', '+Order Seen -flee'],
  ['import std.‸', '+patrol flow'],
  ['import "‸"', 'lib/all.bhv'],
  [inFunction('// health‸'), ''],
  [inFunction('log("he‸")'), ''],
  [inFunction('let n = 1.‸'), ''],
];

test('what is offered fits the place', async (t) => {
  const editor = await Editor.start(t, FILES);
  for (const [marked, expected] of CASES) {
    await t.test(JSON.stringify(marked), async () => {
      const labels = (await complete(editor, IMPORT + marked)).map((item) => item.label);
      if (!expected.startsWith('+')) return assert.equal(labels.join(' '), expected);
      const wrong = expected
        .slice(1)
        .split(' ')
        .filter((word) => labels.includes(word.replace(/^-/, '')) === word.startsWith('-'));
      assert.deepEqual(wrong, [], `among ${labels.join(' ')}`);
    });
  }
});

test('an item replaces the word before the cursor, and has its signature and documentation', async (t) => {
  const editor = await Editor.start(t, FILES);
  const items = await complete(editor, `${IMPORT}behavior B() = /* 🙂 */ wal‸`);
  const { detail, documentation, textEdit } = items.find((item) => item.label === 'walk_to') ?? assert.fail();
  assert.equal(detail, 'action walk_to(goal: node, speed: float = 1)');
  assert.deepEqual(documentation, { kind: 'plaintext', value: 'Goes to a node.' });
  assert.ok(lsp.TextEdit.is(textEdit));
  assert.equal(applyEdits(editor.text('a.bhv'), [textEdit]), `${IMPORT}behavior B() = /* 🙂 */ walk_to`);
});

test('the private names of other files are not offered', async (t) => {
  const editor = await Editor.start(t, { 'b.bhv': 'private const HIDDEN = 1\nconst SHOWN = 2\n' });
  const labels = (await complete(editor, 'import "b.bhv"\nconst C = ‸')).map((item) => item.label);
  assert.deepEqual([labels.includes('SHOWN'), labels.includes('HIDDEN')], [true, false]);
});

test('built-ins are offered with their signatures', async (t) => {
  const items = await complete(await Editor.start(t), 'fn f() { ‸ }');
  const details = new Map(items.map((item) => [item.label, item.detail]));
  assert.equal(details.get('min'), 'min(a, b)');
  assert.equal(details.get('now'), 'now: duration');
  assert.equal(details.get('log'), 'log(values...)');
  assert.equal(details.get('pending'), 'pending(message) -> int');
  assert.ok(!details.has('wait') && !details.has('succeed'));
});

test('signature help marks the argument at the cursor', async (t) => {
  const editor = await Editor.start(t, FILES);
  /** @type {[string, string | undefined][]} */
  const cases = [
    [inState('do walk_to(‸'), 'goal: node'],
    [inState('do walk_to(nearest(Camp, vec3(1, 2, 3)),\n      ‸)'), 'speed: float = 1'],
    [inState('do walk_to(nearest([gate, ‸]))'), 'nodes: [node]'],
    [inState('do walk_to(gate, (1 + ‸'), 'speed: float = 1'],
    [inState('on Spotted(foe, ‸) -> Two'), 'spot: vec3'],
    [inFunction('send Spotted(‸) to Squad'), 'enemy: entity'],
    [inFunction('log(1, 2, ‸)'), 'values...'],
    ['fn größe(höhe: int, 𐐀: int) {}\nfn f() { größe(1, ‸) }', '𐐀: int'],
    ['behavior B(go: activity(node, int)) = go(gate, ‸)', 'int'],
    [inState('do walk_to(gate, 1, 2, ‸)'), 'speed: float = 1'],
    [inState('do walk_to(speed: 2, goal: ‸)'), 'goal: node'],
    [DATA + inFunction('log(Seen(self, ‸))'), 'at: vec3'],
    [DATA + inFunction('log(Walk(‸))'), 'to: vec3'],
    [inState('do walk_to(gate)‸'), undefined],
    ['action jump(‸)', undefined],
  ];
  for (const [marked, expected] of cases) {
    const place = await editor.typeAt('a.bhv', IMPORT + marked);
    const help = await editor.connection.sendRequest(lsp.SignatureHelpRequest.type, place);
    const span = help?.signatures[0].parameters?.[help.activeParameter ?? 0].label;
    assert.equal(Array.isArray(span) ? help?.signatures[0].label.slice(...span) : span, expected, marked);
  }
});
