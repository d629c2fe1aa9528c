import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import * as nodeTest from "node:test";
import { CodeServer } from "./code-server";
import type { Workbench } from "./workbench";

/** LLVM's own script comes only with its source. IRLENS_LLVM_UTILS makes the tests use that. */
const UPDATE_SCRIPT = `import pathlib, sys
test = pathlib.Path(sys.argv[1])
test.write_text(test.read_text().replace("%x, 3", "%x, 4"))
`;

let code: CodeServer;
let editor: Workbench;

nodeTest.before(async () => {
  code = await CodeServer.start();
  editor = await code.window({}, (folder) => {
    execFileSync("llvm-as-22", ["loop.ll", "-o", "module.bc"], { cwd: folder });
    mkdirSync(`${folder}/utils/UpdateTestChecks`, { recursive: true });
    writeFileSync(`${folder}/utils/update_test_checks.py`, UPDATE_SCRIPT);
  });
});

nodeTest.after(() => code.stop());

/** A failure leaves a screenshot in out/. IRLENS_VSCODE_TESTS picks tests by a pattern. */
function test(name: string, run: () => Promise<void>): void {
  if (!new RegExp(process.env.IRLENS_VSCODE_TESTS ?? "").test(name)) return;
  void nodeTest.test(name, async () => {
    try {
      await editor.closeAll();
      await run();
    } catch (error) {
      await editor.photograph(name);
      throw error;
    }
  });
}

/** A window on a workspace whose own settings name its file `server` as the server. */
async function reopen(settings: object, prepare?: (folder: string) => void): Promise<void> {
  await editor.page.close();
  editor = await code.window(settings, (folder) => {
    mkdirSync(`${folder}/.vscode`);
    writeFileSync(
      `${folder}/.vscode/settings.json`,
      JSON.stringify({ "irlens.server.path": `${folder}/server` }),
    );
    prepare?.(folder);
  });
}

test("a diagnostic shows, and its quick fix clears it", async () => {
  await editor.open("broken.ll", "%cuont");
  const squiggle = editor.page.locator(".squiggly-error");
  await squiggle.waitFor();
  await editor.act("%count");
  await editor.line(0, "add i32 %count, 1").waitFor();
  await squiggle.waitFor({ state: "detached" });
});

test("hover reads known bits and a trip count", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.hover(/Known bits.*\?1000/);
  await editor.go("loop:");
  await editor.hover(/Trip count: 1000/);
  await editor.line(0, /^loop:.*1000 trips/).waitFor();
});

test("a spill is a warning and a lens until a roomier CPU is picked", async () => {
  await editor.open("spill.ll");
  await editor.lens(/\d+\sspills/).waitFor();
  await editor.warned("attached");
  await editor.page.keyboard.press("F8");
  await editor.page.locator(".marker-widget").waitFor();
  await editor.status.click();
  await editor.pick("x86-64", "x86-64", /Target/);
  await editor.pick("skylake-avx512", "skylake-avx512", /CPU/);
  await editor.status.getByText("skylake-avx512").waitFor();
  await editor.warned("detached");
  await editor.lens(/no\sspills/).waitFor();
});

test("the status bar shows a file's release, and a click chooses another", async () => {
  await editor.open("newer.ll");
  await editor.release.getByText("LLVM 23").click();
  await editor.pick("LLVM 19", "LLVM 19", /Release/);
  await editor.release.getByText("LLVM 19").waitFor();
  await editor.page.locator(".squiggly-error").first().waitFor({ state: "attached" });
});

test("an edited test fails on its line, and passes once its checks are updated", async () => {
  await editor.open("scale.ll");
  await editor.breakTest();
  await editor.line(0, "shl i32 %x, 3").waitFor();
  await editor.page.keyboard.press("Escape");
  await editor.command("irlens: Update Checks…");
  await editor.group(1).locator(".monaco-diff-editor").waitFor();
  await editor
    .notification("Apply the updated checks?")
    .getByText("Apply", { exact: true })
    .click();
  await editor.line(0, /CHECK-NEXT:.*shl i32 .*, 4/).waitFor();
  await editor.page.keyboard.press("Control+1");
  await editor.command("irlens: Run This Test");
  await editor.notification("The test passes").waitFor();
  await editor.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
});

test("the assembly follows the chosen RUN line", async () => {
  await editor.open("scale.ll");
  await editor.command("irlens: Choose RUN Line…");
  await editor.pick("RUN line 2", "RUN line 2", /RUN line/);
  await editor.status.getByText("RUN 2: riscv64").waitFor();
  await editor.command("irlens: Show Assembly");
  await editor.line(1, "slliw").waitFor();
});

test("machine IR gets its errors, and a dump its timeline", async () => {
  await editor.open("copy.mir", "CPY");
  await editor.hover(/unknown machine instruction name/);
  await editor.open("passes.ll");
  await editor.command("irlens: Show the Changes in This Pass Dump");
  await editor.page.getByRole("treeitem", { name: "2: InstCombinePass on scale" }).waitFor();
  await editor.line(1, "define").waitFor();
});

