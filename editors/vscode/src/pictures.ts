/** The views that are drawn: the graph, register pressure, and the timeline of a pipeline. */
import * as vscode from "vscode";
import { editorOf, jump } from "./layout";
import { LiveView } from "./live";
import { report } from "./messages";
import { markup, type PictureKind } from "./pages";
import type { FromPage, Graph, ToPage } from "./page-messages";
import * as protocol from "./protocol";
import { isSource, type Server } from "./server";

const FOLLOW_DELAY_MS = 150;

/** The picture that draws a result, unless it is text. */
export function pictureOf(shown: protocol.Shown): PictureKind | undefined {
  if (shown.kind !== "view") {
    return shown.kind === "steps" ? "steps" : undefined;
  }
  return (["graph", "pressure"] as const).find((kind) => shown.uri.endsWith(`.${kind}`));
}

export class Pictures implements vscode.Disposable {
  private readonly open = new Set<Picture>();

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  dispose(): void {
    this.open.forEach(({ panel }) => void panel.dispose());
  }

  active(): string | undefined {
    return [...this.open].find(({ panel }) => panel.active)?.view.uri;
  }

  close(kind: PictureKind): void {
    this.open.forEach((picture) => picture.kind === kind && void picture.panel.dispose());
  }

  /** There is only one graph, since it follows the cursor. */
  async show(kind: PictureKind, uri: string, column: vscode.ViewColumn): Promise<void> {
    let picture = [...this.open].find(
      (it) => it.kind === kind && (kind === "graph" || it.view.uri === uri),
    );
    if (picture) {
      picture.panel.reveal(undefined, true);
      picture.view.uri = uri;
    } else {
      const created = (picture = new Picture(this.server, this.extension, kind, uri, column));
      this.open.add(created);
      created.panel.onDidDispose(() => this.open.delete(created));
    }
    await picture.view.fetch();
  }
}

class Picture {
  readonly panel: vscode.WebviewPanel;
  readonly view: LiveView;
  private drawn: protocol.Content | undefined;
  /** The last place that the graph was asked to move to. */
  private followed = "";
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
    readonly kind: PictureKind,
    uri: string,
    viewColumn: vscode.ViewColumn,
  ) {
    const assets = vscode.Uri.joinPath(extension, "dist");
    this.panel = vscode.window.createWebviewPanel(
      `irlens.${kind}`,
      kind,
      { viewColumn, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [assets] },
    );
    this.panel.webview.html = markup(kind, this.panel.webview, assets);
    this.view = new LiveView(server, uri, () => this.panel.visible);
    const subscriptions = vscode.Disposable.from(
      this.view,
      this.view.onDidChange(() => this.draw()),
      this.panel.onDidChangeViewState(() => this.view.wake()),
      this.panel.webview.onDidReceiveMessage((it: FromPage) => this.receive(it).catch(report)),
      vscode.window.onDidChangeTextEditorSelection(() => this.follow()),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
    );
    this.panel.onDidDispose(() => {
      clearTimeout(this.timer);
      subscriptions.dispose();
    });
  }

  private draw(): void {
    const { content, current, notice } = this.view;
    if (content && content !== this.drawn && (current ?? !this.drawn)) {
      this.drawn = content;
      this.view.uri = content.uri;
      this.panel.title = title(this.kind, content);
      const data = this.kind === "steps" ? content.outline : content.data;
      this.post({ kind: "content", data, line: this.cursor()?.line });
      this.follow();
    }
    this.post({ kind: "notice", text: notice ?? "", isStale: !current });
  }

  private cursor(): vscode.Position | undefined {
    return this.drawn && editorOf(this.drawn.source)?.selection.active;
  }

  private follow(): void {
    clearTimeout(this.timer);
    this.post({ kind: "cursor", line: this.view.current && this.cursor()?.line });
    if (this.kind === "graph") {
      this.timer = setTimeout(() => void this.followToFunction(), FOLLOW_DELAY_MS);
    }
  }

  /** Moves the graph to the function at the cursor, if that is another. */
  private async followToFunction(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const { content, isBehind } = this.view;
    if (!editor || !isSource(editor.document) || !content || isBehind || !this.panel.visible) {
      return;
    }
    const { line, character } = editor.selection.active;
    const { start, end } = (content.data as Graph).range;
    const source = editor.document.uri.toString();
    const place = [source, editor.document.version, line].join();
    const isInside = source === content.source && start.line <= line && line <= end.line;
    if ((!isInside || this.view.failure) && place !== this.followed) {
      this.followed = place;
      const position = { line, character };
      // Outside any function the last graph stays.
      if (await this.server.request(protocol.graph, { uri: source, position }).catch(() => null)) {
        await this.view.fetch({ uri: source, position });
      }
    } else if (isInside) {
      this.followed = "";
    }
  }

  private async receive(message: FromPage): Promise<void> {
    const { drawn } = this;
    if (message.kind === "ready") {
      this.drawn = undefined;
      this.draw();
    } else if (message.kind === "jump" && this.view.current) {
      await jump(this.view.current.source, message.line, message.character);
    } else if (message.kind === "step" && drawn?.outline?.kind === "steps") {
      const step = drawn.outline.steps[message.index];
      const text = async (uri = ""): Promise<string> =>
        (await this.server.request(protocol.content, { uri, recipe: drawn.recipe })).text;
      // If the source has changed meanwhile, the page will ask again.
      const sides = await Promise.all([text(step?.before), text(step?.after)]).catch(() => null);
      if (sides && drawn === this.drawn) {
        this.post({ kind: "sides", index: message.index, before: sides[0], after: sides[1] });
      }
    }
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }
}

function title(kind: PictureKind, { outline, function: name }: protocol.Content): string {
  if (outline?.kind === "steps") {
    return `Steps: ${outline.title}`;
  }
  return kind === "graph" ? "Control flow" : `Pressure: ${name ?? ""}`;
}
