/** A real VS Code, with the packaged extension installed, served to a headless Chromium. */
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Browser } from "playwright-core";
import { HANG_MS, Workbench } from "./workbench";

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.fontSize": 13,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  // A tooltip under the resting mouse would take the next click.
  "workbench.hover.delay": 1e9,
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export class CodeServer {
  private constructor(
    private readonly home: string,
    private readonly server: ChildProcess,
    private readonly address: URL,
    private readonly browser: Browser,
  ) {}

  static async start(): Promise<CodeServer> {
    const home = fs.mkdtempSync(path.join(tmpdir(), "irlens-vscode-"));
    fs.writeFileSync(path.join(home, "config.yaml"), "auth: none\n");
    const [program = "", ...entry] = command();
    const flags = [
      ...entry,
      `--config=${home}/config.yaml`,
      `--user-data-dir=${home}/data`,
      `--extensions-dir=${home}/extensions`,
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home };
    execFileSync(
      program,
      [...flags, "--install-extension", process.env.IRLENS_VSIX ?? "(IRLENS_VSIX is not set)"],
      { env },
    );
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(
      program,
      [...flags, "--bind-addr=127.0.0.1:0", "--reconnection-grace-time=1", ...offline],
      { env, detached: true, stdio: ["ignore", "pipe", "ignore"] },
    );
    process.on("exit", () => end(server));
    const address = await listening(server);
    const browser = await chromium.launch({
      executablePath: locate("chromium", "google-chrome", "chromium-browser"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    return new CodeServer(home, server, address, browser);
  }

  /** A new window on a new folder, which holds the fixtures. */
  async window(settings: object = {}, prepare?: (folder: string) => void): Promise<Workbench> {
    const folder = path.join(fs.mkdtempSync(path.join(this.home, "workspace-")), "ir");
    fs.cpSync("../fixtures", folder, { recursive: true });
    prepare?.(folder);
    fs.mkdirSync(`${this.home}/data/User`, { recursive: true });
    fs.writeFileSync(
      `${this.home}/data/User/settings.json`,
      JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
    );
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(HANG_MS);
    await page.goto(`${this.address.origin}/?folder=${encodeURIComponent(folder)}`);
    await page.getByRole("treeitem", { name: "loop.ll" }).waitFor();
    return new Workbench(page, folder);
  }

  /** Writes the user's settings for the machine that the server runs on. */
  configureMachine(settings: object): void {
    fs.mkdirSync(`${this.home}/data/Machine`, { recursive: true });
    fs.writeFileSync(`${this.home}/data/Machine/settings.json`, JSON.stringify(settings));
  }

  async stop(): Promise<void> {
    await this.browser.close();
    end(this.server);
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

function locate(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  if (!found) {
    throw new Error(`${names.join(" or ")} is not on PATH`);
  }
  return found;
}

/** conda-forge's wrapper picks the wrong Node.js. */
function command(): string[] {
  const wrapper = locate("code-server");
  const entry = path.join(wrapper, "../../share/code-server/out/node/entry.js");
  return fs.existsSync(entry) ? [path.join(wrapper, "../node"), entry] : [wrapper];
}

function listening(server: ChildProcess): Promise<URL> {
  return new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server ended before it listened")));
    createInterface(server.stdout ?? process.stdin).on("line", (line) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (address) {
        resolve(new URL(address));
      }
    });
  });
}

/** Its whole process group, which holds the extension hosts and their servers. */
function end(server: ChildProcess): void {
  if (server.pid && !server.killed && server.exitCode === null) {
    process.kill(-server.pid, "SIGKILL");
    server.kill();
  }
}
