// Has VS Code start `skulk dap` for each debug session of the type "skulk".
"use strict";

const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = function (context) {
  /** @type {vscode.DebugAdapterDescriptorFactory} */
  const factory = {
    createDebugAdapterDescriptor(session) {
      const command = vscode.workspace.getConfiguration("skulk").get("command", "skulk");
      return new vscode.DebugAdapterExecutable(command, ["dap"], {
        cwd: session.workspaceFolder?.uri.fsPath,
      });
    },
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("skulk", factory));
};
