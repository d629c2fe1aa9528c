/** A pipeline's steps, as a list of diffs in the side bar. */
import * as vscode from "vscode";
import type { Step } from "./protocol";
import { showDiff } from "./views";

export class Steps implements vscode.TreeDataProvider<Step>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView("irlens.steps", { treeDataProvider: this });
  private readonly closing = vscode.commands.registerCommand("irlens.steps.close", () =>
    this.show({ title: "", steps: [], source: "" }),
  );
  private steps: Step[] = [];
  private source = "";

  constructor() {
    this.tree.onDidChangeSelection(({ selection: [step] }) => step && showDiff(step, this.source));
  }

  dispose(): void {
    this.tree.dispose();
    this.closing.dispose();
  }

  async show({
    title,
    steps,
    source,
  }: {
    title: string;
    steps: Step[];
    source: string;
  }): Promise<void> {
    this.steps = steps;
    this.source = source;
    this.tree.description = title;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "irlens.hasSteps", steps.length > 0);
    if (steps[0]) {
      await this.tree.reveal(steps[0], { select: true, focus: true });
    }
  }

  getTreeItem(step: Step): vscode.TreeItem {
    const item = new vscode.TreeItem(step.title);
    item.iconPath = new vscode.ThemeIcon("diff");
    return item;
  }

  getChildren(parent?: Step): Step[] {
    return parent ? [] : this.steps;
  }

  getParent(): undefined {
    return undefined;
  }
}
