/** The panel that shows the control-flow graph of the function at the cursor. */
import * as vscode from "vscode";
import type { FromPage, Graph, ToPage } from "./graph-messages";
import { describe } from "./messages";
import * as protocol from "./protocol";
import { isSource, type Server } from "./server";
import { editorOf } from "./views";

const FOLLOW_DELAY_MS = 150;

interface Drawn {
  graph: Graph;
  document: vscode.TextDocument;
  version: number;
}

export class GraphPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private drawn: Drawn | undefined;
  private cursor: { document: vscode.TextDocument; position: vscode.Position } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  dispose(): void {
    this.panel?.dispose();
  }

  async show({ uri, position }: protocol.Place): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    this.cursor = {
      document,
      position: new vscode.Position(position?.line ?? 0, position?.character ?? 0),
    };
    this.panel ??= this.open();
    this.panel.reveal(undefined, true);
    await this.update();
  }

  private open(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist");
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [assets] };
    const panel = vscode.window.createWebviewPanel("irlens.graph", "Control flow", place, options);
    panel.webview.html = page(panel.webview, assets);
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) =>
        this.follow(editorOf(document.uri.toString())),
      ),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.panel = this.drawn = undefined;
    });
    return panel;
  }

  private follow(editor?: vscode.TextEditor): void {
    if (editor && isSource(editor.document)) {
      this.cursor = { document: editor.document, position: editor.selection.active };
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), FOLLOW_DELAY_MS);
    }
  }

  private async update(): Promise<void> {
    const { cursor, drawn } = this;
    if (!cursor || !this.panel?.visible) {
      return;
    }
    const {
      document,
      position: { line, character },
    } = cursor;
    const { version } = document;
    const holdsCursor = ({ range }: Pick<Graph, "range">): boolean =>
      range.start.line <= line && line <= range.end.line;
    if (drawn?.document === document && drawn.version === version && holdsCursor(drawn.graph)) {
      this.post({ kind: "cursor", current: drawn.graph.blocks.findLastIndex(holdsCursor) });
      return;
    }
    try {
      const graph = await this.server.request(protocol.graph, {
        uri: document.uri.toString(),
        position: { line, character },
      });
      if (cursor !== this.cursor) {
        return;
      }
      if (graph) {
        this.drawn = { graph, document, version };
        this.post({ kind: "graph", graph, current: graph.blocks.findLastIndex(holdsCursor) });
      } else if (!this.drawn) {
        this.post({ kind: "notice", text: "Put the cursor in a function to see its graph." });
      }
    } catch (error) {
      this.post({ kind: "notice", text: describe(error) });
    }
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === "ready") {
      this.drawn = undefined;
      await this.update();
      return;
    }
    const start = this.drawn?.graph.blocks[message.block]?.range.start;
    if (this.drawn && start) {
      const { document } = this.drawn;
      const selection = new vscode.Range(start.line, start.character, start.line, start.character);
      const viewColumn = editorOf(document.uri.toString())?.viewColumn ?? vscode.ViewColumn.One;
      await vscode.window.showTextDocument(document, { viewColumn, selection });
    }
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource} 'wasm-unsafe-eval'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <link rel="stylesheet" href="${asset("graph.css")}" />
  </head>
  <body>
    <header>
      <span id="title"></span>
      <span id="legend" hidden>Registers: free <span id="scale"></span> full</span>
      <label><input id="instructions" type="checkbox" checked /> Instructions</label>
      <button id="fit">Fit</button>
    </header>
    <svg id="canvas">
      <marker id="arrow" viewBox="0 0 8 8" refX="1" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      <g id="scene"></g>
    </svg>
    <script src="${asset("graph.js")}"></script>
  </body>
</html>`;
}