test("a coalescing fix merges accesses", async () => {
  await editor.open("fields.ll", "load i8");
  await editor.act("8 bytes at once");
  await editor.line(0, /load (i64|<8 x i8>)/).waitFor();
  assert.equal(await editor.group(0).locator(".view-line", { hasText: "= load" }).count(), 1);
});

test("a pass shows as a diff, and applies", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.passes("Run Passes and Compare…", "instcombine");
  await editor.group(1).locator(".monaco-diff-editor").waitFor();
  await editor.line(1, "%scaled = shl").waitFor();
  await editor.passes("Run Passes and Apply…", "instcombine,dce");
  await editor.line(0, "%scaled = shl").waitFor();
  await editor.passes("Run Passes and Apply…", "instcombime");
  await editor.notification("`instcombine`").waitFor();
});

test("a pipeline's steps are a list of diffs", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.passes("Step Through a Pipeline…", "instcombine,simplifycfg");
  await editor.line(1, "%scaled = shl").waitFor();
  await editor.page.getByRole("treeitem", { name: /simplifycfg/i }).click();
  await editor.line(1, "select i1").waitFor();
  await editor.page.getByRole("button", { name: "Close the Pipeline's Steps" }).click();
  await editor.page.getByRole("treeitem", { name: /simplifycfg/i }).waitFor({ state: "hidden" });
});

test("assembly opens beside its source, links lines both ways, and follows edits", async () => {
  await editor.open("loop.ll", "%product");
  await editor.command("irlens: Show Assembly");
  await editor.linked(1, "lea");
  await editor.line(1, /\sret/).click();
  await editor.linked(0, "ret i32 %product");
  await editor.line(0, "%product = mul").click();
  await editor.page.keyboard.press("End");
  await editor.page.keyboard.type("777");
  await editor.line(1, /imul.*3777/).waitFor();
});

test("assembly is for any target, and marks spills", async () => {
  await editor.open("spill.ll", "%added = ");
  await editor.command("irlens: Show Assembly for a Target…");
  await editor.pick("aarch64", "aarch64", /Target/);
  await editor.pick("neoverse-v2", "neoverse-v2", /CPU/);
  await editor.pick("-O2", "-O2", /Level/);
  await editor.linked(1, /fadd\s+v/);
  await editor.marked(1, "Spill");
});

test("remarks, blame and origin say what passes did", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.passes("Show Optimization Remarks…", "default<O2>");
  await editor.line(1, /; \^ .*vectoriz/).waitFor();
  await editor.passes("Show Which Pass Made Each Instruction…", "instcombine");
  await editor.line(1, /shl.*; .*[Ii]nst[Cc]ombine/).waitFor();
  await editor.passes("Run Passes and Show the Result…", "instcombine");
  await editor.line(1, /shl[^;]*$/).click();
  await editor.command("irlens: Find the Pass That Introduced This Line");
  await editor.notification("made this instruction").waitFor();
});

test("a function is extracted and charted", async () => {
  await editor.open("spill.ll", "%added = ");
  await editor.command("irlens: Extract Function to a Module");
  await editor.line(1, "define void @sum_columns").waitFor();
  await editor.command("irlens: Show Register Pressure");
  await editor.line(1, /\d+ spills/).waitFor();
});

test("a file is reduced", async () => {
  await editor.open("divide.ll");
  await editor.warned("attached");
  await editor.command("irlens: Reduce…");
  await editor.pick("division-by-zero", "division-by-zero", /must keep/);
  await editor.line(1, "udiv i32 0, 0").waitFor();
});

test("an object file is saved", async () => {
  await editor.open("loop.ll");
  await editor.command("irlens: Compile to an Object File…");
  await editor.page.locator(".quick-input-list", { hasText: "spill.ll" }).waitFor();
  await editor.page.getByRole("button", { name: "OK" }).click();
  await editor.notification(/Wrote .*loop\.o/).waitFor();
  assert.equal(readFileSync(`${editor.folder}/loop.o`).toString("latin1", 1, 4), "ELF");
});

test("the graph follows the cursor, jumps on a click, pans and zooms", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.command("irlens: Show Control-Flow Graph");
  const { graph, page } = editor;
  const current = graph.locator(".block.current .name");
  await current.getByText("count").waitFor();
  assert.deepEqual(
    [
      await graph.locator(".block").count(),
      await graph.locator(".edge").count(),
      await graph.locator(".edge.back").count(),
    ],
    [5, 6, 1],
  );
  const heat = async (name: string): Promise<number> =>
    Number(await graph.getByRole("button", { name }).locator(".heat").getAttribute("fill-opacity"));
  assert.ok((await heat("count")) > (await heat("exit")));

  await graph.getByRole("button", { name: "latch" }).click();
  await editor.cursorOn(22);
  await current.getByText("latch").waitFor();

  const moves = [
    () => page.mouse.wheel(0, 200),
    async () => {
      await page.mouse.down();
      await page.mouse.move(1000, 300, { steps: 4 });
      await page.mouse.up();
    },
  ];
  for (const move of moves) {
    const before = (await graph.locator("#scene").getAttribute("transform")) ?? "";
    await move();
    await graph.locator(`#scene:not([transform="${before}"])`).waitFor();
  }

  await editor.line(0, "%product = mul").click({ position: { x: 30, y: 5 } });
  await graph.locator("#title", { hasText: "triple" }).waitFor();
});

