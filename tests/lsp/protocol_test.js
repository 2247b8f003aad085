// The server's life, malformed messages, and every request on damaged text.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lsp = require('vscode-languageserver-protocol/node');
const { BHV, Editor, positionAt } = require('./editor');

/** @type {(body: string | Buffer) => Buffer} */
const frame = (body) =>
  Buffer.concat([Buffer.from(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n`), Buffer.from(body)]);
/** @type {(id: unknown, method: unknown, params?: unknown) => Buffer} */
const request = (id, method, params) => frame(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
/** @type {(method: string, params?: unknown) => Buffer} */
const notice = (method, params) => request(undefined, method, params);

const INITIALIZE = request('first', 'initialize', { processId: null, rootUri: null, capabilities: {} });
const textDocument = { uri: 'untitled:a' };
const OPEN = notice('textDocument/didOpen', { textDocument: { ...textDocument, version: 1, text: 'const A = 1' } });
const HOVER = request('last', 'textDocument/hover', { textDocument, position: { line: 0, character: 6 } });

/** Gives the exit status, and each answer's id with `ok`, `null` or its error code. @param {Buffer[]} input */
function converse(...input) {
  const { status, stdout } = spawnSync(BHV, ['lsp'], {
    input: Buffer.concat(input),
    encoding: 'utf8',
    timeout: 30_000,
  });
  const messages = stdout
    .split(/Content-Length: \d+\r\n\r\n/)
    .slice(1)
    .map((body) => JSON.parse(body));
  const answers = messages
    .filter((message) => 'id' in message)
    .map(({ id, result, error }) => `${id} ${error?.code ?? (result === null ? null : 'ok')}`);
  return { status, answers };
}

test('initialize comes first, and shutdown last', () => {
  assert.deepEqual(
    converse(OPEN, HOVER, INITIALIZE, HOVER, INITIALIZE, request(1, 'shutdown'), HOVER, notice('exit')),
    {
      status: 0,
      answers: ['last -32002', 'first ok', 'last -32803', 'first -32600', '1 null', 'last -32600'],
    },
  );
  assert.deepEqual(converse(INITIALIZE, notice('exit'), HOVER), { status: 1, answers: ['first ok'] });
  assert.deepEqual(converse(INITIALIZE, HOVER.subarray(0, 40)), { status: 1, answers: ['first ok'] });
});

test('a malformed message gets its error, and the next is served', async (t) => {
  const deep = '['.repeat(200_000) + ']'.repeat(200_000);
  /** @type {(position: unknown) => Buffer} */
  const hover = (position) => request(1, 'textDocument/hover', { textDocument, position });
  /** @type {Record<string, [Buffer, ...string[]]>} */
  const cases = {
    'no JSON': [frame('{"id": 1,'), 'null -32700'],
    'no body': [frame(''), 'null -32700'],
    'no length': [Buffer.from('Content-Type: text\r\n\r\n{"id":1}'), 'null -32700'],
    'a negative length': [Buffer.from('Content-Length: -5\r\n\r\n'), 'null -32700'],
    'a huge length': [Buffer.from('Content-Length: 99999999999999\r\n\r\n'), 'null -32700'],
    'another header': [Buffer.from('content-length:2\r\nContent-Type: a\r\n\r\n{}'), 'null -32600'],
    'a batch': [frame('[]'), 'null -32600'],
    'a number': [frame('7'), 'null -32600'],
    'deep nesting': [frame(`{"id":1,"method":"textDocument/hover","params":${deep}}`), '1 -32602'],
    'a deep id': [frame(`{"id":${deep},"method":"shutdown"}`), 'null -32600'],
    'a method that is no string': [request(1, 5), '1 -32600'],
    'an unknown method': [request(1, '$/dance'), '1 -32601'],
    'invalid UTF-8': [frame(Buffer.from('{"id":1,"method":"\xFF"}', 'latin1')), '1 -32601'],
    'no parameters': [request(1, 'textDocument/rename'), '1 -32602'],
    'a negative line': [hover({ line: -1, character: 0 }), '1 -32602'],
    'a line as text': [hover({ line: '0', character: 0 }), '1 -32602'],
    'a place beyond the text': [hover({ line: 2 ** 40, character: 2 ** 40 }), '1 null'],
    'a missing file': [
      request(1, 'textDocument/documentSymbol', { textDocument: { uri: 'file:///no/%zz%' } }),
      '1 -32803',
    ],
    'an unknown notification': [notice('$/cancelRequest', { id: 9 })],
    'an answer to nothing': [frame('{"id":9,"result":null}')],
    'a change without text': [notice('textDocument/didChange', { textDocument, contentChanges: [{}] })],
    'an opening without a URI': [notice('textDocument/didOpen', { textDocument: { text: '' } })],
  };
  for (const [name, [message, ...answers]] of Object.entries(cases)) {
    await t.test(name, () =>
      assert.deepEqual(converse(INITIALIZE, OPEN, message, HOVER).answers, ['first ok', ...answers, 'last ok']),
    );
  }
});

test('no request fails on damaged text', async (t) => {
  const whole = fs.readFileSync(path.join(__dirname, 'everything.bhv'), 'utf8');
  const scraps = ['', '', '{', '}', '(', ')', '[', ']', '.', ',', '"', '/*', ' -> ', '\n', ':', ' on ', '🙂', '\0'];
  let seed = Number(process.env.BHV_SEED ?? 1);
  /** @type {(limit: number) => number} */
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const editor = await Editor.start(t);
  for (let round = 0; round < Number(process.env.BHV_ROUNDS ?? 100); ++round) {
    const at = below(whole.length);
    const head = whole.slice(0, at) + scraps[below(scraps.length)];
    const text = head + whole.slice(below(8) === 0 ? whole.length : at + below(30));
    await editor.type('a.bhv', text);
    const position = positionAt(text, head.length);
    const params = { ...editor.document('a.bhv'), position, range: { start: position, end: position }, newName: 'x' };
    const methods =
      'completion signatureHelp hover definition implementation references rename documentSymbol codeAction formatting';
    const answers = methods.split(' ').map((method) =>
      editor.connection.sendRequest(`textDocument/${method}`, params).catch((error) => {
        const isRefusal = method === 'rename' && error.code === lsp.LSPErrorCodes.RequestFailed;
        assert.ok(isRefusal, `${method}: ${error.message}, after ${JSON.stringify(head.slice(-60))}`);
      }),
    );
    await Promise.all(answers);
  }
});
