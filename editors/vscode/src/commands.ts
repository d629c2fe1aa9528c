/** The commands of the palette and the menus. Each gathers input, then calls the server's. */
import * as vscode from "vscode";
import type { Display } from "./display";
import { editorOf, openBefore } from "./layout";
import { inform, report } from "./messages";
import { pickLevel, pickPasses, pickRelease, pickRunLine, pickTarget, pickTool } from "./pickers";
import { tools, type Origins, type Place, type Tool } from "./protocol";
import { isSource, type Server } from "./server";
import type { Views } from "./views";

type Command = (place: Place) => Promise<void> | void;

export function registerCommands(server: Server, display: Display): vscode.Disposable {
  const commands: Record<string, Command> = {
    "passes.diff": (place) => runPasses(server, place, "diff", "Run passes and compare"),
    "passes.preview": (place) => runPasses(server, place, "preview", "Run passes"),
    "passes.apply": (place) => runPasses(server, place, "apply", "Run passes and apply"),
    "passes.steps": (place) => runPasses(server, place, "steps", "Step through a pipeline"),
    "passes.remarks": (place) => runPasses(server, place, "remarks", "Show remarks"),
    "passes.blame": (place) => runPasses(server, place, "blame", "Show which pass made what"),
    "passes.compare": (place) => comparePipelines(server, place),
    "function.prove": (place) => server.execute("irlens.prove", place),
    "passes.origin": () => findPass(server),
    "assembly.show": (place) => server.execute("irlens.compile", place),
    "assembly.showRaw": (place) => server.execute("irlens.compile", { ...place, raw: true }),
    "assembly.forTarget": (place) => compileForTarget(server, place),
    "assembly.compare": (place) => compareTargets(server, place),
    "assembly.withSource": (place) => showWithSource(display, place),
    "file.upgrade": ({ uri }) => server.execute("irlens.upgrade", { uri }),
    "file.fixAll": () => applyAction("source.fixAll.irlens"),
    "function.renumber": (place) => runTool(server, place, "Renumber"),
    "function.nameAll": (place) => runTool(server, place, "Name all"),
    "function.removeDeadCode": (place) => runTool(server, place, "Remove dead code"),
    "function.removeUnreachable": (place) => runTool(server, place, "Remove unreachable"),
    "function.removeOptnone": (place) => runTool(server, place, "Remove optnone"),
    "function.addFlags": (place) => runTool(server, place, "Add every flag"),
    "file.stripDebugInfo": (place) => runTool(server, place, "Strip debug info"),
    "save.object": ({ uri }) => save(server, uri, "obj", ".o"),
    "save.bitcode": ({ uri }) => save(server, uri, "bitcode", ".bc"),
    "function.pressure": (place) => server.execute("irlens.showPressure", place),
    "function.extract": (place) => server.execute("irlens.extractFunction", place),
    "function.run": (place) => run(server, place),
    "function.debug": (place) => runTool(server, place, "Debug "),
    "file.reduce": ({ uri }) => reduce(server, uri),
    "target.choose": ({ uri }) => chooseTarget(server, uri),
    "release.choose": ({ uri }) => chooseRelease(server, uri),
    "runLine.choose": ({ uri }) => chooseRunLine(server, uri),
    "test.run": ({ uri }) => server.execute("irlens.runTest", { uri }),
    "test.update": ({ uri }) => server.execute("irlens.updateChecks", { uri }),
    "dump.show": ({ uri }) => server.execute("irlens.showDump", { uri }),
    "dump.find": (place) => server.execute("irlens.findInDump", place),
    showGraph: (place) => server.execute("irlens.showCfg", { ...place, format: "picture" }),
    pickTool: async (place) => execute(await pickTool(server, place)),
    pickPasses: (place) => runPasses(server, place, "review", "Run passes and compare"),
    pickCompileTarget: (place) => compileForTarget(server, place),
    pickArguments: (place) => run(server, place),
  };
  const register = ([name, command]: [string, Command]): vscode.Disposable =>
    vscode.commands.registerCommand(`irlens.${name}`, async (argument: unknown) => {
      try {
        await command(isPlace(argument) ? argument : currentPlace(display.views));
      } catch (error) {
        report(error);
      }
    });
  const provePasses = (): Promise<void> =>
    server.execute("irlens.provePasses", { uri: display.activeView() });
  return vscode.Disposable.from(
    ...Object.entries(commands).map(register),
    vscode.commands.registerCommand("irlens.passes.prove", provePasses),
  );
}

/** The server's actions pass a place; menus pass a URI, or nothing. */
function isPlace(argument: unknown): argument is Place {
  return typeof (argument as Partial<Place> | undefined)?.uri === "string";
}

