/// <reference lib="dom" />
/** Does what a user does, with keys and the mouse, and waits for what a user would see. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";

/** Only turns a hang into a failure. */
export const HANG_MS = Number(process.env.IRLENS_TEST_TIMEOUT_MS ?? 180_000);
const FIRST_RETRY_MS = 1000;

export class Workbench {
  private file = "";

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  /** Opens a file alone, with the cursor on the first `place`, and waits for LLVM's verdict. */
  async open(file: string, place?: string): Promise<void> {
    await this.show(file);
    await this.status.locator(".codicon-chip").waitFor();
    await this.go(place ?? "define");
  }

  async show(file: string): Promise<void> {
    this.file = file;
    await this.page.keyboard.press("Control+P");
    // A bare name is looked up in a cached list, which may lack a file that was just written.
    await this.pick(path.join(this.folder, file), file);
    await this.page.locator(".tab.active", { hasText: file }).waitFor();
  }

  async photograph(failure: string): Promise<void> {
    await this.page.screenshot({ path: `out/${failure.replace(/\W+/g, "-")}.png` });
  }

  /** Drops all edits. */
  async closeAll(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.command("Notifications: Clear All Notifications");
    if (await this.page.locator(".part.panel").isVisible()) {
      await this.page.keyboard.press("Control+J");
    }
    for (let tabs = await this.page.locator(".tab").count(); tabs > 0; tabs--) {
      // A webview takes the focus some time after it becomes active, so results go first, unvisited.
      const tab = this.page.locator(".tab").nth(tabs - 1);
      if ((await tab.getAttribute("class"))?.split(" ").includes("dirty")) {
        await tab.click();
        await this.command("View: Revert and Close Editor");
      } else {
        await tab.click({ button: "middle" });
      }
      await tab.waitFor({ state: "detached" });
    }
  }

  async go(place: string): Promise<void> {
    const text = readFileSync(path.join(this.folder, this.file), "utf8");
    const lines = text.slice(0, text.indexOf(place)).split("\n");
    await this.goTo(lines.length, (lines.at(-1)?.length ?? 0) + 2);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+G");
    await this.input.fill(`:${line}:${column}`);
    await this.page.locator(".quick-input-list", { hasText: `line ${line}` }).waitFor();
    await this.page.keyboard.press("Enter");
    await this.cursorOn(line);
  }

  async cursorOn(line: number): Promise<void> {
    await this.page.locator(".statusbar", { hasText: `Ln ${line},` }).waitFor();
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.pick(`>${title}`, title);
  }

  /** Types in the picker that is open, or about to be, and takes the entry with that label. */
  async pick(typed: string, label = typed, placeholder?: RegExp): Promise<void> {
    await (placeholder ? this.input.and(this.page.getByPlaceholder(placeholder)) : this.input).fill(
      typed,
    );
    await this.page
      .locator(".quick-input-list .label-name")
      .getByText(label, { exact: true })
      .first()
      .click();
    // Or it would come to rest on the text, and raise a hover there.
    await this.page.mouse.move(0, 0);
  }

  async passes(command: string, pipeline: string): Promise<void> {
    await this.command(`irlens: ${command}`);
    await this.pick(pipeline, pipeline, /pipeline/);
  }

  /** Hovers at the cursor until `text` shows, as LLVM's part may be pending at first. */
  async hover(text: RegExp): Promise<void> {
    await this.retry(this.page.locator(".monaco-hover:visible", { hasText: text }), async () => {
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
    });
  }

  async showActions(title: string | RegExp): Promise<Locator> {
    const action = this.page
      .locator(".action-widget .monaco-list-row.action", { hasText: title })
      .first();
    await this.retry(action, () => this.page.keyboard.press("Control+Period"));
    return action;
  }

  async act(title: string | RegExp): Promise<void> {
    const action = await this.showActions(title);
    // The menu ignores the mouse until it has moved.
    await action.hover({ force: true });
    await action.click({ force: true });
  }

  /** The first line with `text` in the editor group `group`, counted from 0. */
  line(group: number, text: string | RegExp): Locator {
    // The editor draws spaces as no-break spaces.
    const hasText =
      typeof text === "string" ? text : new RegExp(text.source.replaceAll(" ", "\\s"));
    return this.group(group).locator(".view-line", { hasText }).first();
  }

