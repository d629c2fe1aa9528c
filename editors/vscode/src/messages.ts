/** Notifications, whose text may quote the user's file. */
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

/** A notification turns `[text](target)` into a link, which can run a command. */
function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function describe(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}

export function report(error: unknown): void {
  const cancelled = error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
  if (!cancelled) {
    void vscode.window.showErrorMessage(describe(error));
  }
}
