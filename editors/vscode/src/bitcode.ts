/** Opens a `.bc` file as read-only IR, with every feature of a text file. */
import { open } from "node:fs/promises";
import * as vscode from "vscode";
import { report } from "./messages";
import * as protocol from "./protocol";
import { BITCODE_SCHEME, type Server } from "./server";

const MAGIC = ["4243c0de", "dec0170b"];

export function registerBitcode(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.bc");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange((file) => changed.fire(textOf(file))),
    watcher.onDidCreate((file) => changed.fire(textOf(file))),
    vscode.workspace.registerTextDocumentContentProvider(BITCODE_SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri, token) {
        const path = uri.fsPath.slice(0, -".ll".length);
        return (await server.request(protocol.disassemble, { path }, token)).text;
      },
    }),
    // A custom editor is the only way to take over a binary file. This one hands on at once.
    vscode.window.registerCustomEditorProvider("irlens.bitcode", {
      openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor({ uri }, panel) {
        void reopen(uri, panel.viewColumn)
          .catch(report)
          .finally(() => void panel.dispose());
      },
    } satisfies vscode.CustomReadonlyEditorProvider),
  );
}

function textOf(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: BITCODE_SCHEME, path: `${file.path}.ll` });
}

async function reopen(file: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  if (await isBitcode(file)) {
    await vscode.window.showTextDocument(textOf(file), { viewColumn, preview: false });
  } else {
    await vscode.commands.executeCommand("vscode.openWith", file, "default", viewColumn);
  }
}

/** Scripts for the calculator `bc` have the same extension. */
async function isBitcode(file: vscode.Uri): Promise<boolean> {
  const handle = await open(file.fsPath);
  try {
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    return MAGIC.includes(buffer.toString("hex"));
  } finally {
    await handle.close();
  }
}
