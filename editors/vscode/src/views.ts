/** Generated text, as read-only `irlens:` documents that follow their source. */
import * as vscode from "vscode";
import { describe } from "./messages";
import * as protocol from "./protocol";
import type { Server } from "./server";

export const VIEW_SCHEME = "irlens";
const FOLLOW_DELAY_MS = 300;

export interface View extends protocol.Content {
  /** Why the text is out of date, if it is. */
  failure?: string;
}

export class Views implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly fetched = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidFetch = this.fetched.event;
  private readonly views = new Map<string, View>();
  private readonly live = new Map<string, NodeJS.Timeout | undefined>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) {
          this.renew(document.uri.toString());
        }
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  get(uri: vscode.Uri): View | undefined {
    return this.views.get(uri.toString());
  }

  async provideTextDocumentContent(
    uri: vscode.Uri,
    token: vscode.CancellationToken,
  ): Promise<string> {
    const key = uri.toString();
    let view: View;
    try {
      view = await this.server.request(protocol.content, { uri: key }, token);
      view.source = vscode.Uri.parse(view.source).toString();
    } catch (error) {
      // The last good text stays, as after a restart of the server.
      const last = this.views.get(key);
      if (!last || token.isCancellationRequested) {
        return last?.text ?? describe(error);
      }
      view = { ...last, failure: describe(error) };
    }
    this.views.set(key, view);
    this.fetched.fire();
    return view.text;
  }

  /** Opens a view beside its source, which keeps the focus. */
  async show(shown: { uri: string; source: string; live: boolean }): Promise<void> {
    const uri = vscode.Uri.parse(shown.uri);
    if (this.get(uri)) {
      this.changed.fire(uri);
    }
    let document = await vscode.workspace.openTextDocument(uri);
    if (/\.(s|ptx)$/.test(uri.path)) {
      document = await vscode.languages.setTextDocumentLanguage(document, "irlens-assembly");
    }
    if (shown.live) {
      this.live.set(uri.toString(), undefined);
    }
    await vscode.window.showTextDocument(document, beside(shown.source));
  }

  /** Makes the live views of a source again, once its changes pause. */
  renew(source: string): void {
    for (const [key, timer] of this.live) {
      if (this.views.get(key)?.source === source) {
        clearTimeout(timer);
        this.live.set(
          key,
          setTimeout(() => this.renewIfShown(key), FOLLOW_DELAY_MS),
        );
      }
    }
  }

  private renewIfShown(key: string): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    if (
      tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === key)
    ) {
      this.changed.fire(vscode.Uri.parse(key));
    }
  }

  private forget(document: vscode.TextDocument): void {
    // A change of language is reported as closing, too.
    if (document.isClosed) {
      this.views.delete(document.uri.toString());
      this.live.delete(document.uri.toString());
    }
  }
}

export async function showDiff(step: protocol.Step, source: string): Promise<void> {
  const sides = [step.before, step.after].map((uri) => vscode.Uri.parse(uri));
  await vscode.commands.executeCommand("vscode.diff", ...sides, step.title, beside(source));
}

export function editorOf(uri: string): vscode.TextEditor | undefined {
  const key = vscode.Uri.parse(uri).toString();
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.toString() === key);
}

function beside(source: string): vscode.TextDocumentShowOptions {
  const groups = vscode.window.tabGroups.all;
  const column = editorOf(source)?.viewColumn;
  const other = column && groups.find((group) => group.viewColumn > column);
  return {
    viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: true,
  };
}
