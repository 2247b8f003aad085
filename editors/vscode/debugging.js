// Debugging through `bhv dap`, and the lenses that run or debug a test.
'use strict';

const vscode = require('vscode');

/**
 * @param {vscode.TextDocument} document
 * @returns {vscode.CodeLens[]}
 */
function provideCodeLenses(document) {
  return [...document.getText().matchAll(/^test\s+"((?:[^"\\\n]|\\.)*)"/gm)].flatMap(({ 1: written, index }) => {
    const { range } = document.lineAt(document.positionAt(index));
    const test = written.replace(/\\(["\\])/g, '$1');
    return ['Run', 'Debug'].map(
      (title) =>
        new vscode.CodeLens(range, { title, command: 'bhv.test', arguments: [document, test, title === 'Run'] }),
    );
  });
}

/**
 * @param {vscode.TextDocument} document
 * @param {string} test
 * @param {boolean} noDebug
 * @returns {Promise<void>}
 */
async function launchTest(document, test, noDebug) {
  await document.save();
  const configuration = {
    type: 'bhv',
    request: 'launch',
    name: test,
    program: document.uri.fsPath,
    test,
    internalConsoleOptions: 'openOnSessionStart',
  };
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(document.uri), configuration, { noDebug });
}

/**
 * @param {() => string} programPath
 * @returns {vscode.Disposable[]}
 */
function registerDebugging(programPath) {
  return [
    // VS Code itself starts no debugger in an untrusted workspace.
    vscode.debug.registerDebugAdapterDescriptorFactory('bhv', {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(programPath(), ['dap']),
    }),
    vscode.languages.registerCodeLensProvider({ scheme: 'file', language: 'bhv' }, { provideCodeLenses }),
    vscode.commands.registerCommand('bhv.test', launchTest),
  ];
}

module.exports = { registerDebugging };
