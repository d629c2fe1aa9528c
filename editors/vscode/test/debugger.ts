/** Does what a user does in VS Code's debugger. */
import { copyFileSync, readFileSync } from "node:fs";
import * as path from "node:path";
import type { Locator } from "playwright-core";
import type { Workbench } from "./workbench";

export class Debugger {
  private lines: string[] = [];

  constructor(private readonly editor: Workbench) {}

  /** Sets a breakpoint in an example, and debugs `@main` from the lens above it. */
  async start(file: string, place: string): Promise<void> {
    const { editor } = this;
    copyFileSync(path.join("../../examples", file), path.join(editor.folder, file));
    this.lines = readFileSync(path.join(editor.folder, file), "utf8").split("\n");
    await editor.open(file, place);
    await editor.page.keyboard.press("F9");
    await editor.page.locator(".codicon-debug-breakpoint").first().waitFor();
    await editor.go("define i32 @main");
    // A click is lost if the lenses are being drawn again.
    await editor.retry(editor.page.locator(".debug-toolbar"), () =>
      editor.lens(/Debug/).getByText("Debug", { exact: true }).click(),
    );
  }

  /** The scene of the manual's picture. */
  async stageFault(): Promise<void> {
    await this.start("use-after-free.ll", "%total = add");
    await this.stoppedAt("%total = add");
    await this.editor.page.keyboard.press("F5");
    await this.fault(/has been freed/).waitFor();
    await this.editor.command("View: Toggle Panel Visibility");
    await this.variable("%node", "dangling").click();
  }

  /** Waits until the innermost call is at the line that has `place`. */
  async stoppedAt(place: string): Promise<void> {
    const row = this.lines.findIndex((line) => line.includes(place)) + 1;
    const frame = this.editor.page.locator(".debug-call-stack .monaco-list-row").first();
    await frame.locator(".line-number", { hasText: new RegExp(`^${row}:`) }).waitFor();
  }

  variable(name: string, value: string): Locator {
    return this.editor.page
      .locator(".debug-variables .monaco-list-row", { hasText: name })
      .filter({ hasText: value });
  }

  fault(text: RegExp): Locator {
    return this.editor.page.locator(".exception-widget", { hasText: text });
  }

  async press(button: string): Promise<void> {
    await this.editor.page.locator(".debug-toolbar").getByLabel(button).click();
  }

  /** Leaves the window as other tests expect it. */
  async stop(): Promise<void> {
    await this.press("Stop");
    await this.editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
    await this.editor.command("Remove All Breakpoints");
    await this.editor.page.keyboard.press("Control+B");
  }
}
