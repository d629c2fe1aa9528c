import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { editor, test } from "./session";

test("pressure follows the target through a restart, and keeps its tab", async () => {
  await editor.open("spill.ll", "%added = ");
  await editor.command("irlens: Show Register Pressure");
  const { picture } = editor;
  await picture.locator(".heading.over", { hasText: "of 16" }).waitFor();
  await picture.locator(".move.spill").first().waitFor();
  await editor.chooseTarget("x86-64", "skylake-avx512");
  await picture.locator(".heading", { hasText: "of 32" }).waitFor();
  await editor.command("irlens: Restart Server");
  await editor.append("%next = add", "7");
  await picture.locator(".row", { hasText: "%i, 17" }).waitFor();
  await picture.locator("body:not(.stale) .heading", { hasText: "of 32" }).waitFor();
  await editor.command("irlens: Show Assembly");
  await editor.line(1, "zmm").waitFor();
  await editor.group(1).locator(".tab", { hasText: "Pressure: @sum_columns" }).waitFor();
});

test("pressure is linked to the IR both ways", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.command("irlens: Show Register Pressure");
  const { picture } = editor;
  await picture.locator(".row.current", { hasText: "%scaled = mul" }).waitFor();
  await picture.locator("#live", { hasText: /%table.*%scaled/ }).waitFor();
  await picture.locator(".row", { hasText: "%more = icmp" }).locator(".code").click();
  await editor.cursorOn(25);
  await picture.locator(".range", { hasText: "%wide" }).click();
  await editor.cursorOn(17);
});

test("assembly, remarks and the graph follow a rename, and say when the file is broken", async () => {
  await editor.open("loop.ll", "%scaled");
  await editor.passes("Show Optimization Remarks…", "loop-vectorize");
  await editor.line(1, "; ^").waitFor();
  await editor.command("irlens: Show Assembly");
  await editor.line(1, "checksum:").waitFor();
  await editor.go("checksum(");
  await editor.page.keyboard.type("HHH");
  await editor.line(1, "cHHHhecksum:").waitFor();
  await editor.group(1).locator(".tab.active", { hasText: "cHHHhecksum.s" }).waitFor();
  await editor.append("%scaled = ", " +");
  await editor.line(1, /OUT OF DATE.*/).waitFor();
  await editor.page.keyboard.press("Backspace");
  await editor.line(1, /OUT OF DATE.*/).waitFor({ state: "detached" });
  await editor.group(1).locator(".tab", { hasText: "remarks" }).click();
  await editor.line(1, "define i32 @cHHHhecksum").waitFor();
  await editor
    .group(1)
    .locator(".tab", { hasText: /^checksum/ })
    .waitFor({ state: "detached" });

  await editor.page.keyboard.press("Control+1");
  await editor.command("irlens: Show Control-Flow Graph");
  await editor.picture.locator("#title", { hasText: "@cHHHhecksum" }).waitFor();
  await editor.go("checksum(");
  await editor.page.keyboard.type("G");
  await editor.picture.locator("#title", { hasText: "@cGHHHhecksum" }).waitFor();
  await editor.append("%wide = ", " +");
  await editor.picture.locator("#notice", { hasText: "has errors" }).waitFor();
});

test("a diff follows edits", async () => {
  await editor.open("loop.ll", "%product");
  await editor.append("%product = ", "2");
  await editor.passes("Run Passes and Compare…", "instcombine");
  await editor.line(1, "shl i32 %n, 5").waitFor();
  await editor.page.keyboard.type("768");
  await editor.line(1, "shl i32 %n, 15").waitFor();
});

test("steps are a timeline, follow edits, and ignore renumbering", async () => {
  await editor.open("numbered.ll", "%3");
  await editor.passes("Step Through a Pipeline…", "instsimplify,instcombine");
  const { picture } = editor;
  await picture.locator(".line.removed", { hasText: "add i32 %0, 0" }).waitFor();
  assert.equal(await picture.locator(".line.added").count(), 1);
  await editor.append("%6 = ", "\n%7 = mul i32 %6, 4");
  await editor.goTo(8, 99);
  await editor.page.keyboard.press("Backspace");
  await editor.page.keyboard.type("7");
  await picture.locator("body:not(.stale) .line", { hasText: "ret i32 %6" }).waitFor();
  await picture.getByRole("button", { name: /^2\. instcombine/ }).click();
  await picture.locator(".line.added", { hasText: "shl" }).waitFor();
  await editor.page.keyboard.press("ArrowLeft");
  await picture.locator("#title", { hasText: "step 1 of 2" }).waitFor();
});

test("source, IR and assembly are linked three ways", async () => {
  await editor.open("blend.ll", "%old");
  await editor.tool("Show the source, IR and assembly of @blend");
  await editor.line(0, "int scaled").click();
  await editor.linked(1, "%scaled = mul");
  await editor.linked(2, "imul");
  const lines = ["int scaled", "%scaled = mul", "imul"];
  await editor.line(2, "sar").click();
  await editor.linked(0, "int rounded");
  const colours = await Promise.all(lines.map((text, group) => editor.colours(group, text)));
  assert.deepEqual(colours, [colours[0], colours[0], colours[0]]);
  assert.deepEqual(await editor.notification("").allInnerTexts(), []);
  assert.notDeepEqual(colours[0], await editor.colours(0, "int old"));
});

