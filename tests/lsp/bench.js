// Times `bhv lsp` from the client's side: from before an edit is sent until its answer has been parsed.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const lsp = require('vscode-languageserver-protocol/node');
const { Editor } = require('./editor');

const EDITS = 100;

/** @type {(name: string) => string} */
const sample = (name) => fs.readFileSync(path.join(__dirname, '../lint/bench', name), 'utf8');
/** A hundred lines with names of their own. @type {(number: number) => string} */
const unit = (number) => sample('unit.bhv').replaceAll('_N', `_${number}`);

/** The processor time that the server has used, which a busy machine hardly changes. @param {Editor} editor */
const serverMilliseconds = (editor) => parseInt(fs.readFileSync(`/proc/${editor.server.pid}/schedstat`, 'utf8')) / 1e6;

/** @type {(editor: Editor, name: string, text: string, step: (edit: number) => Promise<unknown>) => Promise<void>} */
async function measure(editor, name, text, step) {
  const usedBefore = serverMilliseconds(editor);
  /** @type {number[]} */
  const times = [];
  for (let edit = 0; edit < EDITS; ++edit) {
    const start = performance.now();
    await step(edit);
    times.push(Math.round(10 * (performance.now() - start)) / 10);
  }
  times.sort((a, b) => a - b);
  const [median_ms, p95_ms, max_ms] = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * EDITS) - 1]);
  const server_cpu_ms = Math.round((10 * (serverMilliseconds(editor) - usedBefore)) / EDITS) / 10;
  const lines = text.split('\n').length - 1;
  console.log(JSON.stringify({ case: name, lines, edits: EDITS, median_ms, p95_ms, max_ms, server_cpu_ms }));
}

async function main() {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`unit${n}.bhv`, unit(n)]));
  const editor = await Editor.start(
    { after: (cleanup) => process.on('exit', cleanup) },
    { ...files, 'common.bhv': sample('common.bhv') },
  );
  const units = Array.from({ length: 20 }, (_, n) => (n === 0 ? unit(n) : unit(n).replace('import', '// import')));
  const large = units.join('');
  /** @type {(rule: string) => string} */
  const withRule = (rule) => large.replace('urgent when in_danger_10() -> fail', rule);
  /** @type {(name: string, text: string, codes: string[]) => Promise<unknown>} */
  const check = (name, text, codes) => editor.type(name, text).then(() => editor.problems(name, codes));

  await check('large.bhv', large, []);
  await measure(editor, 'diagnostics', large, (n) =>
    check('large.bhv', withRule(`urgent when in_danger_10(${n}) -> fail`), []),
  );
  await measure(editor, 'diagnostics-syntax-error', large, (n) =>
    check('large.bhv', withRule(`when health < ${n} ->`), ['syntax']),
  );
  await measure(editor, 'completion', large, async (n) => {
    const place = await editor.typeAt('large.bhv', withRule(`when ${n} < ‸`));
    const items = await editor.connection.sendRequest(lsp.CompletionRequest.type, place);
    assert.ok(Array.isArray(items) && items.some((item) => item.label === 'shots'));
  });
  await editor.close('large.bhv');
  const common = sample('common.bhv');
  await measure(editor, 'diagnostics-imported-by-100-programs', common, (n) =>
    check('common.bhv', `${common}// ${n}\n`, []),
  );
  process.exit(0);
}

void main();
