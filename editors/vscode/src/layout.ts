/** Finds editors, and the column for a view. */
import * as vscode from "vscode";

export function editorOf(uri: string): vscode.TextEditor | undefined {
  const key = vscode.Uri.parse(uri).toString();
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.toString() === key);
}

/** The column to the right of a source or, for a view that stands apart, the one after that. */
export function columnBeside(source: string, isApart = false): vscode.ViewColumn {
  const own = editorOf(source)?.viewColumn ?? vscode.window.tabGroups.activeTabGroup.viewColumn;
  const column = own + (isApart ? 2 : 1);
  const { all, activeTabGroup } = vscode.window.tabGroups;
  // A diff takes the focus to a new column that is named by its number.
  const isNew = column > all.length && activeTabGroup.viewColumn.valueOf() === all.length;
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Columns are numbers from 1.
  return isNew ? vscode.ViewColumn.Beside : column;
}

/** Puts the cursor at a place in a source. */
export async function jump(source: string, line: number, character = 0): Promise<void> {
  const selection = new vscode.Range(line, character, line, character);
  const viewColumn = editorOf(source)?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(vscode.Uri.parse(source), { viewColumn, selection });
}

/** Opens a file in a new column to the left of `source`, which keeps the focus. */
export async function openBefore(source: string, file: string): Promise<void> {
  const editor = editorOf(source);
  if (editor && !editorOf(file)) {
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    await vscode.commands.executeCommand("workbench.action.newGroupLeft");
    await vscode.window.showTextDocument(vscode.Uri.parse(file), { preview: false });
    await vscode.commands.executeCommand("workbench.action.focusRightGroup");
  }
}