test("two targets and two pipelines stand side by side", async () => {
  await editor.open("loop.ll", "%product");
  await editor.command("irlens: Compare the Assembly of Two Targets…");
  for (const target of ["aarch64", "riscv64"]) {
    await editor.pick(target, target, /Target/);
    await editor.pick("baseline", "The target's baseline", new RegExp(`CPU for ${target}`));
  }
  await editor.line(1, "lsl").waitFor();
  await editor.line(2, "slli").waitFor();
  await editor.go("%scaled");
  await editor.passes("Compare Two Pipelines…", "instcombine");
  await editor.page.locator(".quick-input-title", { hasText: "second" }).waitFor();
  await editor.pick("simplifycfg", "simplifycfg", /pipeline/);
  await editor.line(1, "= shl").waitFor();
  await editor.line(2, "= select").waitFor();
});

test("a typed pass is not taken for the last pipeline", async () => {
  await editor.open("loop.ll", "%scaled");
  for (const [typed, name] of [
    ["sroa,gvn", "checksum.sroa-gvn.ll"],
    ["sroa", "checksum.sroa.ll"],
    ["instcomb", "checksum.instcombine.ll"],
  ] as const) {
    await editor.command("irlens: Run Passes and Show the Result…");
    await editor.page.getByPlaceholder(/pipeline/).pressSequentially(typed);
    await editor.page.keyboard.press("Enter");
    await editor.page.locator(".tab.active", { hasText: name }).waitFor();
  }
});

test("the light bulb is short, a function has one lens, and hints are a few words", async () => {
  await editor.open("loop.ll", "%added");
  await editor.showActions("Tools…");
  assert.ok((await editor.page.locator(".action-widget .monaco-list-row.action").count()) <= 5);
  await editor.page.keyboard.press("Escape");
  const lens = editor.lens(/Tools…/).first();
  assert.equal(await lens.evaluate((lenses) => lenses.querySelectorAll("a").length), 1);
  await editor.open("stride.ll");
  await editor.line(0, /^loop:.*trips depend on %first and %limit/).waitFor();
  await editor.open("fields.ll");
  await editor.line(0, "merge: 8 → 2 accesses").waitFor();
});

test("messages have no backticks, and a breadcrumb names its own snapshot", async () => {
  await editor.open("broken.ll", "%cuont");
  await editor.hover(/‘%cuont’/);
  await editor.open("passes.ll");
  await editor.goTo(6, 1);
  await editor.page.locator(".monaco-breadcrumb-item", { hasText: "DCEPass" }).waitFor();
});

test("a string with spaces is one argument, and Upgrade is in the palette", async () => {
  await editor.open("greet.ll", "%length");
  await editor.run('"two words"');
  await editor.notification("returned 9").waitFor();
  await editor.open("typed.ll");
  await editor.command("irlens: Upgrade to Current Syntax");
  await editor.line(0, "load i32, ptr %p").waitFor();
});

test("names from the file stay text in every picture", async () => {
  const opens = [
    () => editor.command("irlens: Show Register Pressure"),
    () => editor.command("irlens: Show Control-Flow Graph"),
    () => editor.passes("Step Through a Pipeline…", "instcombine"),
  ];
  for (const open of opens) {
    await editor.closeAll();
    await editor.open("markup.ll", "mul");
    await open();
    await editor.picture.locator("#title", { hasText: "<img src=x>" }).waitFor();
    await editor.picture.locator(".content", { hasText: "<img src=w>" }).waitFor();
    assert.equal(await editor.picture.locator("img").count(), 0);
  }
});

test("a large file gets lenses and breadcrumbs where it is scrolled to", async () => {
  const comment = `; ${"-".repeat(260)}\n`;
  const definition = (_: unknown, index: number): string =>
    `${comment}define void @f${index}() {\n  ret void\n}\n`;
  writeFileSync(`${editor.folder}/large.ll`, Array.from({ length: 4000 }, definition).join(""));
  await editor.open("large.ll", "@f3000(");
  await editor
    .lens(/Tools…/)
    .first()
    .waitFor();
  await editor.page.locator(".monaco-breadcrumb-item", { hasText: "@f3000" }).waitFor();
});

test("a beginner's mistakes, and pasted text, are fixed from the light bulb", async () => {
  await editor.open("beginner.ll", "int");
  for (const [place, title, fixed] of [
    ["int", "is ‘i32’", "add i32 %a, 1"],
    ["br %next", "label %next", "br label %next"],
    ["ret %sum", "i32 %sum", "ret i32 %sum"],
    ["ret i64", "trunc", "ret i32 %wide.trunc"],
  ] as const) {
    await editor.go(place);
    await editor.act(title);
    await editor.line(0, fixed).waitFor();
  }
  await editor.open("fenced.ll", "```");
  await editor.act("Remove the fence");
  await editor.line(0, "```").waitFor({ state: "detached" });
});
