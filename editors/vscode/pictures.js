// The page of `bhv edit` as a custom editor. A webview cannot reach the server, so its requests pass through here.
'use strict';

const { spawn } = require('node:child_process');
const path = require('node:path');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

/** @typedef {{process: import('node:child_process').ChildProcess, address: Promise<URL>, users: number}} Server */

/** @implements {vscode.CustomReadonlyEditorProvider} */
class PictureEditor {
  /** One for each folder, so that all its pages share the unsaved edits. @type {Map<string, Server>} */
  #servers = new Map();
  #programPath;

  /** @param {() => string} programPath */
  constructor(programPath) {
    this.#programPath = programPath;
  }

  /**
   * The server keeps the edits and saves them, so VS Code has nothing to keep.
   * @param {vscode.Uri} uri
   * @returns {vscode.CustomDocument}
   */
  openCustomDocument(uri) {
    return { uri, dispose: () => undefined };
  }

  /**
   * @param {vscode.CustomDocument} document
   * @param {vscode.WebviewPanel} panel
   * @returns {Promise<void>}
   */
  async resolveCustomEditor({ uri }, panel) {
    if (!vscode.workspace.isTrusted) throw new Error('The editor starts when you trust this workspace.');
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
    const server = this.#servers.get(folder) ?? this.#start(folder);
    ++server.users;
    panel.onDidDispose(() => {
      if (--server.users > 0) return;
      this.#forget(folder, server);
      server.process.stdin?.end();
    });
    // VS Code itself only says that the editor could not be opened.
    const address = await server.address.catch((/** @type {Error} */ error) => {
      void vscode.window.showErrorMessage(error.message);
      throw error;
    });
    const headers = { 'X-Token': address.searchParams.get('token') ?? '' };
    const { webview } = panel;
    webview.options = { enableScripts: true, localResourceRoots: [] };
    webview.onDidReceiveMessage(async (/** @type {{id: number, body: string}} */ { id, body }) => {
      const answer = await fetch(new URL('/api', address), { method: 'POST', headers, body })
        .then((response) => (response.ok ? response.text() : undefined))
        .catch(() => undefined);
      // This fails if the page has been closed meanwhile.
      await Promise.resolve(webview.postMessage({ id, body: answer })).catch(() => undefined);
    });
    const file = path.relative(folder, uri.fsPath).split(path.sep).join('/');
    const attribute = file.replace(/[&"<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);
    const page = await (await fetch(address)).text();
    webview.html = page.replace('<body>', () => `<body data-file="${attribute}">`);
  }

  /**
   * @param {string} folder
   * @returns {Server}
   */
  #start(folder) {
    const command = this.#programPath();
    const child = spawn(command, ['edit', folder, '--no-open', '--until-eof']);
    let complaint = '';
    child.stderr.on('data', (text) => (complaint += text));
    /** @type {Promise<URL>} */
    const address = new Promise((resolve, reject) => {
      const fail = () => {
        this.#forget(folder, server);
        reject(new Error(complaint || `Cannot start "${command} edit". Set bhv.path to the bhv program.`));
      };
      child.on('error', fail).on('close', fail);
      createInterface({ input: child.stdout }).once('line', (line) => resolve(new URL(line)));
    });
    const server = { process: child, address, users: 0 };
    this.#servers.set(folder, server);
    return server;
  }

  /**
   * @param {string} folder
   * @param {Server} server
   * @returns {void}
   */
  #forget(folder, server) {
    if (this.#servers.get(folder) === server) this.#servers.delete(folder);
  }
}

/**
 * @param {() => string} programPath
 * @returns {vscode.Disposable[]}
 */
function registerPictures(programPath) {
  const options = { webviewOptions: { retainContextWhenHidden: true } };
  return [
    vscode.window.registerCustomEditorProvider('bhv.pictures', new PictureEditor(programPath), options),
    vscode.commands.registerCommand('bhv.draw', (uri = vscode.window.activeTextEditor?.document.uri) =>
      vscode.commands.executeCommand('vscode.openWith', uri, 'bhv.pictures'),
    ),
  ];
}

module.exports = { registerPictures };
