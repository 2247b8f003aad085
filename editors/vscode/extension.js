// Starts `bhv lsp` in a trusted workspace, and starts it again when its setting changes.
'use strict';

const path = require('node:path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { registerDebugging } = require('./debugging');
const { registerPictures } = require('./pictures');

/** @type {LanguageClient | undefined} */
let client;
// Starts and stops take turns, so that two servers never run at once.
let lastChange = Promise.resolve();

/** @returns {string} */
function programPath() {
  const setting = vscode.workspace.getConfiguration('bhv').get('path', 'bhv') || 'bhv';
  const folder = vscode.workspace.workspaceFolders?.[0];
  const isBareName = path.basename(setting) === setting;
  return isBareName || folder === undefined ? setting : path.resolve(folder.uri.fsPath, setting);
}

/** @returns {Promise<void>} */
async function stop() {
  const old = client;
  client = undefined;
  // This fails if the server has never started, and then there is nothing to stop.
  await old?.dispose().catch(() => undefined);
}

/**
 * @param {vscode.OutputChannel} outputChannel
 * @returns {Promise<void>}
 */
async function start(outputChannel) {
  // A folder can supply the program: through a relative path, or on Windows through a bare name, which is also
  // looked for in the current folder.
  if (!vscode.workspace.isTrusted) {
    outputChannel.appendLine('The language server starts when you trust this workspace.');
    return;
  }
  const command = programPath();
  const documentSelector = ['file', 'untitled'].map((scheme) => ({ scheme, language: 'bhv' }));
  client = new LanguageClient('bhv', 'bhv', { command, args: ['lsp'] }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${command} lsp". Set bhv.path to the bhv program.`);
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel('bhv');
  const restart = () => (lastChange = lastChange.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    ...registerPictures(programPath),
    ...registerDebugging(programPath),
    vscode.commands.registerCommand('bhv.restart', restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('bhv.path')) void restart();
    }),
  );
  return restart();
}

/** @returns {Promise<void>} */
function deactivate() {
  return lastChange.then(stop);
}

module.exports = { activate, deactivate };
