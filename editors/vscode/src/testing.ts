/** Lit tests in the Testing view and the gutter. They run only on request. */
import * as vscode from "vscode";
import { describe } from "./messages";
import * as protocol from "./protocol";
import { isSource, type Server } from "./server";

const REFRESH_DELAY_MS = 500;
/** Results come back after each so many tests. */
const BATCH_SIZE = 200;

export class Tests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("irlens", "lit");
  /** The items that stand for a file or a function, and not for a folder. */
  private readonly runnable = new WeakMap<vscode.TestItem, protocol.Test>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = (item) => (item ? undefined : this.discover());
    this.controller.refreshHandler = () => this.discover();
    this.controller.createRunProfile(
      "Run",
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(request, token),
      true,
    );
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      // The server reports a document's status once it knows that document.
      server.onStatus(({ uri }) => this.refreshSoon(vscode.Uri.parse(uri))),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isSource(document)) this.refreshSoon(document.uri);
      }),
      vscode.workspace.onDidDeleteFiles(({ files }) => files.forEach((uri) => this.remove(uri))),
    );
  }

  dispose(): void {
    this.timers.forEach((timer) => clearTimeout(timer));
    this.subscriptions.dispose();
  }

  private async discover(): Promise<void> {
    for (const uri of await this.server.request(protocol.tests, {})) {
      this.file(vscode.Uri.parse(uri));
    }
  }

  private refreshSoon(uri: vscode.Uri): void {
    if (uri.scheme !== "file") return;
    clearTimeout(this.timers.get(uri.toString()));
    const refresh = (): void => {
      this.timers.delete(uri.toString());
      // The file may have been closed meanwhile.
      this.refresh(uri).catch(() => undefined);
    };
    this.timers.set(uri.toString(), setTimeout(refresh, REFRESH_DELAY_MS));
  }

  /** Gives an open test its place in the gutter, and an item for each function. */
  private async refresh(uri: vscode.Uri): Promise<void> {
    const found = await this.server.request(protocol.testFunctions, { uri: uri.toString() });
    if (!found) {
      this.remove(uri);
      return;
    }
    const file = this.file(uri);
    file.range = toRange(found.range);
    const byName = new Map(found.functions.map(({ name, range }) => [name, range]));
    file.children.replace(
      [...byName].map(([name, range]) => {
        const item = this.controller.createTestItem(`${file.id}@${name}`, plain(`@${name}`), uri);
        item.range = toRange(range);
        this.runnable.set(item, { uri: uri.toString(), function: name });
        return item;
      }),
    );
  }

  /** A file's item, below one for each folder on its way from the workspace's root. */
  private file(uri: vscode.Uri): vscode.TestItem {
    const add = (items: vscode.TestItemCollection, id: string, label: string): vscode.TestItem => {
      const isFile = id === uri.toString();
      const item =
        items.get(id) ?? this.controller.createTestItem(id, plain(label), isFile ? uri : undefined);
      if (!items.get(id)) items.add(item);
      return item;
    };
    const { folders, name } = split(uri);
    const items = folders.reduce((it, name) => add(it, name, name).children, this.controller.items);
    const file = add(items, uri.toString(), name);
    this.runnable.set(file, { uri: uri.toString() });
    return file;
  }

  private remove(uri: vscode.Uri): void {
    split(uri)
      .folders.reduce<vscode.TestItemCollection | undefined>(
        (items, name) => items?.get(name)?.children,
        this.controller.items,
      )
      ?.delete(uri.toString());
  }

  /** The files and functions that these items stand for. */
  private expand(
    items: readonly vscode.TestItem[],
    excluded: ReadonlySet<vscode.TestItem>,
  ): [vscode.TestItem, protocol.Test][] {
    return items.flatMap((item) => {
      const test = this.runnable.get(item);
      if (excluded.has(item)) return [];
      return test ? [[item, test]] : this.expand(members(item.children), excluded);
    });
  }

  private async run(
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const run = this.controller.createTestRun(request, undefined, false);
    const chosen = request.include ?? members(this.controller.items);
    const waiting = this.expand(chosen, new Set(request.exclude));
    waiting.forEach(([item]) => run.enqueued(item));
    while (waiting.length > 0 && !token.isCancellationRequested) {
      const batch = waiting.splice(0, BATCH_SIZE);
      batch.forEach(([item]) => run.started(item));
      try {
        const tests = batch.map(([, test]) => test);
        const results = await this.server.request(protocol.runTests, { tests }, token);
        batch.forEach(([item], index) => record(run, item, results[index]));
      } catch (error) {
        const message = new vscode.TestMessage(describe(error));
        batch.forEach(([item]) => run.errored(item, message));
      }
    }
    run.end();
  }
}

function record(run: vscode.TestRun, item: vscode.TestItem, result?: protocol.TestResult): void {
  if (!result || result.verdict === "unsupported") {
    run.skipped(item);
  } else if (result.verdict === "failed") {
    const messages = result.failures.map(({ message, range }) => {
      const shown = new vscode.TestMessage(message);
      shown.location = item.uri && new vscode.Location(item.uri, toRange(range));
      return shown;
    });
    // The output goes to a terminal.
    const lines = result.output.split("\n").map((line) => line.replace(/\p{Cc}/gu, " "));
    run.appendOutput(lines.join("\r\n"), undefined, item);
    run.failed(item, messages);
  } else {
    run.passed(item);
  }
}

function members(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}

function split(uri: vscode.Uri): { folders: string[]; name: string } {
  const folders = vscode.workspace.asRelativePath(uri).split("/").filter(Boolean);
  return { name: folders.pop() ?? "", folders };
}

/** A label would draw `$(name)` as an icon. */
function plain(label: string): string {
  return label.replaceAll("$(", "$ (");
}

function toRange({ start, end }: protocol.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
