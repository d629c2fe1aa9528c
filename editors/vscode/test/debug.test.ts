import { editor, test } from "./session";
import { Debugger } from "./debugger";

test("the debugger stops at a breakpoint, steps both ways, and finds a use after free", async () => {
  const debug = new Debugger(editor);
  await debug.start("use-after-free.ll", "%total = add");
  await debug.stoppedAt("%total = add");
  await debug.variable("%value", "42").waitFor();
  await editor.line(0, /load i64.*%value = 42/).waitFor();

  await editor.page.keyboard.press("F10");
  await debug.stoppedAt("%link = getelementptr");
  await debug.variable("%total", "42").waitFor();
  await debug.press("Step Back");
  await debug.stoppedAt("%total = add");
  await debug.variable("%total", "42").waitFor({ state: "detached" });

  await editor.page.keyboard.press("F5");
  await debug.fault(/use-after-free.*has been freed/s).waitFor();
  await debug.stoppedAt("%next = load");
  await debug.variable("%node", "dangling").waitFor();
  await debug.stop();
});
