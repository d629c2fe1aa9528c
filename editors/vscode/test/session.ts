/** The one VS Code that the tests of a process share. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import * as nodeTest from "node:test";
import { CodeServer } from "./code-server";
import type { Workbench } from "./workbench";

/** LLVM's own script comes only with its source. IRLENS_LLVM_UTILS makes the tests use that. */
const UPDATE_SCRIPT = `import pathlib, sys
test = pathlib.Path(sys.argv[1])
test.write_text(test.read_text().replace("%x, 3", "%x, 4"))
`;

export let code: CodeServer;
export let editor: Workbench;
let starting: Promise<void> | undefined;

async function start(): Promise<void> {
  code = await CodeServer.start();
  editor = await code.window({}, (folder) => {
    execFileSync("llvm-as-22", ["loop.ll", "-o", "module.bc"], { cwd: folder });
    mkdirSync(`${folder}/utils/UpdateTestChecks`, { recursive: true });
    writeFileSync(`${folder}/utils/update_test_checks.py`, UPDATE_SCRIPT);
  });
}

nodeTest.after(() => starting && code.stop());

/** A failure leaves a screenshot in out/. IRLENS_VSCODE_TESTS picks tests by a pattern. */
export function test(name: string, run: () => Promise<void>): void {
  if (!new RegExp(process.env.IRLENS_VSCODE_TESTS ?? "").test(name)) return;
  void nodeTest.test(name, async () => {
    await (starting ??= start());
    try {
      await editor.closeAll();
      await run();
    } catch (error) {
      await editor.photograph(name);
      throw error;
    }
  });
}

/** Goes on in a new window, on a new folder. */
export async function openWindow(
  settings: object,
  prepare?: (folder: string) => void,
): Promise<void> {
  await editor.page.close();
  editor = await code.window(settings, prepare);
}
