import * as vscode from "vscode";
import { registerBitcode } from "./bitcode";
import { registerCommands } from "./commands";
import { decorateViews } from "./decorations";
import { GraphPanel } from "./graph";
import { report } from "./messages";
import type { Shown } from "./protocol";
import { Server } from "./server";
import { StatusItem } from "./status";
import { Steps } from "./steps";
import { Tests } from "./testing";
import { showDiff, Views } from "./views";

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
  const views = new Views(server);
  const steps = new Steps();
  const status = new StatusItem(server);
  const graph = new GraphPanel(server, context.extensionUri);
  const show = (shown: Shown): Promise<void> => {
    switch (shown.kind) {
      case "view":
        return views.show(shown);
      case "diff":
        return showDiff(shown, shown.source);
      case "steps":
        return steps.show(shown);
    }
  };
  context.subscriptions.push(
    server.log,
    views,
    steps,
    status,
    graph,
    new Tests(server),
    decorateViews(views),
    registerCommands(server, views, graph),
    registerBitcode(server),
    server.onShow((shown) => show(shown).catch(report)),
    status.onRetarget((uri) => views.renew(uri)),
    vscode.commands.registerCommand("irlens.server.restart", () => server.restart()),
    vscode.commands.registerCommand("irlens.server.showLog", () => server.log.show()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (READ_AT_START.some((setting) => change.affectsConfiguration(setting))) {
        server.restart();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
