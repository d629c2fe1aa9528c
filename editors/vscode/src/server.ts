/** The connection to `irlens server`, through its restarts. */
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type LanguageClientOptions,
  type RequestParam,
  type RequestType,
  type StaticFeature,
} from "vscode-languageclient/node";
import { findExecutable } from "./executable";
import { describe, inform, report } from "./messages";
import * as protocol from "./protocol";

export const BITCODE_SCHEME = "irlens-bitcode";

/** Generated views are left out: a function shown alone would be full of undefined names. */
const DOCUMENTS = ["file", "untitled", BITCODE_SCHEME].flatMap((scheme) =>
  ["llvm", "llvm-mir"].map((language) => ({ scheme, language })),
);

/** The commands whose effect a server forgets when it ends. */
const CHOICES = ["irlens.setTarget", "irlens.setRelease", "irlens.setRunLine"];

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      irlens: { views: true, status: true, commands: protocol.ownCommands },
    };
    // The server sends only what is listed, and package.json gives these their colours.
    const tokens = capabilities.textDocument?.semanticTokens;
    tokens?.tokenTypes.push("label");
    tokens?.tokenModifiers.push("instruction", "unused", "unreachable");
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export class Server {
  readonly log = vscode.window.createOutputChannel("irlens", { log: true });
  private readonly shown = new vscode.EventEmitter<protocol.Shown>();
  private readonly status = new vscode.EventEmitter<protocol.Status>();
  private readonly failure = new vscode.EventEmitter<string | undefined>();
  private readonly outdated = new vscode.EventEmitter<string>();
  private readonly opened = new vscode.EventEmitter<void>();
  /** Fires with a document's URI when its text, target, release or RUN line changes. */
  readonly onOutdated = this.outdated.event;
  /** Fires when the server has been given a document. */
  readonly onOpen = this.opened.event;
  readonly onShow = this.shown.event;
  readonly onStatus = this.status.event;
  /** Fires at each start, with the reason if it failed. */
  readonly onStart = this.failure.event;
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  /** For each document, the last argument of each of the commands that make a choice. */
  private readonly choices = new Map<string, Map<string, unknown>>();

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.choices.delete(uri.toString())),
    );
  }

  restart(): void {
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch(() => undefined);
  }

  async request<P, R>(
    type: RequestType<P, R, void>,
    params: RequestParam<P>,
    token?: vscode.CancellationToken,
  ): Promise<R> {
    const client = await this.client;
    if (!client) {
      throw new Error("The irlens server is not running.");
    }
    return client.sendRequest(type, params, token);
  }

  /** Runs one of the server's commands, and tells the user how it ended. */
  async execute(command: string, ...args: unknown[]): Promise<void> {
    try {
      if (command === "irlens.run" && !vscode.workspace.isTrusted) {
        throw new Error("irlens runs IR and tests only in a trusted workspace.");
      }
      const result = (await this.request(ExecuteCommandRequest.type, {
        command,
        arguments: args,
      })) as { message?: unknown } | null;
      if (CHOICES.includes(command)) {
        const { uri } = args[0] as protocol.Place;
        const choices = this.choices.get(uri) ?? new Map<string, unknown>();
        this.choices.set(uri, choices.set(command, args[0]));
      }
      if (typeof result?.message === "string") {
        inform(result.message);
      }
    } catch (error) {
      report(error);
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const executable = { command: findExecutable(this.context), args: ["server"] };
      const client = new LanguageClient("irlens", "irlens", executable, this.options());
      client.registerFeature(OWN_CAPABILITIES);
      client.onNotification(protocol.show, (shown) => this.shown.fire(shown));
      client.onNotification(protocol.status, (status) => this.status.fire(status));
      client.onNotification(protocol.outdated, ({ source }) =>
        this.outdated.fire(vscode.Uri.parse(source).toString()),
      );
      // The client starts the server again after a crash, too.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Starting) {
          this.failure.fire(undefined);
        }
      });
      await client.start();
      return client;
    } catch (error) {
      this.failure.fire(describe(error));
      void offerSettings(describe(error));
      return undefined;
    }
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => ({ ...settings(), ...permissions() }),
      middleware: {
        executeCommand: (command, args: unknown[]) => this.execute(command, ...args),
        didOpen: async (document, next) => {
          await next(document);
          this.choices.get(document.uri.toString())?.forEach((argument, command) => {
            void this.execute(command, argument);
          });
          this.opened.fire();
        },
        workspace: { configuration: () => [settings()] },
      },
    };
  }
}

/** The settings that a workspace may choose too. */
function settings(): object {
  const all = vscode.workspace.getConfiguration().get<object>("irlens");
  const withheld = Object.keys(permissions()).map((name) => [name, undefined] as const);
  return { ...all, ...Object.fromEntries(withheld) };
}

/** What only the user can allow. The server takes it as it starts. */
function permissions(): protocol.Permissions {
  // The scope `machine` keeps a workspace from setting the roots or the programs.
  const all = vscode.workspace.getConfiguration("irlens");
  return {
    trusted: vscode.workspace.isTrusted,
    sourceRoots: all.get<string[]>("sourceRoots", []),
    llvmBin: all.get<string>("llvmBin", ""),
    llvmUtils: all.get<string>("llvmUtils", ""),
    ptxas: all.get<string>("ptxas", ""),
  };
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "irlens.server.path");
  }
}
