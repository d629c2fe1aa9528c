/** Takes the manual's pictures or, given a folder, each view in both themes. */
import { copyFileSync } from "node:fs";
import { CodeServer } from "./code-server";
import { Debugger } from "./debugger";
import type { Workbench } from "./workbench";

const THEMES = { light: "Default Light Modern", dark: "Default Dark Modern" };
const MANUAL = [
  "hover-dark",
  "assembly-dark",
  "graph-light",
  "test-dark",
  "pressure-light",
  "steps-dark",
  "source-light",
  "tools-dark",
  "proof-dark",
  "debug-dark",
];

const SCENES: Record<string, (editor: Workbench) => Promise<void>> = {
  async fix(editor) {
    await editor.open("broken.ll", "%cuont");
    await editor.showActions("%count");
  },
  async hover(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.hover(/Known bits/);
  },
  async loop(editor) {
    await editor.open("loop.ll", "loop:");
    await editor.hover(/trip/i);
  },
  async spill(editor) {
    await editor.open("spill.ll");
    await editor.warned("attached");
    await editor.page.keyboard.press("F8");
    await editor.page.locator(".marker-widget").waitFor();
  },
  async passes(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.command("irlens: Run Passes and Compare…");
    await editor.page.getByPlaceholder(/pipeline/).waitFor();
  },
  async diff(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.passes("Run Passes and Compare…", "instcombine");
    await editor.line(1, "shl").waitFor();
  },
  async assembly(editor) {
    await editor.open("loop.ll", "%byte");
    await editor.command("irlens: Show Assembly");
    await editor.linked(1, "movzb");
  },
  async graph(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.command("irlens: Show Control-Flow Graph");
    await editor.picture.locator(".block.current").waitFor();
  },
  async spills(editor) {
    await editor.open("spill.ll", "%added = ");
    await editor.command("irlens: Show Assembly");
    await editor.linked(1, "addps");
  },
  async pressure(editor) {
    await editor.open("filter.ll", "%sum3 = ");
    await editor.command("irlens: Show Register Pressure");
    await editor.picture.locator(".row.current").waitFor();
  },
  async wide(editor) {
    await editor.open("spill.ll", "%added = ");
    await editor.command("irlens: Show Register Pressure");
    await editor.picture.locator(".row.current").waitFor();
    await editor.append("%next = ", " +");
    await editor.picture.locator("#notice", { hasText: "errors" }).waitFor();
  },
  async stale(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.command("irlens: Show Assembly");
    await editor.append("%scaled = ", " +");
    await editor.line(1, "OUT OF DATE").waitFor();
  },
  async source(editor) {
    await editor.open("blend.ll", "%scaled");
    await editor.command("irlens: Show Source, IR and Assembly");
    await editor.linked(0, "int scaled");
  },
  async tools(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.command("irlens: Tools…");
    await editor.page.getByPlaceholder("Tool").waitFor();
  },
  async proof(editor) {
    copyFileSync("../../examples/wrong-rewrite.ll", `${editor.folder}/wrong-rewrite.ll`);
    await editor.open("wrong-rewrite.ll");
    await editor
      .lens(/incorrect/)
      .first()
      .waitFor();
  },
  async blame(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.passes("Show Which Pass Made Each Instruction…", "default<O2>");
    await editor.line(1, "define").waitFor();
  },
  async merge(editor) {
    await editor.open("fields.ll", "load i8");
    await editor.showActions("8 bytes at once");
  },
  async remarks(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.passes("Show Optimization Remarks…", "default<O2>");
    await editor.line(1, "; ^").waitFor();
  },
  async test(editor) {
    await editor.open("scale.ll");
    await editor.breakTest();
  },
  async steps(editor) {
    await editor.open("loop.ll", "%scaled");
    await editor.passes("Step Through a Pipeline…", "default<O2>");
    await editor.picture
      .getByRole("button", { name: /instcombine/ })
      .first()
      .click();
    await editor.picture.locator(".line.added", { hasText: "shl" }).waitFor();
  },
  // It leaves the side bar open, so it comes last.
  async debug(editor) {
    await new Debugger(editor).stageFault();
  },
};

async function main(folder?: string): Promise<void> {
  const code = await CodeServer.start();
  try {
    for (const [shade, theme] of Object.entries(THEMES)) {
      const editor = await code.window({
        "workbench.colorTheme": theme,
        "workbench.activityBar.location": "hidden",
        "breadcrumbs.enabled": false,
        "editor.hover.above": false,
        "editor.lightbulb.enabled": "off",
      });
      await editor.page.keyboard.press("Control+B");
      for (const [name, stage] of Object.entries(SCENES)) {
        const isWanted = new RegExp(process.env.IRLENS_VSCODE_TESTS ?? "").test(`${name}-${shade}`);
        if (isWanted && (folder ?? MANUAL.includes(`${name}-${shade}`))) {
          await editor.closeAll();
          await editor.page.setViewportSize({ width: name === "hover" ? 900 : 1280, height: 680 });
          await stage(editor).catch(async (error: unknown) => {
            await editor.photograph(name);
            throw error;
          });
          // For animations, lenses and hints to settle.
          await editor.page.waitForTimeout(2000);
          await editor.page.screenshot({
            path: `${folder ?? "../../docs/images"}/${name}-${shade}.png`,
          });
        }
      }
      await editor.page.close();
    }
  } finally {
    await code.stop();
  }
}

void main(process.argv[2]);
