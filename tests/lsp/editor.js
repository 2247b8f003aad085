// An editor for tests: a folder of files, and `bhv lsp` behind the protocol library that VS Code uses.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const lsp = require('vscode-languageserver-protocol/node');

const BHV = process.env.BHV ?? 'bhv';
const CURSOR = '‸';
const PATIENCE_MS = 15_000;

/** @type {lsp.ClientCapabilities} */
const MODERN = {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true } },
  textDocument: {
    hover: { contentFormat: ['markdown'] },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
  },
};

/** @type {(text: string, offset: number) => lsp.Position} */
function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines[lines.length - 1].length };
}

/** @type {(text: string, position: lsp.Position) => number} */
function offsetAt(text, { line, character }) {
  const starts = [0, ...[...text.matchAll(/\r\n|\r|\n/g)].map((end) => end.index + end[0].length)];
  assert.ok(line < starts.length, `the text has no line ${line}`);
  return starts[line] + character;
}

/** @type {(text: string, edits: lsp.TextEdit[]) => string} */
function applyEdits(text, edits) {
  const lastFirst = edits.toSorted((a, b) => offsetAt(text, b.range.start) - offsetAt(text, a.range.start));
  return lastFirst.reduce(
    (result, { range, newText }) =>
      result.slice(0, offsetAt(text, range.start)) + newText + result.slice(offsetAt(text, range.end)),
    text,
  );
}

class Editor {
  /** @type {Map<string, {text: string, version: number}>} */
  buffers = new Map();
  /** @type {Map<string, lsp.PublishDiagnosticsParams>} by the file's name */
  published = new Map();
  /** @type {lsp.Registration[]} */
  registrations = [];
  events = new EventEmitter();

  /** @param {Record<string, string | Buffer>} files @param {string[]} options */
  constructor(files, options) {
    this.scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bhv-lsp-'));
    this.folder = path.join(this.scratch, 'año 1 #100%');
    fs.mkdirSync(this.folder);
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    this.server = spawn(BHV, ['lsp', ...options], {
      cwd: this.folder,
      env: { ...process.env, XDG_CACHE_HOME: path.join(this.scratch, 'cache') },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.connection = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
    this.server.on('exit', () => this.connection.dispose());
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
      this.published.set(this.nameOf(params.uri), params);
      this.events.emit('published');
    });
    this.connection.onRequest(lsp.RegistrationRequest.type, (params) => {
      this.registrations.push(...params.registrations);
      this.events.emit('registered');
    });
    this.connection.onRequest(lsp.UnregistrationRequest.type, ({ unregisterations }) => {
      this.registrations = this.registrations.filter(({ id }) => !unregisterations.some((each) => each.id === id));
    });
    this.connection.listen();
  }

  /**
   * @param {{after: (cleanup: () => void) => void}} test
   * @param {Record<string, string | Buffer>} files
   * @param {{capabilities?: lsp.ClientCapabilities, options?: string[], workspaceFolders?: []}} settings
   */
  static async start(test, files = {}, { capabilities = MODERN, options = [], workspaceFolders } = {}) {
    const editor = new Editor(files, options);
    test.after(() => {
      editor.server.kill();
      fs.rmSync(editor.scratch, { recursive: true });
    });
    const params = { processId: null, rootUri: editor.uri(''), workspaceFolders, capabilities };
    await editor.connection.sendRequest(lsp.InitializeRequest.type, params);
    await editor.connection.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  /** @type {(name: string) => string} */
  uri = (name) => (name.startsWith('untitled:') ? name : pathToFileURL(path.resolve(this.folder, name)).href);

  /** @type {(uri: string) => string} */
  nameOf = (uri) => (uri.startsWith('file:') ? path.relative(this.folder, fileURLToPath(uri)) : uri);

  /** @param {string} name @param {string | Buffer} content */
  write(name, content) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), content);
  }

  /** @param {string} name @returns {string} */
  text(name) {
    return this.buffers.get(name)?.text ?? fs.readFileSync(path.resolve(this.folder, name), 'utf8');
  }

  /** Opens the file or changes its buffer, and saves nothing. @param {string} name */
  async type(name, text = this.text(name)) {
    const version = (this.buffers.get(name)?.version ?? 0) + 1;
    const textDocument = { uri: this.uri(name), version };
    this.buffers.set(name, { text, version });
    await (version === 1
      ? this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
          textDocument: { ...textDocument, languageId: 'bhv', text },
        })
      : this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
          textDocument,
          contentChanges: [{ text }],
        }));
  }

  /** @param {string} name */
  async close(name) {
    this.buffers.delete(name);
    await this.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, this.document(name));
  }

  /**
   * Waits for the problems of the buffer's present text, and if `codes` are given, until they have those.
   * @param {string} name @param {string[]} [codes] @returns {Promise<lsp.Diagnostic[]>}
   */
  async problems(name, codes) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const last = this.published.get(name);
      const found = last?.diagnostics.map((each) => each.code).join();
      const isCurrent = last !== undefined && last.version === this.buffers.get(name)?.version;
      if (isCurrent && (codes === undefined || found === codes.join())) return last.diagnostics;
      await once(this.events, 'published', { signal }).catch(() =>
        assert.fail(`${name} should have [${codes}], but has ${JSON.stringify(last)}`),
      );
    }
  }

  /** @param {string} name */
  document(name) {
    return { textDocument: { uri: this.uri(name) } };
  }

  /** The place of the cursor in the first match of `marked`. @param {string} name @param {string} marked */
  at(name, marked) {
    const start = this.text(name).indexOf(marked.replace(CURSOR, ''));
    assert.ok(start >= 0, `${name} has no ${marked}`);
    const position = positionAt(this.text(name), start + Math.max(marked.indexOf(CURSOR), 0));
    return { ...this.document(name), position };
  }

  /** Types a text with a cursor in it. @param {string} name @param {string} marked */
  async typeAt(name, marked) {
    await this.type(name, marked.replace(CURSOR, ''));
    return this.at(name, marked);
  }

  /** `file:line text`, with lines from 1. @param {lsp.Location} location */
  describe({ uri, range }) {
    const name = this.nameOf(uri);
    const text = this.text(name);
    return `${name}:${range.start.line + 1} ${text.slice(offsetAt(text, range.start), offsetAt(text, range.end))}`;
  }
}

exports.BHV = BHV;
exports.Editor = Editor;
exports.applyEdits = applyEdits;
exports.positionAt = positionAt;
