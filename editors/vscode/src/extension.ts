import * as vscode from "vscode";
import { registerBitcode } from "./bitcode";
import { registerCommands } from "./commands";
import { registerDebugger } from "./debug";
import { Display } from "./display";
import { findExecutable } from "./executable";
import { Server } from "./server";
import { StatusItem } from "./status";
import { Tests } from "./testing";
import { reportViewport } from "./viewport";

const READ_AT_START = [
  "irlens.server.path",
  "irlens.sourceRoots",
  "irlens.llvmBin",
  "irlens.llvmUtils",
  "irlens.ptxas",
];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const display = new Display(server, context.extensionUri);
  context.subscriptions.push(
    server.log,
    display,
    new StatusItem(server),
    new Tests(server),
    registerCommands(server, display),
    registerBitcode(server),
    reportViewport(server),
    vscode.commands.registerCommand("irlens.steps.close", () => display.pictures.close("steps")),
    vscode.commands.registerCommand("irlens.server.restart", () => server.restart()),
    vscode.commands.registerCommand("irlens.server.showLog", () => server.log.show()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (READ_AT_START.some((setting) => change.affectsConfiguration(setting))) {
        server.restart();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  registerDebugger(context, () => findExecutable(context));
  server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
