/** Draws a unified diff of IR, with the changed words of a changed line marked. */
import { diffArrays } from "diff";
import { html } from "./page";

const CONTEXT_LINES = 3;
/** After this long, all of the old text is shown as removed and all of the new as added. */
const TIMEOUT_MS = 2000;
const TOKEN = /"[^"]*"|;.*|[%@!#]?[-\w.$]+|\s+|./g;

export function drawDiff(before: string, after: string, isWhole: boolean): DocumentFragment {
  const [old = [], now = []] = [before, after].map((text) => text.trimEnd().split("\n"));
  const changes = diffArrays(old, now, { timeout: TIMEOUT_MS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const fragment = document.createDocumentFragment();
  changes.forEach(({ value, added, removed }, index) => {
    const other = changes[index + (added ? -1 : 1)];
    const isPaired =
      (added ? other?.removed : other?.added) && other?.value.length === value.length;
    const lines =
      added || removed
        ? value.map((text, at) =>
            line(added ? "added" : "removed", text, isPaired ? other.value[at] : text),
          )
        : unchanged(value, isWhole);
    lines.forEach((element) => fragment.append(element));
  });
  return fragment;
}

function unchanged(lines: string[], isWhole: boolean): HTMLElement[] {
  const draw = (texts: string[]): HTMLElement[] => texts.map((text) => line("same", text, text));
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (isWhole || hidden < 3) {
    return draw(lines);
  }
  const gap = html("div", "gap", `⋯ ${hidden} unchanged lines`);
  return [...draw(lines.slice(0, CONTEXT_LINES)), gap, ...draw(lines.slice(-CONTEXT_LINES))];
}

/** `partner` is the same line on the other side. */
function line(kind: string, text: string, partner = text): HTMLElement {
  const tokens = (it: string): string[] => it.replace(/ +;/, " ;").match(TOKEN) ?? [];
  const pieces = diffArrays(tokens(partner), tokens(text)).filter(({ removed }) => !removed);
  const words = pieces.map(({ value, added }) =>
    html("span", added ? "word" : "", ...value.map(coloured)),
  );
  return html("div", `line ${kind}`, ...words);
}

function coloured(token: string): Node | string {
  const kind = /^[%@]/.test(token) ? "name" : /^[;!#]/.test(token) ? "aside" : undefined;
  return kind ? html("span", kind, token) : token;
}
