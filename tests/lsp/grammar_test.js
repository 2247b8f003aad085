// The TextMate grammar, under the tokenizer that VS Code uses.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const oniguruma = require('vscode-oniguruma');
const textmate = require('vscode-textmate');

/** @type {(file: string) => string} */
const read = (file) => fs.readFileSync(path.join(__dirname, '../..', file), 'utf8');

const grammar = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')))
    .then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(read('editors/vscode/bhv.tmLanguage.json'), 'grammar.json'),
}).loadGrammar('source.bhv');

/** Each token's text and innermost scope. @type {(text: string) => Promise<[string, string][]>} */
async function tokenize(text) {
  const loaded = (await grammar) ?? assert.fail();
  let state = textmate.INITIAL;
  return text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(
      /** @returns {[string, string]} */
      ({ startIndex, endIndex, scopes }) => [line.slice(startIndex, endIndex), scopes[scopes.length - 1]],
    );
  });
}

// A text, and how the scopes of some of its tokens begin.
/** @type {[string, Record<string, string>][]} */
const CASES = [
  [
    'private behavior Größe(n: [node]) as Role.Leader {',
    {
      private: 'storage.modifier',
      behavior: 'storage.type',
      Größe: 'entity.name.function',
      node: 'support.type',
      as: 'keyword',
    },
  ],
  [
    '  state Aim { do wait(300ms); on success -> fail }',
    {
      state: 'storage',
      Aim: 'entity.name.type.state',
      do: 'keyword',
      wait: 'support.function',
      '300ms': 'constant.numeric',
      success: 'keyword',
      fail: 'keyword',
    },
  ],
  [
    'for i in 0..1_000 { x = 1.5e-3 }',
    { 0: 'constant.numeric', '..': 'keyword.operator', '1_000': 'constant.numeric', '1.5e-3': 'constant.numeric' },
  ],
  [
    'log("a // b\\n\\q") /// when',
    {
      'a // b': 'string',
      '\\n': 'constant.character.escape',
      '\\q': 'invalid',
      '/// when': 'comment.line.documentation',
    },
  ],
  ['/* one\nstate Two */ when x', { 'state Two ': 'comment.block', when: 'keyword' }],
  ['x = 0xFF & match', { '0xFF': 'constant.numeric', '&': 'keyword.operator', match: 'variable' }],
  ['log("open\nreturn', { return: 'keyword' }],
  ['import std.patrol', { import: 'keyword', 'std.patrol': 'entity.name.namespace' }],
  ['  health low, input high: flee()', { low: 'constant.language', input: 'variable', flee: 'entity.name.function' }],
  ['state = target + low * step', { state: 'variable', target: 'variable', low: 'variable', step: 'variable' }],
  [
    'if stop and to in group { seed.weight = at }',
    { stop: 'variable', to: 'variable', group: 'variable', seed: 'variable', weight: 'variable', at: 'variable' },
  ],
];

test('tokens get their scopes, and a keyword that is used as a name is a name', async () => {
  for (const [text, expected] of CASES) {
    const scopes = new Map(await tokenize(text));
    for (const [token, scope] of Object.entries(expected))
      assert.ok(scopes.get(token)?.startsWith(scope), `in ${text}, ${token} is ${scopes.get(token)}`);
  }
});

test("each of the lexer's keywords is highlighted where it is one", async () => {
  const rest = `
    private target script S on N {}
    trait U {}
    behavior C() = priority { try x() while c catch y() }
    struct P { a: int }; fn f() { match e { else: {} } }
    agent A { mailbox 4; every tick { if not false { break } else { continue } }; do once loop atomic x() }
    behavior B() { enter {}; exit {}; urgent after 1s -> fail; state S { do race { run {}, fallback {} } } }
    extern network L { node exit; tag cover }
    tasks T { 100% interruptible tasks {} within 1s cooldown 2s }
    test "t" { seed 1; step 1s; stop g; restart g; despawn g; with g {}; stub a fails; stub b runs }
    test "p" { var a was b = 1; patch "next.bhv" }
    test "u" { tick until true within 1; expect fault g "x"; expect g == none }`;
  const tokens = await tokenize(read('tests/lsp/everything.bhv') + rest);
  const highlighted = tokens
    .filter(([, scope]) => /^(keyword|storage|support|constant.language|variable.language)/.test(scope))
    .flatMap(([text]) => text.split(' '));
  const keywords = [...read('grammar/BhvLexer.g4').matchAll(/_WORD: '(\w+)'/g)].map((match) => match[1]);
  assert.ok(keywords.length > 80);
  assert.deepEqual(
    keywords.filter((word) => !highlighted.includes(word)),
    [],
  );
});
