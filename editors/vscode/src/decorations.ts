/** Colours views: spills and remarks, the lines that belong together, and what is out of date. */
import * as vscode from "vscode";
import { Link } from "./links";
import type { Views } from "./views";

const MARK_COLOURS = {
  spill: "editorWarning.foreground",
  reload: "editorInfo.foreground",
  passed: "charts.green",
  missed: "editorWarning.foreground",
};

/** Hues far enough apart to tell neighbours by, and faint enough for a light or a dark theme. */
const BAND_HUES = [45, 160, 300, 100, 10, 255];

const { createTextEditorDecorationType: decoration } = vscode.window;

export class Decorations implements vscode.Disposable {
  private readonly linked = decoration({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("irlens.linkedLine"),
    overviewRulerColor: new vscode.ThemeColor("irlens.linkedLine"),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
  });
  private readonly bands = BAND_HUES.map((hue) =>
    decoration({ isWholeLine: true, backgroundColor: `hsla(${hue}, 80%, 50%, 0.16)` }),
  );
  private readonly marks = Object.entries(MARK_COLOURS).map(([kind, name]) => {
    const color = new vscode.ThemeColor(name);
    return { kind, type: decoration({ color, overviewRulerColor: color }) };
  });
  private readonly stale = decoration({ opacity: "0.5" });
  private readonly subscriptions: vscode.Disposable;
  private links: Link[] = [];

  constructor(private readonly views: Views) {
    this.subscriptions = vscode.Disposable.from(
      this.linked,
      this.stale,
      ...this.bands,
      ...this.marks.map(({ type }) => type),
      views.onDidChange(() => this.colour()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.colour()),
      vscode.window.onDidChangeTextEditorSelection(() => this.followCursor()),
      vscode.window.onDidChangeActiveTextEditor(() => this.followCursor()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (views.get(document.uri)) {
          this.colour();
        }
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private colour(): void {
    const editors = vscode.window.visibleTextEditors;
    this.links = editors.flatMap((editor) => {
      const content = this.views.get(editor.document.uri)?.current;
      return content ? [new Link(editor, content)] : [];
    });
    for (const editor of editors) {
      const view = this.views.get(editor.document.uri);
      const marks = view?.failure ? [] : (view?.content?.marks ?? []);
      for (const { kind, type } of this.marks) {
        const lines = marks.filter((mark) => mark[1] === kind).map(([line]) => line);
        editor.setDecorations(type, lines.map(wholeLine));
      }
      // The first line of a view that failed says why.
      const old = new vscode.Range(view?.failure ? 1 : 0, 0, editor.document.lineCount, 0);
      editor.setDecorations(this.stale, view && !view.current ? [old] : []);
      const banded = [...new Map(this.links.flatMap((link) => link.banded(editor)))];
      this.bands.forEach((type, index) => {
        const lines = banded.filter(([, band]) => band % this.bands.length === index);
        editor.setDecorations(
          type,
          lines.map(([line]) => wholeLine(line)),
        );
      });
    }
    this.followCursor();
  }

  /** Highlights what belongs to the line at the cursor, and brings it into view. */
  private followCursor(): void {
    const active = vscode.window.activeTextEditor;
    const reached = this.links.map((link) => ({
      source: link.source,
      origins: active ? link.origins(active, active.selection.active.line) : [],
    }));
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = this.links.flatMap((link) => {
        const own = reached.filter(({ source }) => source === link.source);
        return link.lines(
          editor,
          own.flatMap(({ origins }) => origins),
        );
      });
      const ranges = [...new Set(lines)].sort((a, b) => a - b).map(wholeLine);
      editor.setDecorations(this.linked, ranges);
      const inView = ({ start }: vscode.Range): boolean =>
        editor.visibleRanges.some((visible) => visible.contains(start));
      if (ranges[0] && editor !== active && !ranges.some(inView)) {
        const { start } = ranges[0];
        editor.revealRange(new vscode.Range(start, start), vscode.TextEditorRevealType.InCenter);
      }
    }
  }
}

function wholeLine(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, Number.MAX_SAFE_INTEGER);
}
