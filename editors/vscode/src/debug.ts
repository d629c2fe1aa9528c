/** Starts `irlens debug`, and shows its values beside the code. */
import * as vscode from "vscode";

const TYPE = "irlens";
const LANGUAGE = "llvm";
const NAME = /[%@](?:"[^"]*"|[-\w$.]+)/;

/** What the server's "Debug" passes. */
interface Target {
  uri: string;
  function?: string;
  /** A label for each parameter, such as `i32 %x`. */
  parameters?: string[];
  /** The arguments, where they are known already. */
  args?: string[];
}

/** The last argument that was given for each parameter of each function. */
const remembered = new Map<string, string>();

export function registerDebugger(
  context: vscode.ExtensionContext,
  executable: () => string | Promise<string>,
): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("irlens.debug", debug),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      async createDebugAdapterDescriptor() {
        if (!vscode.workspace.isTrusted) {
          throw new Error("Debugging runs the file's code, so it needs a trusted workspace.");
        }
        return new vscode.DebugAdapterExecutable(await executable(), ["debug"]);
      },
    }),
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      // With no launch.json, F5 brings an empty configuration.
      resolveDebugConfiguration: (_, given) => (given.request ? given : launch("${file}")),
      // The text is added only now, so that nothing in it is taken for a variable.
      resolveDebugConfigurationWithSubstitutedVariables: (_, given) => ({
        text: unsavedText(given.program),
        ...given,
      }),
    }),
    vscode.languages.registerInlineValuesProvider(LANGUAGE, { provideInlineValues }),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGE, {
      provideEvaluatableExpression(document, position) {
        const range = document.getWordRangeAtPosition(position, NAME);
        return range && new vscode.EvaluatableExpression(range);
      },
    }),
  );
}

function launch(program: string, name = "@main"): vscode.DebugConfiguration {
  return { type: TYPE, request: "launch", name: `Debug ${name}`, program, function: name };
}

function unsavedText(program: unknown): string | undefined {
  return vscode.workspace.textDocuments
    .find((document) => document.uri.fsPath === program && document.isDirty)
    ?.getText();
}

/** From the palette or a menu, it debugs the active file's `@main`. */
async function debug(argument?: Target | vscode.Uri): Promise<void> {
  const target: Target | undefined =
    argument instanceof vscode.Uri ? { uri: argument.toString() } : argument;
  const uri = target ? vscode.Uri.parse(target.uri) : vscode.window.activeTextEditor?.document.uri;
  const args = uri && (target?.args ?? (await askForArguments(target ?? { uri: uri.toString() })));
  if (!uri || !args) {
    return;
  }
  // Without a breakpoint in the file, the function would end before anything could be seen.
  const stopOnEntry =
    target?.args !== undefined ||
    !vscode.debug.breakpoints.some(
      (it) =>
        it.enabled &&
        it instanceof vscode.SourceBreakpoint &&
        it.location.uri.toString() === uri.toString(),
    );
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), {
    ...launch(uri.fsPath, target?.function),
    args,
    stopOnEntry,
  });
}

async function askForArguments(target: Target): Promise<string[] | undefined> {
  const args: string[] = [];
  for (const parameter of target.parameters ?? []) {
    const key = JSON.stringify([target.uri, target.function, parameter]);
    const value = await vscode.window.showInputBox({
      title: `Debug ${target.function ?? ""}`,
      placeHolder: parameter,
      prompt: "A number, poison, undef or <1, 2>. A pointer takes null, @global or a string.",
      value: remembered.get(key) ?? "",
    });
    if (value === undefined) {
      return undefined;
    }
    remembered.set(key, value);
    args.push(value);
  }
  return args;
}

async function provideInlineValues(
  document: vscode.TextDocument,
  _: vscode.Range,
  { frameId }: vscode.InlineValueContext,
): Promise<vscode.InlineValue[]> {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== TYPE) {
    return [];
  }
  const { values } = (await session.customRequest("inlineValues", { frameId })) as {
    values: { line: number; text: string }[];
  };
  return values
    .filter(({ line }) => line <= document.lineCount)
    .map(({ line, text }) => new vscode.InlineValueText(document.lineAt(line - 1).range, text));
}