  /** Waits until that line is highlighted as belonging to the one at the cursor. */
  async linked(group: number, text: string | RegExp): Promise<void> {
    const isLinked = async (): Promise<boolean> =>
      (await this.overlays(group, text)).some(({ border }) => border !== "0px");
    const start = Date.now();
    while (!(await isLinked())) {
      assert.ok(Date.now() - start < HANG_MS, `${String(text)} is not linked`);
      await this.page.waitForTimeout(50);
    }
  }

  /** The colours behind a line. */
  async colours(group: number, text: string): Promise<string[]> {
    return (await this.overlays(group, text)).map(({ colour }) => colour);
  }

  /** Waits until that line has the colour of a mark. */
  async marked(group: number, text: string): Promise<void> {
    await this.line(group, text).locator('[class*="TextEditorDecorationType"]').first().waitFor();
  }

  /** Changes the factor in `scale.ll` without saving, and runs the test from the gutter. */
  async breakTest(): Promise<void> {
    await this.go("%scaled = ");
    await this.page.keyboard.press("End");
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type("16");
    await this.page.locator(".testing-run-glyph").first().click();
    await this.page.locator(".squiggly-error").first().waitFor();
  }

  /** Waits for a warning's squiggle to come or go. */
  async warned(state: "attached" | "detached"): Promise<void> {
    await this.page.locator(".squiggly-warning").first().waitFor({ state });
  }

  lens(text: RegExp): Locator {
    return this.page.locator(".codelens-decoration:visible", { hasText: text });
  }

  /** Picks a tool by a click on the first lens, which is lost if the lenses are being drawn again. */
  async tool(title: string): Promise<void> {
    await this.retry(this.page.getByPlaceholder("Tool"), () =>
      this.lens(/Tools…/)
        .first()
        .getByText("Tools…")
        .click(),
    );
    await this.pick(title, title, /Tool/);
  }

  async chooseTarget(target: string, cpu: string): Promise<void> {
    await this.status.click();
    await this.pick(target, target, /Target/);
    await this.pick(cpu, cpu, /CPU/);
    await this.status.getByText(cpu).waitFor();
  }

  async run(line: string): Promise<void> {
    await this.command("irlens: Run Function…");
    await this.page.locator(".quick-input-message", { hasText: "Arguments" }).waitFor();
    await this.input.fill(line);
    await this.page.keyboard.press("Enter");
  }

  /** Types at the end of the line that has `place` in the saved file. */
  async append(place: string, text: string): Promise<void> {
    await this.go(place);
    await this.page.keyboard.press("End");
    await this.page.keyboard.type(text);
  }

  group(index: number): Locator {
    return this.page.locator(".editor-group-container").nth(index);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  get release(): Locator {
    return this.page.locator('[id="irlens.irlens.irlens.release"]');
  }

  get status(): Locator {
    return this.page.locator('[id="irlens.irlens.irlens.status"]');
  }

  get picture(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  private async overlays(
    group: number,
    text: string | RegExp,
  ): Promise<{ colour: string; border: string }[]> {
    const style = (await this.line(group, text).getAttribute("style")) ?? "";
    const top = /top:\s*(\d+px)/.exec(style)?.[1] ?? "";
    return this.group(group)
      .locator(`.view-overlays > [style^="top:${top};"] [class*="TextEditorDecorationType"]`)
      .evaluateAll((elements) =>
        elements
          .map((element) => getComputedStyle(element))
          .map((it) => ({ colour: it.backgroundColor, border: it.borderLeftWidth })),
      );
  }

  /** In the first editor. Each attempt gets twice as long, so that a slow machine is not hurried. */
  async retry(wanted: Locator, attempt: () => Promise<void>): Promise<void> {
    for (let timeout = FIRST_RETRY_MS; ; timeout *= 2) {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+1");
      await attempt();
      try {
        await wanted.waitFor({ timeout });
        return;
      } catch (error) {
        if (2 * timeout > HANG_MS) {
          throw error;
        }
      }
    }
  }
}
