import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { code, editor, openWindow, test } from "./session";

/** A window on a workspace whose own settings name its file `server` as the server. */
async function reopen(settings: object, prepare?: (folder: string) => void): Promise<void> {
  await openWindow(settings, (folder) => {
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
  await editor.chooseTarget("x86-64", "skylake-avx512");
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
  await editor.picture.locator("#title", { hasText: "2: InstCombinePass on scale" }).waitFor();
  await editor.picture.locator(".line.added", { hasText: "shl" }).waitFor();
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
  await editor.notification("‘instcombine’").waitFor();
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
  await editor.line(1, /; .*[Ii]nst[Cc]ombine/).waitFor();
  await editor.passes("Run Passes and Show the Result…", "instcombine");
  await editor.page.locator(".tab.active", { hasText: "checksum.instcombine.ll" }).waitFor();
  await editor.line(1, "= shl").click();
  await editor.command("irlens: Find the Pass That Introduced This Line");
  await editor.notification("made this instruction").waitFor();
});

test("a function is extracted", async () => {
  await editor.open("spill.ll", "%added = ");
  await editor.command("irlens: Extract Function to a Module");
  await editor.line(1, "define void @sum_columns").waitFor();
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
  await editor.page.locator(".quick-input-list", { hasText: "broken.ll" }).waitFor();
  await editor.page.getByRole("button", { name: "OK" }).click();
  await editor.notification(/Wrote .*loop\.o/).waitFor();
  assert.equal(readFileSync(`${editor.folder}/loop.o`).toString("latin1", 1, 4), "ELF");
});

test("the graph follows the cursor, jumps on a click, pans and zooms", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.command("irlens: Show Control-Flow Graph");
  const { picture: graph, page } = editor;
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
  await editor.run("14");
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
  await editor.tool("Run @main");
  await editor.notification("only in a trusted workspace").waitFor();
  assert.ok(!existsSync(`${editor.folder}/ran`));
});

test("the server learns of distrust, and of trust once it is granted", async () => {
  await openWindow({ "security.workspace.trust.enabled": true }, (folder) => {
    writeFileSync(`${folder}/main.ll`, "define i32 @main() {\n  ret i32 7\n}\n");
  });
  await editor.open("main.ll");
  await editor.command("irlens: Tools…");
  await editor.page.getByPlaceholder("Tool").fill("Run @main");
  await editor.page.locator(".quick-input-list", { hasText: "trusted workspace" }).waitFor();
  await editor.page.keyboard.press("Escape");

  await editor.page.locator(".statusbar").getByText("Restricted Mode").click();
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.page.getByText("You trust this folder").first().waitFor();
  await editor.page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  await editor.tool("Run @main");
  await editor.notification("ended with status 7").waitFor();
});
