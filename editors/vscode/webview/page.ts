/** What every picture's page shares. Text from the file is only ever an element's text. */
import type { FromPage, ToPage } from "../src/page-messages";

const extension = acquireVsCodeApi();

export function send(message: FromPage): void {
  extension.postMessage(message);
}

export function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

export function html(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  text = "",
): SVGElement {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    created.setAttribute(name, String(value));
  }
  created.textContent = text;
  return created;
}

/** Runs a step of drawing, and says so if it fails. */
export function attempt(draw: () => Promise<void> | void): void {
  new Promise((resolve) => resolve(draw())).catch((error: unknown) =>
    notify(`This could not be drawn: ${String(error)}`, true),
  );
}

export function start(receive: (message: ToPage) => Promise<void> | void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) =>
    data.kind === "notice" ? notify(data.text, data.isStale) : attempt(() => receive(data)),
  );
  send({ kind: "ready" });
}

function notify(text: string, isStale: boolean): void {
  part("notice").textContent = text;
  part("notice").hidden = !text;
  document.body.classList.toggle("stale", isStale);
}
