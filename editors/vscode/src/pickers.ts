/** Asks the user for tools, passes, targets and releases. Each gives `undefined` when dismissed. */
import * as vscode from "vscode";
import * as protocol from "./protocol";
import type { Server } from "./server";

const KINDS: Record<string, string> = { named: "irlens.toml", lit: "RUN lines", common: "common" };

const RELEASES = [24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14];

let lastPipeline: string | undefined;

/** Offers the known passes, and whatever is typed as a pipeline. */
export async function pickPasses(
  server: Server,
  uri: string,
  title: string,
): Promise<string | undefined> {
  const known = passItems(await server.request(protocol.passes, { uri }));
  const last = lastPipeline ? [{ label: lastPipeline, description: "last used" }] : [];
  const picker = vscode.window.createQuickPick();
  picker.title = title;
  picker.placeholder = "A pass, or a pipeline in opt's syntax such as sroa,instcombine";
  picker.items = [...last, ...known];
  picker.onDidChangeValue((value) => {
    const label = value.trim();
    const best = completion(known, label);
    const typed = { label, description: "as typed", alwaysShow: true };
    const isNew = label && best?.label !== label;
    // A choice arrives as an index, maybe into the last list, so no item changes its place.
    const hidden = last.map(() => ({ label: "", kind: vscode.QuickPickItemKind.Separator }));
    picker.items = [...(label ? hidden : last), ...known, ...(isNew ? [typed] : [])];
    picker.activeItems = label ? [best ?? typed] : picker.items.slice(0, 1);
  });
  const chosen = await new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const typed = picker.value.trim();
      const selected = picker.selectedItems.find(({ kind }) => kind === undefined);
      resolve(selected?.label ?? completion(known, typed)?.label ?? typed);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  lastPipeline = chosen ?? lastPipeline;
  return chosen;
}

/** What Enter takes: the name that is typed, or else a single pass whose name is half typed. */
function completion(
  known: vscode.QuickPickItem[],
  typed: string,
): vscode.QuickPickItem | undefined {
  const names = known.filter(({ kind }) => kind === undefined);
  return (
    names.find(({ label }) => label === typed) ??
    names.find(({ label }) => label.startsWith(typed) && !label.includes(","))
  );
}

/** Offers all that can be done at a place, apart from fixes. */
export async function pickTool(
  server: Server,
  place: protocol.Place,
): Promise<protocol.Tool | undefined> {
  const tools = await server.request(protocol.tools, place);
  const items = tools.flatMap(
    (tool, index): (vscode.QuickPickItem & { tool?: protocol.Tool })[] => {
      const item = {
        label: withoutIcons(tool.title),
        description: tool.disabled ?? undefined,
        tool,
      };
      const heading = { label: tool.group, kind: vscode.QuickPickItemKind.Separator };
      return tool.group === tools[index - 1]?.group ? [item] : [heading, item];
    },
  );
  return (await vscode.window.showQuickPick(items, { placeHolder: "Tool" }))?.tool;
}

/** A picker draws `$(name)` as an icon. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$ (");
}

function passItems(passes: protocol.Pass[]): vscode.QuickPickItem[] {
  const items: vscode.QuickPickItem[] = [];
  passes.forEach(({ name, description, kind }, index) => {
    if (kind !== passes[index - 1]?.kind) {
      items.push({
        label: KINDS[kind] ?? `${kind} passes`,
        kind: vscode.QuickPickItemKind.Separator,
      });
    }
    items.push({ label: name, description: description ?? undefined });
  });
  return items;
}

/** An empty target stands for the file's own. */
export async function pickTarget(
  server: Server,
  title: string,
): Promise<protocol.Target | undefined> {
  const backEnds = await server.request(protocol.targets, {});
  const items = backEnds.map(({ name, triple, description }) => ({
    label: name,
    description: `${triple}  ${description}`,
    triple,
  }));
  const own = { label: "The file's own target", triple: undefined };
  const chosen = await vscode.window.showQuickPick([own, ...items], {
    title,
    placeHolder: "Target",
    matchOnDescription: true,
  });
  if (!chosen?.triple) {
    return chosen && {};
  }
  const { triple } = chosen;
  const baseline = "The target's baseline";
  const cpus = await server.request(protocol.cpus, { triple });
  const cpu = await vscode.window.showQuickPick([baseline, ...cpus], {
    title,
    placeHolder: `CPU for ${triple}`,
  });
  return cpu === undefined ? undefined : { triple, cpu: cpu === baseline ? undefined : cpu };
}

export async function pickLevel(title: string): Promise<string | undefined> {
  const level = await vscode.window.showQuickPick(["-O2", "-O0", "-O1", "-O3"], {
    title,
    placeHolder: "Level",
  });
  return level?.slice(2);
}

/** Gives `null` for the release that the settings or the file itself show. */
export async function pickRelease(): Promise<number | null | undefined> {
  const releases = RELEASES.map((release) => ({ label: `LLVM ${String(release)}`, release }));
  const usual = { label: "Default", description: "from the settings or the file", release: null };
  const picked = await vscode.window.showQuickPick([usual, ...releases], {
    placeHolder: "Release of LLVM that this file is for",
  });
  return picked?.release;
}

/** `null` stands for the first line that fits. */
export async function pickRunLine(server: Server, uri: string): Promise<number | null | undefined> {
  const lines = await server.request(protocol.runLines, { uri });
  const items = lines.map(({ runLine, command }) => ({
    label: `RUN line ${String(runLine)}`,
    description: withoutIcons(command),
    runLine,
  }));
  const usual = { label: "The first that fits", runLine: null };
  const picked = await vscode.window.showQuickPick([usual, ...items], {
    placeHolder: "RUN line whose target and flags to follow",
    matchOnDescription: true,
  });
  return picked?.runLine;
}
