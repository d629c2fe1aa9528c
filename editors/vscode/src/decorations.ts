/** Colours the spills and remarks in a view, and highlights the lines of a view and its source that belong together. */
import * as vscode from "vscode";
import { editorOf, type Views } from "./views";

const MARK_COLOURS = {
  spill: "editorWarning.foreground",
  reload: "editorInfo.foreground",
  passed: "charts.green",
  missed: "editorWarning.foreground",
};

export function decorateViews(views: Views): vscode.Disposable {
  const colour = new vscode.ThemeColor("irlens.linkedLine");
  const linked = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: colour,
    overviewRulerColor: colour,
  });
  const marks = Object.entries(MARK_COLOURS).map(([kind, name]) => {
    const color = new vscode.ThemeColor(name);
    const type = vscode.window.createTextEditorDecorationType({ color, overviewRulerColor: color });
    return { kind, type };
  });
  const stale = vscode.window.createTextEditorDecorationType({
    after: { margin: "0 0 0 2em", color: new vscode.ThemeColor("editorError.foreground") },
  });
  const decorate = (): void => {
    const lines = linkedLines(views, vscode.window.activeTextEditor);
    for (const editor of vscode.window.visibleTextEditors) {
      const view = views.get(editor.document.uri);
      for (const { kind, type } of marks) {
        const marked = view?.marks.filter((mark) => mark[1] === kind) ?? [];
        editor.setDecorations(
          type,
          marked.map(([line]) => wholeLine(line)),
        );
      }
      editor.setDecorations(stale, view?.failure ? [outOfDate(view.failure)] : []);
      const ranges = (lines.get(editor) ?? []).map((line) => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(linked, ranges);
      const inView = (range: vscode.Range): boolean =>
        editor.visibleRanges.some((visible) => visible.contains(range));
      if (ranges[0] && editor !== vscode.window.activeTextEditor && !ranges.some(inView)) {
        editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenter);
      }
    }
  };
  return vscode.Disposable.from(
    linked,
    stale,
    ...marks.map(({ type }) => type),
    views.onDidFetch(() => decorate()),
    vscode.window.onDidChangeVisibleTextEditors(() => decorate()),
    vscode.window.onDidChangeTextEditorSelection(() => decorate()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (views.get(document.uri)) {
        decorate();
      }
    }),
  );
}

/** The line of the source at the cursor, or behind it, and the lines that it became in each view. */
function linkedLines(views: Views, active?: vscode.TextEditor): Map<vscode.TextEditor, number[]> {
  const lines = new Map<vscode.TextEditor, number[]>();
  if (!active) {
    return lines;
  }
  const activeView = views.get(active.document.uri);
  const source = activeView?.source ?? active.document.uri.toString();
  const cursor = active.selection.active.line;
  const origin = activeView ? activeView.sourceLines[cursor] : cursor;
  for (const editor of vscode.window.visibleTextEditors) {
    const view = views.get(editor.document.uri);
    if (typeof origin === "number" && view?.source === source && !view.failure) {
      const matching = view.sourceLines.flatMap((line, index) => (line === origin ? [index] : []));
      const sourceEditor = editorOf(source);
      lines.set(editor, matching);
      if (sourceEditor && matching.length > 0) {
        lines.set(sourceEditor, [origin]);
      }
    }
  }
  return lines;
}

function wholeLine(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, Number.MAX_SAFE_INTEGER);
}

function outOfDate(why: string): vscode.DecorationOptions {
  return { range: wholeLine(0), renderOptions: { after: { contentText: `Out of date: ${why}` } } };
}
