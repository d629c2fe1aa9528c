/** Tells the server what is on the screen, so that of a large file it sends only that part. */
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { isSource, type Server } from "./server";

const SCROLL_DELAY_MS = 100;

export function reportViewport(server: Server): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const send = async ({ document, visibleRanges: [range] }: vscode.TextEditor): Promise<void> => {
    const line = range ? (range.start.line + range.end.line) >> 1 : 0;
    const params = { uri: document.uri.toString(), line };
    if (await server.request(protocol.viewport, params).catch(() => false)) {
      refreshStructure();
    }
  };
  const changed = (editor?: vscode.TextEditor): void => {
    if (editor && isSource(editor.document)) {
      clearTimeout(timer);
      timer = setTimeout(() => void send(editor), SCROLL_DELAY_MS);
    }
  };
  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => changed(textEditor)),
    vscode.window.onDidChangeActiveTextEditor(changed),
    server.onOpen(() => changed(vscode.window.activeTextEditor)),
    { dispose: () => clearTimeout(timer) },
  );
}

let providers: vscode.Disposable | undefined;

/** LSP cannot ask for the outline and the folds again. VS Code does so when providers change. */
function refreshStructure(): void {
  providers?.dispose();
  providers = vscode.Disposable.from(
    vscode.languages.registerDocumentSymbolProvider("llvm", { provideDocumentSymbols: () => [] }),
    vscode.languages.registerFoldingRangeProvider("llvm", { provideFoldingRanges: () => [] }),
  );
}
