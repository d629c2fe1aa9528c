/** Finds the server: by the setting, in the extension, or on PATH. */
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

/** Throws an error that says what to do when there is none. */
export function findExecutable(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration("irlens").get<string>("server.path", "");
  const found = (
    setting ? named(setting) : [context.asAbsolutePath("dist/server/irlens"), ...onPath("irlens")]
  ).find(isExecutable);
  if (found) {
    return found;
  }
  throw new Error(
    setting
      ? `The setting irlens.server.path names ${setting}, which is not an executable file.`
      : "The irlens server was not found. Install it as its README says and put it on PATH, or set irlens.server.path.",
  );
}

function named(setting: string): string[] {
  if (!setting.includes(path.sep)) {
    return onPath(setting);
  }
  // What lies in a workspace runs only once the workspace is trusted.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  const expanded = setting.replace(/^~(?=\/)/, homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) {
    return [expanded];
  }
  return folder ? [path.resolve(folder.uri.fsPath, expanded)] : [];
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