/** In a view, commands act on its source. */
function currentPlace(views: Views): Place {
  const active = vscode.window.activeTextEditor;
  const source = active && views.get(active.document.uri)?.content?.source;
  const editor = source ? editorOf(source) : active;
  if (!editor || !isSource(editor.document)) {
    throw new Error("This command works in a file of LLVM IR.");
  }
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

async function runPasses(server: Server, place: Place, mode: string, title: string): Promise<void> {
  const passes = await pickPasses(server, place.uri, title);
  if (passes) {
    await server.execute("irlens.runPasses", { ...place, passes, mode });
  }
}

async function execute(tool?: Tool): Promise<void> {
  if (tool?.disabled) {
    throw new Error(tool.disabled);
  } else if (tool) {
    await vscode.commands.executeCommand(tool.command, ...((tool.arguments ?? []) as unknown[]));
  }
}

/** Runs the first entry of the picker whose title starts so. */
async function runTool(server: Server, place: Place, start: string): Promise<void> {
  const tool = (await server.request(tools, place)).find(({ title }) => title.startsWith(start));
  if (!tool) {
    inform("This does not apply to the place at the cursor.");
  }
  await execute(tool);
}

async function applyAction(kind: string): Promise<void> {
  await vscode.commands.executeCommand("editor.action.codeAction", { kind, apply: "first" });
}

async function comparePipelines(server: Server, place: Place): Promise<void> {
  const first = await pickPasses(server, place.uri, "The first of two pipelines");
  const second = first && (await pickPasses(server, place.uri, "The second of two pipelines"));
  if (second) {
    await server.execute("irlens.runPasses", { ...place, passes: first });
    await server.execute("irlens.runPasses", { ...place, passes: second, apart: true });
  }
}

async function compareTargets(server: Server, place: Place): Promise<void> {
  const first = await pickTarget(server, "The first of two targets");
  const second = first && (await pickTarget(server, "The second of two targets"));
  if (second) {
    await server.execute("irlens.compile", { ...place, ...first });
    await server.execute("irlens.compile", { ...place, ...second, apart: true });
  }
}

async function showWithSource(display: Display, place: Place): Promise<void> {
  const assembly = await display.textFrom("irlens.compile", place);
  const file = (assembly?.data as Origins | null | undefined)?.files[0];
  if (file) {
    await openBefore(place.uri, file);
  } else if (assembly) {
    inform("No debug info here names a source file in the workspace or in irlens.sourceRoots.");
  }
}

async function findPass(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  await server.execute("irlens.findPass", {
    uri: editor?.document.uri.toString(),
    line: editor?.selection.active.line,
  });
}

async function compileForTarget(server: Server, place: Place): Promise<void> {
  const target = await pickTarget(server, "Show assembly");
  const level = target && (await pickLevel("Show assembly"));
  if (level) {
    await server.execute("irlens.compile", { ...place, ...target, level });
  }
}

async function chooseTarget(server: Server, uri: string): Promise<void> {
  const target = await pickTarget(server, "Analyse and compile this file for");
  if (target) {
    await server.execute("irlens.setTarget", { uri, ...target });
  }
}

async function chooseRelease(server: Server, uri: string): Promise<void> {
  const release = await pickRelease();
  if (release !== undefined) {
    await server.execute("irlens.setRelease", { uri, release });
  }
}

async function chooseRunLine(server: Server, uri: string): Promise<void> {
  const runLine = await pickRunLine(server, uri);
  if (runLine !== undefined) {
    await server.execute("irlens.setRunLine", { uri, runLine });
  }
}

async function save(server: Server, uri: string, emit: string, extension: string): Promise<void> {
  const defaultUri = vscode.Uri.file(vscode.Uri.parse(uri).fsPath.replace(/(\.ll)?$/, extension));
  const output = await vscode.window.showSaveDialog({ defaultUri });
  if (output) {
    await server.execute("irlens.compile", { uri, emit, output: output.fsPath });
  }
}

async function run(server: Server, place: Place): Promise<void> {
  const line = await vscode.window.showInputBox({
    title: "Run",
    prompt: 'Arguments, between spaces: numbers, vectors such as 1,2, or "strings in quotes"',
  });
  if (line !== undefined) {
    await server.execute("irlens.run", { ...place, line });
  }
}

async function reduce(server: Server, uri: string): Promise<void> {
  const diagnostics = vscode.languages.getDiagnostics(vscode.Uri.parse(uri));
  const rules = diagnostics.flatMap(({ source, code }) =>
    source === "irlens" && typeof code === "string" ? [code] : [],
  );
  const keep = await vscode.window.showQuickPick([...new Set(rules), "crash"], {
    title: "Reduce",
    placeHolder: "What the small file must keep",
  });
  if (keep) {
    await server.execute("irlens.reduce", { uri, keep });
  }
}
