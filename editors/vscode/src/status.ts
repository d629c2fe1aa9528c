/** The status items: the active file's target and release, and LLVM's state. */
import * as vscode from "vscode";
import type { Status } from "./protocol";
import { isSource, type Server } from "./server";

const STATES = {
  working: { icon: "loading~spin", text: "LLVM is checking this file." },
  ready: { icon: "chip", text: "LLVM has checked this file." },
  unverified: { icon: "warning", text: "This file was not verified:" },
  unavailable: { icon: "warning", text: "Only irlens's own checks run." },
};

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "irlens.status",
    vscode.StatusBarAlignment.Right,
    100,
  );
  private readonly release = vscode.window.createStatusBarItem(
    "irlens.release",
    vscode.StatusBarAlignment.Right,
    99,
  );
  private readonly statuses = new Map<string, Status>();
  private readonly subscriptions: vscode.Disposable;
  private failure: string | undefined;

  constructor(server: Server) {
    this.item.name = "irlens";
    this.release.name = "irlens: LLVM release";
    this.release.command = "irlens.release.choose";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      this.release,
      server.onStatus((status) => this.update(status)),
      server.onStart((failure) => {
        this.failure = failure;
        this.statuses.clear();
        this.draw();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(status: Status): void {
    this.statuses.set(vscode.Uri.parse(status.uri).toString(), status);
    this.draw();
  }

  private draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = document && this.statuses.get(document.uri.toString());
    this.drawRelease(status);
    if (status) {
      const { icon, text } = STATES[status.llvm];
      const origin = status.chosen ? " (your choice)" : "";
      this.item.text = `$(${icon}) ${target(status)}`;
      this.item.tooltip = `Target: ${target(status)}${origin}. Click to choose another.\n${text} ${status.reason ?? ""}`;
      this.item.command = "irlens.target.choose";
      this.item.show();
    } else if (this.failure && document && isSource(document)) {
      this.item.text = "$(error) irlens";
      this.item.tooltip = `${this.failure}\nClick to try again.`;
      this.item.command = "irlens.server.restart";
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  private drawRelease(status: Status | undefined): void {
    if (!status) {
      this.release.hide();
      return;
    }
    const name = `LLVM ${String(status.release)}`;
    const build = status.build === null ? "" : `\nYour build of LLVM ${String(status.build)} runs.`;
    this.release.text = name;
    this.release.tooltip = `This file is for ${name}, ${status.releaseSource}. Click to choose another release.${build}`;
    this.release.show();
  }
}

/** It comes from the file, and the status bar would draw `$(name)` as an icon. */
function target({ triple, cpu, features, runLine }: Status): string {
  const line = runLine !== null && `RUN ${String(runLine)}:`;
  const words = [line, triple ?? "no target", cpu, features].filter((word) => word);
  return words.join(" ").replaceAll("$", "").slice(0, 60);
}
