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
  /** The views whose tabs are being replaced. */
  private readonly leaving = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.window.registerFileDecorationProvider(this),
      vscode.window.onDidChangeVisibleTextEditors(() => this.wake()),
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
    return view?.notice ? new vscode.FileDecoration(badge, view.notice, color) : undefined;
  }

  /** Opens a text or a diff in a tab of its own. The focus stays where it is. */
  async show(outline: Outline, viewColumn: vscode.ViewColumn): Promise<void> {
    await reveal(outline, await this.load(outline), viewColumn);
  }

  private load(outline: Outline): Promise<vscode.Uri[]> {
    const pages = outline.kind === "diff" ? [outline.before, outline.after] : [outline.uri];
    return Promise.all(pages.map(async (page) => (await this.open(page)).uri));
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
      this.retitle(key, view).catch(report);
    });
    return view;
  }

  /** A tab's title is fixed, so after a rename another tab takes its place. */
  private async retitle(key: string, { current }: LiveView): Promise<void> {
    const groups = (): vscode.TabGroup[] =>
      vscode.window.tabGroups.all.filter(({ activeTab }) => activeTab && shows(activeTab, key));
    if (
      !current?.outline ||
      vscode.Uri.parse(current.uri).toString() === key ||
      groups().length === 0 ||
      this.leaving.has(key)
    ) {
      return;
    }
    this.leaving.add(key);
    try {
      const pages = await this.load(current.outline);
      for (const column of groups().map(({ viewColumn }) => viewColumn)) {
        await reveal(current.outline, pages, column);
        // Opening a tab can replace every object that stands for one.
        const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
        const old = tabs.filter((tab) => tab.group.viewColumn === column && shows(tab, key));
        await vscode.window.tabGroups.close(old, true);
      }
    } finally {
      this.leaving.delete(key);
    }
  }

  private wake(): void {
    for (const [key, view] of this.views) {
      view.wake();
      this.retitle(key, view).catch(report);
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

async function reveal(
  outline: Outline,
  [first, second]: vscode.Uri[],
  viewColumn: vscode.ViewColumn,
): Promise<void> {
  const options = { viewColumn, preserveFocus: true, preview: false };
  if (outline.kind === "diff") {
    await vscode.commands.executeCommand("vscode.diff", first, second, outline.title, options);
  } else if (first) {
    await vscode.window.showTextDocument(first, options);
  }
}

function shows({ input }: vscode.Tab, key: string): boolean {
  if (input instanceof vscode.TabInputTextDiff) {
    return [input.original, input.modified].some((uri) => uri.toString() === key);
  }
  return input instanceof vscode.TabInputText && input.uri.toString() === key;
}
