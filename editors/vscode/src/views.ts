/** Generated text, as read-only `irlens:` documents that follow their source. */
import * as vscode from "vscode";
import { LiveView } from "./live";
import { report } from "./messages";
import type { Outline } from "./protocol";
import type { Server } from "./server";

export const VIEW_SCHEME = "irlens";

/** Views have languages of their own, which wrap long lines. */
const LANGUAGES: Record<string, string> = { s: "irlens-assembly", ll: "irlens-ir" };

export class Views
  implements vscode.TextDocumentContentProvider, vscode.FileDecorationProvider, vscode.Disposable
{
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeFileDecorations = this.changed.event;
  private readonly views = new Map<string, LiveView>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.window.registerFileDecorationProvider(this),
      vscode.window.onDidChangeVisibleTextEditors(() => this.views.forEach((view) => view.wake())),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.views.forEach((view) => view.dispose());
  }

  get(uri: vscode.Uri): LiveView | undefined {
    return this.views.get(uri.toString());
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { content, failure } = this.get(uri) ?? (await this.track(uri));
    const heading = failure ? `; OUT OF DATE: ${failure}\n` : "";
    return heading + (content?.text ?? "");
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const view = this.get(uri);
    const color = view?.failure ? new vscode.ThemeColor("list.warningForeground") : undefined;
    const badge = view?.isBehind ? "…" : "!";
    return view?.notice ? { badge, tooltip: view.notice, color } : undefined;
  }

  /** Opens a text or a diff in a tab of its own. The focus stays where it is. */
  async show(outline: Outline, viewColumn: vscode.ViewColumn): Promise<void> {
    const options = { viewColumn, preserveFocus: true, preview: false };
    if (outline.kind === "diff") {
      const sides = await Promise.all([this.open(outline.before), this.open(outline.after)]);
      const uris = sides.map((side) => side.uri);
      await vscode.commands.executeCommand("vscode.diff", ...uris, outline.title, options);
    } else {
      await vscode.window.showTextDocument(await this.open(outline.uri), options);
    }
  }

  private async open(name: string): Promise<vscode.TextDocument> {
    const uri = vscode.Uri.parse(name);
    await (this.get(uri)?.fetch() ?? this.track(uri));
    const document = await vscode.workspace.openTextDocument(uri);
    const language = LANGUAGES[uri.path.split(".").at(-1) ?? ""] ?? "irlens-text";
    return vscode.languages.setTextDocumentLanguage(document, language);
  }

  private async track(uri: vscode.Uri): Promise<LiveView> {
    const key = uri.toString();
    const isVisible = (): boolean =>
      vscode.window.tabGroups.all.some(({ activeTab }) => activeTab && shows(activeTab, key));
    const view = new LiveView(this.server, key, isVisible);
    await view.fetch();
    this.views.get(key)?.dispose();
    this.views.set(key, view);
    view.onDidChange(() => {
      this.changed.fire(uri);
      const { current } = view;
      if (current?.outline && current.uri !== key) {
        this.retitle(key, current.outline).catch(report);
      }
    });
    return view;
  }

  /** A tab's title is fixed, so after a rename another tab takes its place. */
  private async retitle(key: string, outline: Outline): Promise<void> {
    for (const { activeTab, viewColumn } of vscode.window.tabGroups.all) {
      if (activeTab && shows(activeTab, key)) {
        await this.show(outline, viewColumn);
        const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
        const old = tabs.filter((tab) => tab.group.viewColumn === viewColumn && shows(tab, key));
        await vscode.window.tabGroups.close(old, true);
      }
    }
  }

  private forget(document: vscode.TextDocument): void {
    // A change of language is reported as closing, too.
    if (document.isClosed) {
      this.get(document.uri)?.dispose();
      this.views.delete(document.uri.toString());
    }
  }
}

function shows({ input }: vscode.Tab, key: string): boolean {
  if (input instanceof vscode.TabInputTextDiff) {
    return [input.original, input.modified].some((uri) => uri.toString() === key);
  }
  return input instanceof vscode.TabInputText && input.uri.toString() === key;
}