test("a function runs", async () => {
  await editor.open("loop.ll", "%product");
  await editor.command("irlens: Run Function…");
  await editor.page.locator(".quick-input-message", { hasText: "Arguments" }).waitFor();
  await editor.input.fill("14");
  await editor.page.keyboard.press("Enter");
  await editor.notification("returned 42").waitFor();
});

test("bitcode opens as read-only IR", async () => {
  await editor.show("module.bc");
  await editor.status.getByText("x86_64").waitFor();
  await editor
    .lens(/no\sspills/)
    .first()
    .waitFor();
  await editor.line(0, "%scaled = mul").getByText("%scaled").click();
  await editor.hover(/Known bits/);
  await editor.page.keyboard.type("x");
  await editor.page.locator(".monaco-editor-overlaymessage", { hasText: "read-only" }).waitFor();
  await editor.page.keyboard.press("F1");
  await editor.input.fill(">irlens: Run Passes and");
  const commands = editor.page.locator(".quick-input-list");
  await commands.getByText("Run Passes and Compare…").waitFor();
  assert.equal(await commands.getByText("Run Passes and Apply…").count(), 0);
});

test("the user's settings open source outside the workspace, and the workspace's do not", async () => {
  const roots = { "irlens.sourceRoots": [`${editor.folder}/../outside`] };
  mkdirSync(`${editor.folder}/../outside`);
  writeFileSync(`${editor.folder}/../outside/main.c`, "int secret;\n");
  await editor.open("debug.ll", "!dbg !5");
  await editor.line(0, /ret void.*main\.c:1/).waitFor();

  mkdirSync(`${editor.folder}/.vscode`);
  const settings = { ...roots, "irlens.inlayHints.sourceLines": false };
  writeFileSync(`${editor.folder}/.vscode/settings.json`, JSON.stringify(settings));
  await editor.line(0, /ret void.*main\.c:1/).waitFor({ state: "detached" });
  await editor.command("irlens: Restart Server");
  await editor.hover(/not in the workspace/);

  code.configureMachine(roots);
  await editor.hover(/int secret/);
});

test("a missing server is explained, and a click tries again", async () => {
  await reopen({});
  await editor.show("loop.ll");
  await editor.notification("/server, which is not an executable").waitFor();
  await editor.status.locator(".codicon-error").waitFor();
  symlinkSync(`${process.env.IRLENS_EXECUTABLES ?? ""}/irlens`, `${editor.folder}/server`);
  await editor.status.click();
  await editor.status.locator(".codicon-chip").waitFor();
});

test("an untrusted workspace picks no program and runs no IR", async () => {
  await reopen({ "security.workspace.trust.enabled": true }, (folder) => {
    writeFileSync(`${folder}/server`, `#!/bin/sh\ntouch ${folder}/ran\n`, { mode: 0o755 });
    writeFileSync(`${folder}/main.ll`, "define i32 @main() {\n  ret i32 0\n}\n");
  });
  await editor.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
  await editor.open("main.ll");
  await editor.clickLens("Run", editor.notification("only in a trusted workspace"));
  assert.ok(!existsSync(`${editor.folder}/ran`));
});

test("the server learns of distrust, and of trust once it is granted", async () => {
  await editor.page.close();
  editor = await code.window({ "security.workspace.trust.enabled": true }, (folder) => {
    writeFileSync(`${folder}/main.ll`, "define i32 @main() {\n  ret i32 7\n}\n");
  });
  await editor.open("main.ll");
  const offersToRun = async (): Promise<boolean> => {
    await editor.showActions("Extract function");
    // The menu draws only the rows in view, and this goes round to its end.
    await editor.page.keyboard.press("ArrowUp");
    const offers = editor.page.locator(".action-widget .action:not(.option-disabled)");
    await offers.getByText("control-flow graph").waitFor();
    const count = await offers.getByText("Run @main").count();
    await editor.page.keyboard.press("Escape");
    return count > 0;
  };
  assert.ok(!(await offersToRun()));

  await editor.page.locator(".statusbar").getByText("Restricted Mode").click();
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.page.getByText("You trust this folder").first().waitFor();
  await editor.page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  await editor.clickLens("Run", editor.notification("ended with status 7"));
  assert.ok(await offersToRun());
});
